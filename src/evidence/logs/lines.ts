import { stripVTControlCharacters } from "node:util";
import { slice } from "../../core/clean.js";
import { anyOf } from "../../core/search.js";
import { LABELS } from "./line-kinds.js";
import { MAX_REPORT_CHARACTERS, type NumberedLine, type ReportExpander } from "./reports.js";

const JOB_AND_STEP = /(?:[^\t]{1,80}\t[^\t]{1,120}\t)?\uFEFF?/;
const TIME = anyOf(
  "",
  /\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?/,
  /\[\d\d:\d\d:\d\d(?:\.\d+)?\]|\d\d:\d\d:\d\d(?:\.\d+)?|#\d+ \d+\.\d+/,
);
/** The prefix that CI systems and container tools add to each line. */
const TIMESTAMP = new RegExp(
  `^${JOB_AND_STEP.source}(?:${TIME.source})(?: \\d\\d[OE]\\+?)?(?: |$)`,
);

export function hasTimestamp(raw: string): boolean {
  return TIMESTAMP.test(raw);
}

/** Removes colours, the timestamp, and all but a progress bar's last state. */
export function visibleLine(raw: string): string {
  const line = (raw.includes("\x1b") ? stripVTControlCharacters(raw) : raw).trimEnd();
  return line.slice(line.lastIndexOf("\r") + 1).replace(TIMESTAMP, "");
}

/** Removes a label that most lines have, and indentation that all have. */
export function withoutPrefix(lines: string[]): string[] {
  const sample = lines.slice(0, 200).filter(Boolean);
  const label = LABELS.find(
    (pattern) => sample.filter((line) => pattern.test(line)).length > sample.length * 0.6,
  );
  const unlabelled = label ? lines.map((line) => line.replace(label, "")) : lines;
  const padding = unlabelled.reduce(
    (least, line) => (line ? Math.min(least, line.search(/\S|$/)) : least),
    4,
  );
  return padding > 0 ? unlabelled.map((line) => line.slice(padding)) : unlabelled;
}

/** Only pages with a selected line stay in memory and are redacted. */
export interface LogPage {
  /** The number of `lines[0]` among the lines that are read. */
  first: number;
  lines: string[];
  /** Each line's number in the file. It differs once a report was replaced by its failures. */
  origins: number[];
  /** The end of the previous page, so the redactor sees a secret that starts there. */
  overlap: string[];
}

const PAGE_CHARACTERS = 32_768;
const OVERLAP_LINES = 120;
/** Far longer than what is shown, so a secret in the shown part is whole when redacted. */
const LINE_CHARACTERS = 16_384;

async function* rawLines(chunks: AsyncIterable<string>): AsyncGenerator<string[]> {
  let unfinished = "";
  let end: string | undefined;
  for await (const chunk of chunks) {
    // `\r` ends a line only if the log starts without `\n`. Otherwise it redraws the line.
    end ??= ["\n", "\r"].find((one) => chunk.includes(one));
    const lines = chunk.split(end === "\r" ? /\r\n?|\n/ : "\n");
    lines[0] = unfinished.length < MAX_REPORT_CHARACTERS ? unfinished + lines[0] : unfinished;
    unfinished = lines.pop() ?? "";
    yield lines;
  }
  if (unfinished !== "") yield [unfinished];
}

async function* expandedLines(
  chunks: AsyncIterable<string>,
  reports: ReportExpander,
): AsyncGenerator<NumberedLine[]> {
  let origin = 0;
  for await (const lines of rawLines(chunks))
    yield lines.flatMap((raw) => reports.add({ origin: ++origin, line: visibleLine(raw) }));
  yield reports.end();
}

export async function* pagesOf(
  chunks: AsyncIterable<string>,
  reports: ReportExpander,
): AsyncGenerator<LogPage> {
  let page: LogPage = { first: 1, lines: [], origins: [], overlap: [] };
  let size = 0;
  for await (const lines of expandedLines(chunks, reports)) {
    for (const { line: whole, origin } of lines) {
      // A copy, because a slice would keep the whole long line in memory.
      const line =
        whole.length > LINE_CHARACTERS ? structuredClone(slice(whole, 0, LINE_CHARACTERS)) : whole;
      page.lines.push(line);
      page.origins.push(origin);
      size += line.length + 1;
      if (size < PAGE_CHARACTERS) continue;
      yield page;
      page = {
        first: page.first + page.lines.length,
        lines: [],
        origins: [],
        overlap: page.lines.slice(-OVERLAP_LINES),
      };
      size = 0;
    }
  }
  if (page.lines.length > 0) yield page;
}
