import { isFrame, type LineKind } from "./line-kinds.js";
import { costOf, type Kept } from "./shelf.js";

const HEAD_ROOM = 1400;
const TAIL_ROOM = 600;
/** Python puts the cause last, and a long diff may follow it. */
const CAUSES = 5;
/** A runner does not mark a report's end. Lines of a trace do not count towards it. */
const LONGEST = 120;

/** One failure with what was printed about it: its start, its causes and its end. */
export class Report {
  readonly #head: Kept[];
  readonly #tail: Kept[] = [];
  #headRoom = HEAD_ROOM;
  #tailRoom = TAIL_ROOM;
  #causes = 0;
  #length = 0;

  constructor(
    readonly kind: "failure" | "thrown",
    readonly headline: Kept,
    before: Kept[],
  ) {
    this.#head = [...before, headline];
  }

  get lines(): Kept[] {
    return [...this.#head, ...this.#tail];
  }

  get ended(): boolean {
    return this.#length >= LONGEST;
  }

  add(kept: Kept, kind: LineKind): void {
    if (kind !== "thrown" && !isFrame(kept.line)) this.#length++;
    if (this.#headRoom > 0 || (kind === "thrown" && this.#causes < CAUSES)) {
      this.#head.push(kept);
      this.#headRoom -= costOf(kept);
      if (kind === "thrown") this.#causes++;
      return;
    }
    this.#tail.push(kept);
    this.#tailRoom -= costOf(kept);
    while (this.#tailRoom < 0) this.#tailRoom += costOf(this.#tail.shift() as Kept);
  }
}
