import {
  type Clean,
  type RedactedSecret,
  type Redactor,
  slice,
  splitLines,
  text,
} from "../../core/clean.js";
import type { Line, Source } from "../../core/evidence.js";
import { renumberHits } from "../redacted.js";
import type { LogLine } from "./buffers.js";
import { kindOf, LINE_LENGTH, SHORT_LOG } from "./line-kinds.js";
import { type LogPage, pagesOf } from "./lines.js";
import { ReportExpander } from "./reports.js";
import { LineSelector, type SelectedLines } from "./select.js";
import { type TraceContext, tracedSources } from "./traces.js";

/** Keeps the end too, where an assertion has its expected value. */
function shortenMiddle(line: Clean, length: number): Clean {
  return line.length <= length
    ? line
    : text`${slice(line, 0, length * 0.7)}…${slice(line, -length * 0.3)}`;
}

/** Redacts whole pages before taking lines from them, so that no secret is cut. */
function redactKept(
  picks: LogLine[],
  redactor: Redactor,
  length: number,
): { lines: Line[]; hits: RedactedSecret[] } {
  const lines: Line[] = [];
  const hits: RedactedSecret[] = [];
  let scanned: { page: LogPage; lines: Clean[]; hits: RedactedSecret[] } | undefined;
  let previous = 0;
  for (const { page, number } of picks) {
    const offset = page.first - page.overlap.length - 1;
    if (scanned?.page !== page) {
      const found = redactor.scan([...page.overlap, ...page.lines].join("\n"));
      const pageHits = renumberHits(found.hits, (line) => line + offset);
      scanned = { page, lines: splitLines(found.text), hits: pageHits };
    }
    const origin = page.origins[number - page.first] ?? number;
    const skipped = page.lines.slice(Math.max(0, previous + 1 - page.first), number - page.first);
    const gap =
      previous + 1 < page.first ||
      skipped.some((line) => line.trim() !== "" && kindOf(line) !== "filler");
    if (gap) lines.push({ mark: "@", number: origin, text: text`` });
    const line = scanned.lines[number - offset - 1] ?? text``;
    lines.push({ mark: " ", number: origin, text: shortenMiddle(line, length) });
    const starting = scanned.hits.filter(
      (hit) => hit.line > previous && hit.line <= number && hit.lastLine >= number,
    );
    hits.push(...renumberHits(starting, (at) => page.origins[at - page.first] ?? origin));
    previous = number;
  }
  return { lines, hits };
}

function coverageOf(
  { kept, missed, hasFailure }: SelectedLines,
  lines: number,
  reports: ReportExpander,
): Pick<Source, "state" | "reason"> {
  const share = reports.rewritten
    ? text`${kept.length} lines, read from XML or JSON`
    : text`${kept.length} of ${lines} lines`;
  if (reports.unreadable)
    return {
      state: "partial",
      reason: text`reduced log, ${share}; it has XML or JSON that is broken or over 16 MB`,
    };
  if (missed > 0)
    return {
      state: "partial",
      reason: text`reduced log, ${share}; ${missed} more failures did not fit`,
    };
  const rule = hasFailure
    ? text`log reduced to its failures`
    : text`reduced log, with no failure that we recognize`;
  return { state: "summarized", reason: text`${rule}: ${share}` };
}

/** The failures in a log, then the source lines that they name. Memory use is bounded. */
export async function reduceLog(
  name: Clean,
  chunks: AsyncIterable<string>,
  context: TraceContext & { redactor: Redactor },
): Promise<Source[]> {
  const selector = new LineSelector();
  const reports = new ReportExpander();
  let firstPage: LogPage | undefined;
  for await (const page of pagesOf(chunks, reports)) {
    firstPage ??= page;
    selector.read(page);
  }
  const chosen = selector.finish();
  if (!firstPage || chosen.kept.length === 0) return [];
  const page = firstPage;
  const short = !reports.rewritten && page.lines.join("\n").length <= SHORT_LOG;
  const picks = short
    ? page.lines.map((line, index) => ({ page, number: index + 1, line }))
    : chosen.kept;
  const { lines, hits } = redactKept(picks, context.redactor, short ? Infinity : LINE_LENGTH);
  const coverage = short
    ? { state: "whole" as const, reason: null }
    : coverageOf(chosen, selector.count, reports);
  return [
    { name, kind: "log", note: text``, lines, hits, ...coverage },
    ...(await tracedSources(lines, context)),
  ];
}
