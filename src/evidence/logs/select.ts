import { FailureReport, GoTestOutput, LineBudget, type LogLine, shapeOf } from "./buffers.js";
import { isFrame, kindOf, LINE_LENGTH } from "./line-kinds.js";
import { type LogPage, withoutPrefix } from "./lines.js";
import { type ClassifiedLine, UnusualLines } from "./unusual.js";

/** How many lines to keep before a failure and at the end. */
const CONTEXT_LINES = 4;
/** How many lines to keep before a command's exit code, where no failure explains it. */
const LINES_BEFORE_EXIT = 20;
/** The failure that we recognize may not be the only one, so some unusual lines are kept too. */
const UNUSUAL_ROOM = { failure: 2000, thrown: 8000 };

export interface SelectedLines {
  kept: LogLine[];
  hasFailure: boolean;
  /** How many failures did not fit. */
  missed: number;
}

/** Chooses a log's lines in one pass and bounded memory. */
export class LineSelector {
  count = 0;
  readonly #reports = { failure: new LineBudget(28_000), thrown: new LineBudget(16_000) };
  /** When the reports are full, only the first line of a failure is kept. */
  readonly #headlines = { failure: new LineBudget(48_000), thrown: new LineBudget(16_000) };
  readonly #missed = { failure: 0, thrown: 0 };
  readonly #exits = new LineBudget(8_000);
  readonly #unusual = new UnusualLines();
  readonly #go = new GoTestOutput();
  readonly #tail: LogLine[] = [];
  /** The lines since the last routine line that are in no report. */
  #recent: LogLine[] = [];
  /** The same since the last report, because a runner's own notes come before its exit code. */
  #beforeExit: LogLine[] = [];
  #report: FailureReport | undefined;
  #lastThrown: LogLine[] = [];
  /** The last line with no indentation. A linter names the file there. */
  #heading: LogLine[] = [];

  read(page: LogPage): void {
    const lines = withoutPrefix(page.lines)
      .map((line) => ({ page, number: ++this.count, line, kind: kindOf(line) }))
      .filter(({ kind }) => kind !== "filler");
    const reported = new Set<LogLine>(lines.filter((entry) => this.#add(entry)));
    this.#unusual.read(lines, (entry) => !reported.has(entry));
  }

  /** True if the line is now part of a report. */
  #add(entry: ClassifiedLine): boolean {
    const { kind, line } = entry;
    if (this.#tail.push(entry) > CONTEXT_LINES) this.#tail.shift();
    if (/^\S/.test(line)) this.#heading = kind === "other" ? [entry] : [];
    const testOutput = this.#go.add(entry);
    const isRoutine = kind === "routine" || kind === "warning";
    if (isRoutine || kind === "failure" || kind === "exit" || this.#report?.ended)
      this.#closeReport();
    if (this.#report) {
      // An exception may be left out, and then a failure that follows it must still be found.
      const belongs = this.#report.kind === "failure" || kind === "thrown" || isFrame(line);
      return this.#report.add(entry, kind) && belongs;
    }
    if (kind === "failure" || kind === "thrown") {
      const before = [...this.#heading, ...testOutput, ...this.#recent];
      this.#report = new FailureReport(kind, entry, [...new Set(before)]);
    } else if (kind === "exit") this.#exits.add([...this.#beforeExit, entry], `${entry.number}`);
    else if (!isRoutine) {
      if (this.#recent.push(entry) > CONTEXT_LINES) this.#recent.shift();
      if (this.#beforeExit.push(entry) > LINES_BEFORE_EXIT) this.#beforeExit.shift();
      return false;
    }
    this.#recent = [];
    if (!isRoutine) this.#beforeExit = [];
    return !isRoutine;
  }

  /**
   * If a runner reports failures, other exceptions are mostly from passing tests, so only the last
   * one is kept.
   */
  finish(): SelectedLines {
    this.#closeReport();
    const kind = (["failure", "thrown"] as const).find(
      (one) => this.#reports[one].lines.length > 0,
    );
    const chosen = kind
      ? [
          ...this.#reports[kind].lines,
          ...this.#headlines[kind].lines,
          ...this.#lastThrown,
          ...this.#unusual.rarest(UNUSUAL_ROOM[kind]),
        ]
      : this.#unusual.all;
    const byNumber = new Map(
      [...chosen, ...this.#exits.lines, ...this.#tail].map((kept) => [kept.number, kept]),
    );
    const kept = [...byNumber.values()].sort((a, b) => a.number - b.number);
    return { kept, hasFailure: kind !== undefined, missed: kind ? this.#missed[kind] : 0 };
  }

  #closeReport(): void {
    if (!this.#report) return;
    const { kind, headline, lines } = this.#report;
    this.#report = undefined;
    if (kind === "thrown")
      this.#lastThrown = lines
        .filter(({ number }) => number >= headline.number)
        .slice(0, CONTEXT_LINES);
    // Numbers do not distinguish exceptions, but they do distinguish failed tests.
    const keyOf = (text: string): string =>
      kind === "thrown" ? shapeOf(text) : text.slice(0, LINE_LENGTH);
    const reports = this.#reports[kind];
    const headlines = this.#headlines[kind];
    const key = keyOf(headline.line);
    if (!reports.full) reports.add(lines, lines.map(({ line }) => keyOf(line)).join("\n"));
    else if (!headlines.full) headlines.add([headline], key);
    else if (!headlines.has(key)) this.#missed[kind]++;
  }
}
