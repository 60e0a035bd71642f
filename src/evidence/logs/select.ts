import { isFrame, kindOf } from "./line-kinds.js";
import type { Page } from "./pages.js";

export interface Kept {
  page: Page;
  number: number;
  line: string;
}

/** The most characters of a line that are shown. */
export const LINE_LENGTH = 400;
/** A failure's report: what led up to it, and what follows it until the log turns routine again. */
const BEFORE = 4;
const AFTER = 40;
const TAIL = 4;
/** How many lines of one shape are worth reading. */
const ALIKE = 3;
/** What a kept line costs beyond its text. It also bounds the pages that are held in memory. */
const LINE_COST = 40;

/** Lines that differ only in their numbers say much the same. */
const shapeOf = (line: string): string => line.slice(0, LINE_LENGTH).replace(/\b[\da-f]{7,}\b|\d+/g, "0");

/** Lines up to a number of characters. */
class Shelf {
  readonly picks: Kept[] = [];
  readonly #counts = new Map<string, number>();

  constructor(private room: number) {}

  get full(): boolean {
    return this.room <= 0;
  }

  count(key: string): number {
    return this.#counts.get(key) ?? 0;
  }

  /** Takes the line if there is room, and fewer than `most` with its key. */
  add(pick: Kept, most = 1, key = this.full ? "" : shapeOf(pick.line)): boolean {
    if (this.full || this.count(key) >= most) return false;
    this.#counts.set(key, this.count(key) + 1);
    this.picks.push(pick);
    this.room -= Math.min(pick.line.length, LINE_LENGTH) + LINE_COST;
    return true;
  }
}

/** Chooses a log's lines in one pass and bounded memory. */
export class Selection {
  lines = 0;
  /** Lines of failure for which there was no room. */
  missed = 0;
  readonly #reports = new Shelf(28_000);
  /** Failures past the room for reports, or much like earlier ones, keep their one line. */
  readonly #headlines = new Shelf(48_000);
  readonly #trouble = new Shelf(8_000);
  readonly #rest = new Shelf(5_000);
  /** The lines since the last routine one that no report has taken. */
  #recent: Kept[] = [];
  readonly #tail: Kept[] = [];
  #reportLeft = 0;
  #troubleLeft = 0;

  get hasFailure(): boolean {
    return this.#reports.picks.length > 0;
  }

  read(page: Page): void {
    for (const line of page.lines) {
      const pick = { page, number: ++this.lines, line };
      const kind = kindOf(line);
      if (kind === "filler") continue;
      if (this.#tail.push(pick) > TAIL) this.#tail.shift();
      if (kind === "failure") this.#failure(pick);
      else if (kind === "routine" || kind === "warning") {
        this.#reportLeft = this.#troubleLeft = 0;
        this.#recent = [];
        if (kind === "warning") this.#rest.add(pick);
      } else if (this.#reportLeft > 0) this.#detail(pick);
      else {
        if (this.#recent.push(pick) > BEFORE) this.#recent.shift();
        if (kind === "trouble") this.#troubleLeft = BEFORE;
        (this.#troubleLeft-- > 0 ? this.#trouble : this.#rest).add(pick);
      }
    }
  }

  /** In the log's order. Beside a real failure, other words of trouble are mostly what passing tests print. */
  picks(): Kept[] {
    const trouble = this.#trouble.picks;
    const others = this.hasFailure ? trouble.filter(({ line }) => kindOf(line) === "trouble").slice(-3) : trouble;
    const rest = this.hasFailure ? [] : this.#rest.picks;
    const all = [...this.#reports.picks, ...this.#headlines.picks, ...others, ...rest, ...this.#tail];
    return [...new Map(all.map((pick) => [pick.number, pick])).values()].sort((a, b) => a.number - b.number);
  }

  #failure(pick: Kept): void {
    const before = this.#recent.splice(0);
    if (this.#reports.add(pick, ALIKE)) {
      for (const earlier of before) this.#reports.add(earlier);
      this.#reportLeft = AFTER;
      return;
    }
    this.#reportLeft = 0;
    // A program's own message is the same with other numbers in it, but another place or test is another failure.
    const words = /^\s*[\w.$]*(?:Error|Exception)\b/.test(pick.line)
      ? shapeOf(pick.line)
      : pick.line.slice(0, LINE_LENGTH);
    if (!this.#headlines.add(pick, 1, words) && this.#headlines.count(words) === 0) this.missed++;
  }

  /** A trace may be longer than a report, and Python puts its cause last. */
  #detail(pick: Kept): void {
    if (!isFrame(pick.line)) this.#reportLeft--;
    this.#reports.add(pick, ALIKE);
  }
}
