import { costOf, type LogLine, shapeOf } from "./buffers.js";
import type { LineKind } from "./line-kinds.js";
import { LINE_LENGTH } from "./line-kinds.js";

export interface ClassifiedLine extends LogLine {
  kind: LineKind;
}

/** A line with its neighbours. */
interface Candidate {
  lines: LogLine[];
  shape: string;
  score: number;
}

const WORD = /[\p{L}\p{N}_]+/gu;
/** A word in this share of a page's lines belongs to their form. Other words are names. */
const COMMON_SHARE = 0.15;
/** A form that comes more often is what the program prints when all is well. */
const MAX_RARE = 5;
/** The lines of one failure often start with the same word. */
const MAX_RARE_OPENING = 10;
const MAX_FORMS = 20_000;
const NEIGHBOURS = 8;
const LINES_AFTER_TROUBLE = 3;
const ROOM = 12_000;

/** Each line without its names and numbers: `ok cart_total (3 ms)` gives `ok * (0 ms)`. */
function formsOf(lines: LogLine[]): string[] {
  const shapes = lines.map(({ line }) => shapeOf(line.slice(0, LINE_LENGTH / 2)));
  const counts = new Map<string, number>();
  for (const shape of shapes)
    for (const word of new Set(shape.match(WORD))) counts.set(word, (counts.get(word) ?? 0) + 1);
  const common = Math.max(MAX_RARE, lines.length * COMMON_SHARE);
  return shapes.map((shape) =>
    shape
      .replace(WORD, (word) => (word === "0" || (counts.get(word) ?? 0) > common ? word : "*"))
      .replace(/(?<=\S) +/g, " ")
      .replace(/\*(?:[ ./-]?\*)+/g, "*")
      .replace(/([^\s\w])\1+/g, "$1"),
  );
}

/** A line's first word. Where the names in lines vary too much for a form, this still repeats. */
function openingOf({ line }: LogLine): string {
  return `^${/\p{L}{2,}/u.exec(line.slice(0, LINE_LENGTH / 2))?.[0]}`;
}

/** Finds the lines that are unlike the rest, with no knowledge of the runner or the language. */
export class UnusualLines {
  /** How often each form and each opening has come. */
  readonly #seen = new Map<string, number>();
  #candidates: Candidate[] = [];
  #lines = 0;
  #oddLines = 0;

  /** Reads one page. `isWanted` is false for a line that is kept for another reason. */
  read(lines: ClassifiedLine[], isWanted: (line: LogLine) => boolean): void {
    if (this.#seen.size > MAX_FORMS) this.#seen.clear();
    const forms = formsOf(lines);
    const openings = lines.map(openingOf);
    const ordinals = forms.map((form) => this.#count(form));
    for (const opening of openings) this.#count(opening);
    const counts = forms.map((form) => this.#seen.get(form) ?? 1);
    const opensOddly = openings.map((one) => (this.#seen.get(one) ?? 1) <= MAX_RARE_OPENING);
    this.#lines += lines.length;
    this.#oddLines += opensOddly.filter(Boolean).length;
    // An odd opening says nothing where lines start with names.
    const oddWeight = 2 * (1 - this.#oddLines / this.#lines) ** 2;
    for (const [at, entry] of lines.entries()) {
      const count = counts[at] ?? 1;
      const isTrouble = entry.kind === "trouble";
      const oddity = opensOddly[at] ? oddWeight : 0;
      // A linter may fail on a warning, so one that is unlike the others counts.
      const isRoutine = entry.kind === "routine" || (entry.kind === "warning" && !opensOddly[at]);
      const isExample = (ordinals[at] ?? 1) <= (isRoutine ? 1 : MAX_RARE);
      if (!isWanted(entry) || !(isTrouble || isExample || (oddity >= 1 && !isRoutine))) continue;
      // An odd line says more between regular lines than in a part where all lines differ.
      const around = counts.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
      const regularity = around.filter((other) => other > MAX_RARE).length / around.length;
      const rarity = count > MAX_RARE ? 1 / count : 1 + 1 / count + regularity;
      const after = isTrouble ? LINES_AFTER_TROUBLE : 0;
      this.#candidates.push({
        lines: isRoutine ? [entry] : lines.slice(Math.max(0, at - 1), at + after + 1),
        shape: shapeOf(entry.line),
        score: rarity + (isTrouble ? 1.5 : 0) + (isRoutine ? -2 : oddity),
      });
    }
    this.#candidates = this.#best(ROOM);
  }

  /** All that is held, for a log with no failure that we recognize. */
  get all(): LogLine[] {
    return this.#candidates.flatMap(({ lines }) => lines);
  }

  /** Only rare lines, up to `room` characters. */
  rarest(room: number): LogLine[] {
    return this.#best(room).flatMap(({ lines, score }) => (score > 1 ? lines : []));
  }

  #count(key: string): number {
    const count = (this.#seen.get(key) ?? 0) + 1;
    this.#seen.set(key, count);
    return count;
  }

  /** Of equal lines the later ones win, because a run stops soon after it fails. */
  #best(room: number): Candidate[] {
    const place = ({ lines }: Candidate): number => lines[0]?.number ?? 0;
    const shapes = new Set<string>();
    const taken = new Set<LogLine>();
    let left = room;
    return this.#candidates
      .sort((a, b) => b.score - a.score || place(b) - place(a))
      .filter(({ lines, shape }) => {
        if (left <= 0 || shapes.has(shape)) return false;
        shapes.add(shape);
        for (const line of lines) {
          if (!taken.has(line)) left -= costOf(line);
          taken.add(line);
        }
        return true;
      });
  }
}
