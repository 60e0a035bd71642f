import { type Clean, join, oneLine, shorten, slice, text } from "../../../core/clean.js";
import type { Hit, Redactor } from "../../../core/redactor.js";
import { type Genre, rankedSegments, type Segment } from "./ranking.js";

/** Redacted with what is kept and then thrown away, so that no cut leaves part of a secret unrecognised. */
const MARGIN = { head: 2000, tail: 7000 };
/** The raw characters that are held from each end of a long text, margins included. */
const HELD: Record<Genre, { head: number; tail: number }> = {
  instruction: { head: 1_000_000, tail: 1_000_000 },
  prose: { head: 16_000, tail: 12_000 },
  command: { head: 8000, tail: 9000 },
  output: { head: 5000, tail: 12_000 },
};
const GAP = text`[…]`;

/** One text of a transcript. It is held raw and bounded, and redacted when it is first shown. */
export class Passage {
  readonly characters: number;
  readonly lines: number;
  hits: Hit[] = [];
  private raw: string[];
  private clean: Clean | undefined;
  private ranked: Segment[] | undefined;
  private isCut: boolean;

  constructor(
    whole: string,
    private readonly genre: Genre,
    private readonly redactor: Redactor,
  ) {
    const { head, tail } = HELD[genre];
    this.characters = whole.length;
    this.lines = countLines(whole);
    this.isCut = whole.length > head + tail;
    // A slice keeps its whole string alive, and a copy does not.
    this.raw = this.isCut ? structuredClone([whole.slice(0, head), whole.slice(-tail)]) : [whole];
  }

  /** On one line, in about `room` characters of its most telling parts. */
  show(room: number): { text: Clean; clipped: boolean } {
    const clean = this.redacted();
    if (clean.length <= room) return { text: oneLine(clean), clipped: this.isCut };
    this.ranked ??= rankedSegments(clean, this.genre);
    const chosen: Segment[] = [];
    let left = room;
    // In a long message, what is no prose is a paste, and gets only a share.
    let leftForPaste = this.genre === "instruction" ? Math.max(room / 8, 300) : room;
    for (const segment of this.ranked) {
      const cost = segment.text.length + 3;
      if (left < 20) break;
      if (chosen.length > 0 && (cost > left || (segment.isPaste && cost > leftForPaste))) continue;
      chosen.push({ ...segment, text: shorten(segment.text, room) });
      left -= cost;
      if (segment.isPaste) leftForPaste -= cost;
    }
    chosen.sort((a, b) => a.index - b.index);
    const parts = chosen.flatMap(({ index, text }, at) =>
      index === (chosen[at - 1]?.index ?? -1) + 1 ? [text] : [GAP, text],
    );
    if ((chosen.at(-1)?.index ?? -1) < this.ranked.length - 1) parts.push(GAP);
    return { text: join(parts, " "), clipped: this.isCut || parts.length > chosen.length || left < -3 };
  }

  /** Lets go of all but about `room` characters. */
  shrink(room: number): void {
    const { text, clipped } = this.show(room);
    this.clean = structuredClone(text);
    this.isCut = clipped;
    this.ranked = undefined;
  }

  private redacted(): Clean {
    if (this.clean !== undefined) return this.clean;
    const scans = this.raw.map((raw) => this.redactor.scan(raw));
    const [head = text``, tail] = scans.map((scan) => scan.text);
    this.hits = scans.flatMap((scan) => scan.hits);
    this.raw = [];
    const kept = tail === undefined ? head : text`${slice(head, 0, -MARGIN.head)}\n${GAP}\n${slice(tail, MARGIN.tail)}`;
    this.clean = this.redactor.text(this.marked(kept));
    return this.clean;
  }

  /** Only our own label spells HUMAN in capitals, and a command's line ends stay visible. */
  private marked(kept: Clean): string {
    const lines = this.genre === "command" ? kept.trim().replaceAll("\n", " ↵\n") : kept;
    const wellFormed = lines.replace(/\p{Surrogate}/gu, "");
    return this.genre === "instruction" ? wellFormed : wellFormed.replace(/\bHUMAN(?=\s*[:(])/g, "human");
  }
}

function countLines(whole: string): number {
  let lines = whole ? 1 : 0;
  for (let at = whole.indexOf("\n"); at >= 0 && at < whole.length - 1; at = whole.indexOf("\n", at + 1)) lines += 1;
  return lines;
}
