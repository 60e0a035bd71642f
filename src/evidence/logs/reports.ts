import { stripVTControlCharacters } from "node:util";
import { anyOf } from "../../core/search.js";
import { LABELS, LINE_LENGTH, SHORT_LOG } from "./line-kinds.js";
import { allLines, failureLines } from "./report-text.js";
import { jsonTree, xmlTree } from "./report-tree.js";

/** A report is parsed in memory, so it has a limit that other lines of a log do not have. */
export const MAX_REPORT_CHARACTERS = 16_000_000;

const XML_START = /^\s*<(?:\?xml |(?:testsuites?|TestRun|test-run|assemblies|checkstyle)[\s>])/;
const XML_ROOT = /<([A-Za-z][\w:.-]{0,100})/;
const JSON_LINE = /^(?:\{\s*"|\[\s*\{\s*")/;
const JSON_OPENING = /^(?:\{|\[\{?)$/;
const JSON_CLOSING = /^(?:\}|\}?\])$/;

/** A task's name before the start of a report. */
const LABEL = new RegExp(`(?:${anyOf("", ...LABELS).source})(?=[<[{])`);

export interface NumberedLine {
  /** Its line in the file. All that is taken from a report has the report's first line. */
  origin: number;
  line: string;
}

/** `go test -json` and `cargo --message-format json` wrap their usual output in JSON lines. */
const WRAPPED_OUTPUT = /^\{"(?:Time|Action|ImportPath|reason|\$message_type)":/;

function unwrapped(line: string): string {
  if (!WRAPPED_OUTPUT.test(line)) return line;
  try {
    const record = JSON.parse(line);
    const output = record.Output ?? record.rendered ?? record.message?.rendered;
    if (typeof output === "string") return output.trimEnd();
    // Go repeats in such a record what its output says.
    return typeof record.Action === "string" && record.Package ? "" : line;
  } catch {
    return line;
  }
}

/** Replaces each XML or JSON report in a log with its failures, written as a runner would. */
export class ReportExpander {
  /** Some lines are not the file's own. */
  rewritten = false;
  /** A report could not be parsed, and its lines are too long to be read as text. */
  unreadable = false;
  #held: NumberedLine[] = [];
  #size = 0;
  #isXml = false;
  #root: string | undefined;
  #label = "";
  /** The characters of the log so far. */
  #read = 0;

  /** The lines to read in place of this one. A report's lines are held back until it ends. */
  add(entry: NumberedLine): NumberedLine[] {
    this.#read += entry.line.length + 1;
    if (this.#held.length === 0) this.#label = LABEL.exec(entry.line)?.[0] ?? "";
    const line = this.#unlabelled(entry);
    if (this.#held.length === 0) {
      this.#isXml = XML_START.test(line);
      if (!this.#isXml && !JSON_OPENING.test(line)) {
        if (!JSON_LINE.test(line)) return [entry];
        const output = unwrapped(line);
        if (output === line) return line.length > LINE_LENGTH ? this.#expand([entry]) : [entry];
        this.rewritten = true;
        return this.#split([output], entry);
      }
    }
    this.#held.push(entry);
    this.#size += line.length + 1;
    if (this.#size >= MAX_REPORT_CHARACTERS) return this.end();
    if (this.#isXml) this.#root ??= XML_ROOT.exec(line)?.[1];
    const closes = this.#isXml ? line.includes(`</${this.#root}>`) : JSON_CLOSING.test(line);
    if (!closes) return [];
    const held = this.#release();
    // A short log is sent as it is.
    return this.#read <= SHORT_LOG ? held : this.#expand(held);
  }

  /** The lines of a report that never ended. */
  end(): NumberedLine[] {
    return this.#asText(this.#release());
  }

  #unlabelled({ line }: NumberedLine): string {
    return line.startsWith(this.#label) ? line.slice(this.#label.length) : line;
  }

  /** The new lines get the label back, because it is removed only where most lines have it. */
  #split(entries: string[], { origin }: NumberedLine): NumberedLine[] {
    return entries
      .flatMap((entry) => stripVTControlCharacters(entry).split(/\r\n?|\n/))
      .map((line) => ({ origin, line: this.#label + line }));
  }

  #release(): NumberedLine[] {
    this.#size = 0;
    this.#root = undefined;
    return this.#held.splice(0);
  }

  #asText(lines: NumberedLine[]): NumberedLine[] {
    this.unreadable ||= lines.some(
      ({ line }) =>
        line.length > SHORT_LOG &&
        /^\s*[<[{]/.test(line.slice(this.#label.length)) &&
        (line.length >= MAX_REPORT_CHARACTERS || /fail|error/i.test(line)),
    );
    return lines;
  }

  #expand(lines: NumberedLine[]): NumberedLine[] {
    let entries: string[];
    try {
      const text = lines.map((one) => this.#unlabelled(one)).join("\n");
      const tree = (this.#isXml ? xmlTree : jsonTree)(text);
      // A logger's line has a level of its own. It is no report, whatever error it holds.
      const [top] = tree.children;
      const isLogged = top?.fields.some(([key]) => /^(?:level|severity)$/.test(key));
      const isRecord =
        isLogged && text.startsWith("{") && !top?.children.some(({ name }) => name === "location");
      entries = isRecord ? [] : failureLines(tree, this.#isXml);
      if (entries.length === 0) {
        // A record that holds several lines, such as a stack trace, would lose them when it is cut.
        const holdsLines = lines.length === 1 && text.includes("\\n");
        if (!holdsLines && lines.every(({ line }) => line.length <= SHORT_LOG)) return lines;
        entries = allLines(tree);
      }
    } catch {
      return this.#asText(lines);
    }
    this.rewritten = true;
    return this.#split(entries, lines[0] as NumberedLine);
  }
}
