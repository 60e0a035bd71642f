import type { Clean, RedactedSecret, Redactor } from "../../core/clean.js";
import { join, oneLine, shorten, slice, splitLines, text } from "../../core/clean.js";
import { countLines } from "../../core/lines.js";
import { copyString } from "../../core/remember.js";
import { directivesIn, rankedSegments, type TextKind, type TextSegment } from "./ranking.js";

/** Extra characters that are redacted and then dropped, so that a cut never splits a secret. */
const MARGIN = { head: 2000, tail: 7000 };
/** The raw characters that are held from each end of a long text, margins included. */
const HELD: Record<TextKind, { head: number; tail: number }> = {
  instruction: { head: 3000, tail: 8000 },
  prose: { head: 12_000, tail: 10_000 },
  command: { head: 5000, tail: 8000 },
  output: { head: 3000, tail: 10_000 },
};
const GAP = text`[…]`;

export interface ShownText {
  text: Clean;
  clipped: boolean;
  /** More was cut than a paste. */
  losesProse: boolean;
}

/** One text of a transcript. It is held raw and bounded, and redacted when it is first shown. */
export class Excerpt {
  readonly characters: number;
  readonly lines: number;
  hits: RedactedSecret[] = [];
  private raw: string[];
  private clean: Clean | undefined;
  private ranked: TextSegment[] | undefined;
  private readonly isCut: boolean;

  constructor(
    whole: string,
    private readonly textKind: TextKind,
    private readonly redactor: Redactor,
    holdWhole = false,
  ) {
    const { head, tail } = HELD[textKind];
    this.characters = whole.length;
    this.lines = countLines(whole);
    this.isCut = !holdWhole && whole.length > head + tail;
    const hasMiddle = this.isCut && textKind === "instruction";
    const middle = hasMiddle ? directivesIn(whole, head - MARGIN.head, MARGIN.tail - tail) : [];
    const parts = this.isCut ? [slice(whole, 0, head), ...middle, slice(whole, -tail)] : [whole];
    this.raw = parts.map(copyString);
  }

  /** On one line, in about `room` characters of its most important parts. */
  show(room: number): ShownText {
    const clean = this.redacted();
    if (clean.length <= room)
      return { text: oneLine(clean), clipped: this.isCut, losesProse: false };
    this.ranked ??= rankedSegments(clean, this.textKind);
    const chosen: TextSegment[] = [];
    let left = room;
    // In a long message, text that is not prose is a paste, and gets only part of the room.
    let leftForPaste = this.textKind === "instruction" ? Math.max(room / 8, 100) : room;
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
    const prose = (segments: TextSegment[]): number =>
      segments.filter(({ isPaste }) => !isPaste).length;
    const losesProse = left < -3 || prose(chosen) < prose(this.ranked);
    const clipped = this.isCut || losesProse || parts.length > chosen.length;
    return { text: join(parts, " "), clipped, losesProse };
  }

  private redacted(): Clean {
    if (this.clean !== undefined) return this.clean;
    const scans = this.raw.map((raw) => this.redactor.scan(raw));
    this.hits = scans.flatMap((scan) => scan.hits);
    this.raw = [];
    const parts = scans.map(({ text }, at) => {
      if (!this.isCut) return text;
      const start = at === scans.length - 1 ? MARGIN.tail : 0;
      return slice(text, start, at === 0 ? -MARGIN.head : undefined);
    });
    const kept = join(parts, "\n[…]\n");
    // Only our own label spells HUMAN in capitals.
    const plain =
      this.textKind === "instruction" ? kept : kept.replace(/\bHUMAN(?=\s*[:(])/g, "human");
    this.clean = plain === kept ? kept : this.redactor.text(plain);
    if (this.textKind === "command") {
      const lines = splitLines(this.clean).filter((line) => /\S/.test(line));
      this.clean = join(lines, " ↵\n");
    }
    return this.clean;
  }
}
