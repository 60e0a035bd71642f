import { READS_PASSWORD } from "./commands.js";
import { MAX_PEEK, marginOf, valueAt } from "./literal.js";
import { kindOf, type NameKind, namesIn, ruleOf } from "./names.js";
import { type MultilineFinder, matchAt, precompile, type SecretSpan, substringAt } from "./span.js";
import { isSecretValue } from "./values.js";

interface Opening {
  /**
   * - `text`: a block scalar, a here-document or a triple-quoted string
   * - `nested`: a list, a map, or a value on the next line
   * - `label`: like `nested`, but the next non-empty line counts at any indentation
   */
  form: "text" | "nested" | "label";
  kind: NameKind;
  rule: string;
  indent: number;
  /** The word that ends a here-document. Other forms end with their indentation. */
  until?: string;
}

const OPENER =
  /(?<![\w.-])([\w.-]{1,100})["'\]]{0,2}(?:: \w{1,20})? {0,40}(?:[:=]|:=|=>|>|\(|(?=<<)) ?(?:([|>][+-]?\d?)|(?:\$\(cat )?<<[<~-]? ?["']?(\w{1,40})["']?|("""|'''|`)|[[({\\]|["'][^"']{0,200}["'] ?[+.\\]?)?$/;
/** A cheap test of the line's end, because `OPENER` is slow. */
const MAY_OPEN = /[:=>(|[{\\"'`+.-]\d?$|<</;
/** A flag in a list of arguments, a label, or a part of a form. */
const LABEL =
  /^["']?([a-z-]{4,40}|[A-Z][\w ]{3,40}(?=:$))["':]?,?$|form-data; name="([\w-]{1,40})"$/;
const ENTRY = /["']?([\w.-]{1,100})["']?(?:: +| +=>? )/y;
const PUBLIC_ENTRY = /(?:^[nxy]|id|name|sha\d*|sum|hash|integrity|rev|commit|version)$|^pub|^cert/i;
const MAX_LINES = 60;

/** Finds values on the lines below their name. */
export class Nesting implements MultilineFinder {
  readonly startsAtName = true;
  private open: Opening | null = null;
  private lineCount = 0;

  get idle(): boolean {
    return this.open === null;
  }

  find(line: string): SecretSpan[] {
    const { open } = this;
    if (!open || !this.contains(open, line)) return [];
    const { start } = marginOf(line);
    if (open.form === "text") {
      const value = line.slice(start).trimEnd();
      const secret =
        !/^(?:BEGIN|END) /.test(value) &&
        isSecretValue(value.slice(0, MAX_PEEK), open.kind, "string");
      return secret ? [{ ...substringAt(start, value), rule: open.rule, block: true }] : [];
    }
    const [entry = "", name] = matchAt(ENTRY, line, start) ?? [];
    if (name && precompile(PUBLIC_ENTRY).test(name)) return [];
    const literal = valueAt(line, start + entry.length);
    const kind = name && name !== "value" ? "hint" : open.kind;
    if (!literal || !isSecretValue(literal.value, kind, "loose")) return [];
    // A name such as `tokens` often has code below it.
    if (kind === "hint" && /[^\w+/=.~-]/.test(literal.value)) return [];
    return [{ ...literal, rule: open.rule, guess: kind === "hint", block: !name }];
  }

  advance(line: string): void {
    if (this.open && !this.contains(this.open, line)) this.open = null;
    const inText = this.open?.form === "text";
    if (inText || (this.open && marginOf(line).start < line.length)) this.lineCount++;
    if (inText || line.length > 400 || !(namesIn(line).length || line.includes("<<"))) return;
    const opening = openingOf(line);
    if (!opening) return;
    this.open = opening;
    this.lineCount = 0;
  }

  private contains({ form, indent, until }: Opening, line: string): boolean {
    if (this.lineCount >= MAX_LINES) return false;
    if (until) return !line.includes(until);
    const margin = marginOf(line);
    if (margin.start === line.length || margin.indent > indent) return true;
    return form === "label" && this.lineCount === 0;
  }
}

function openingOf(line: string): Opening | null {
  const { start, indent } = marginOf(line);
  const text = line.slice(start).trimEnd();
  const [, flag, field] = precompile(LABEL).exec(text) ?? [];
  const label = flag ?? field;
  const [, name = label ?? "", scalar, word, quotes] =
    (!label && MAY_OPEN.test(text.slice(-60)) && precompile(OPENER).exec(text)) || [];
  const kind = word && READS_PASSWORD.test(text) ? "password" : kindOf(name);
  if (!kind || text.includes(`</${name}`)) return null;
  const until = word ?? quotes;
  const form = scalar || until ? "text" : label ? "label" : "nested";
  return { form, kind, rule: ruleOf(name), indent, until };
}
