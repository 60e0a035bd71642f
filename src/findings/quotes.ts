import { type Clean, join, slice } from "../core/clean.js";
import type { Line, Source } from "../core/evidence.js";
import { binarySearch } from "../core/search.js";
import { comparable, type Passage, passagesOf, withoutSpaces } from "./passages.js";
import { formsOf, partsOf, type QuotePart } from "./quote-forms.js";

export interface FoundQuote {
  source: Source;
  line: number;
  lastLine: number;
  /** It stands only on lines that the change removes. */
  removed: boolean;
  /** The matched part, as the evidence has it. */
  quote: Clean;
  /** The model left text out with `...`, so its replacement does not fit `quote`. */
  shortened: boolean;
}

interface QuoteMatch {
  passage: Passage;
  start: number;
  end: number;
}

const MAX_PARTS = 20;
/** Over more lines than this, a quote with `...` is stored as one of its parts. */
const MAX_SPAN = 40;

/** A line number or a place, a separator, and the mark of a diff line, a quotation or a heading. */
const PREFIX =
  /^(\s*(?:(?:[\w./-]+\.\w+:|[Ll]ine |L)(?=\d+:))?\d+)?((?<=\d)\s*[:|])?(\s*(?:[-+@>]|##))?/;

/** One line of a quote as it is, and then without each part of a possible prefix. */
function readingsOf(row: string): string[] {
  const [prefix = "", number = "", separator = ""] = PREFIX.exec(row) ?? [];
  const cuts = new Set([0, number.length, number.length + separator.length, prefix.length]);
  return [...cuts].map((cut) => comparable(row.slice(cut)));
}

/** Where a row can end if it starts at `at`. A prefix is ignored only at the start of a line. */
function endsOf(readings: string[], passage: Passage, at: number): number[] {
  const allowed = passage.edges.has(at) ? readings : readings.slice(0, 1);
  return allowed
    .filter((reading) => passage.text.startsWith(reading, at))
    .map((reading) => at + reading.length);
}

function* matchesIn(passage: Passage, rows: string[][]): Generator<QuoteMatch> {
  for (const opening of rows[0]?.filter(Boolean) ?? []) {
    for (
      let start = passage.text.indexOf(opening);
      start >= 0;
      start = passage.text.indexOf(opening, start + 1)
    ) {
      let ends = [start];
      for (const readings of rows) {
        ends = [...new Set(ends.flatMap((at) => endsOf(readings, passage, at)))];
        if (ends.length === 0) break;
      }
      if (ends.length > 0) yield { passage, start, end: Math.max(...ends) };
    }
  }
}

/** A lone brace, or a few letters out of a line, can be found in any code. */
function isDistinctive({ passage, start, end }: QuoteMatch): boolean {
  const significant = withoutSpaces(passage.significant.slice(start, end));
  const wholeLines = passage.edges.has(start) && passage.edges.has(end);
  return significant.length >= 4 || (wholeLines && /[\w\u0080-\uffff]/.test(significant));
}

/** The character of `text` that gives the nth one of `comparable(text)`. */
function characterAt(text: string, nth: number): { from: number; to: number } {
  let count = 0;
  for (const { 0: character, index } of text.matchAll(/\S/gu)) {
    count += character < "\x80" ? 1 : comparable(character).length;
    if (count > nth) return { from: index, to: index + character.length };
  }
  return { from: text.length, to: text.length };
}

function linesOf({ passage, start, end }: QuoteMatch): Line[] {
  return passage.lines.slice(passage.lineAt(start).index, passage.lineAt(end - 1).index + 1);
}

function quoteOf(match: QuoteMatch): Clean {
  const texts = linesOf(match).map((line) => line.text);
  const whole = join(texts, "\n");
  const { offset } = match.passage.lineAt(match.start);
  const keepsIndent = texts.length > 1 && offset === match.start;
  const from = keepsIndent ? 0 : characterAt(whole, match.start - offset).from;
  return slice(whole, from, characterAt(whole, match.end - 1 - offset).to);
}

/** 0 for the same name, 1 for the same file with more or less of its path, 2 for any other. */
function nameDistance(name: string, hinted: string): number {
  if (name === hinted) return 0;
  const path = hinted.replaceAll("\\", "/").replace(/^\.\/|:[\d-]+$/g, "");
  return `/${name}`.endsWith(`/${path}`) || path.endsWith(`/${name}`) ? 1 : 2;
}

function precedes(a: number[], b: number[]): boolean {
  return (a.map((value, index) => value - (b[index] ?? 0)).find(Boolean) ?? 0) < 0;
}

function matchesOf(quote: string, source: Source): QuoteMatch[] {
  const rows = quote.split(/\r\n?|\n/);
  const opening = rows.findIndex((row) => /[^\s+-]/.test(row));
  if (opening < 0) return [];
  const readings = rows.slice(opening).map(readingsOf);
  return passagesOf(source).flatMap((passage) => [...matchesIn(passage, readings)]);
}

/** The places where all parts stand in their order. Each is given as the text to store. */
function matchesOfParts(parts: QuotePart[], source: Source): QuoteMatch[] {
  const indexes = new Map(source.lines.map((line, index) => [line, index]));
  /** A line and a column, which can be compared across passages. */
  const placeOf = (passage: Passage, at: number): number[] => {
    const { index, offset } = passage.lineAt(at);
    return [indexes.get(passage.lines[index] as Line) ?? 0, at - offset];
  };
  const placed = parts.map(({ text }) =>
    matchesOf(text, source)
      .map((match) => ({
        ...match,
        first: placeOf(match.passage, match.start),
        last: placeOf(match.passage, match.end - 1),
      }))
      .sort((a, b) => Number(precedes(b.first, a.first)) - Number(precedes(a.first, b.first))),
  );
  return (placed[0] ?? []).flatMap((opening) => {
    const chain = [opening];
    for (const [index, matches] of placed.entries()) {
      if (index === 0) continue;
      const { passage, end, last } = chain.at(-1) ?? opening;
      const from = binarySearch(matches.length, (at) => precedes(last, matches[at]?.first ?? []));
      // Dots within a line must not join the halves of two different lines.
      const fitting = matches
        .slice(from, from + MAX_SPAN)
        .filter(
          ({ first }) =>
            !parts[index]?.inline || first[0] === last[0] || (passage.edges.has(end) && !first[1]),
        );
      const next = fitting.find((match) => match.passage === passage) ?? fitting[0];
      if (!next) return [];
      chain.push(next);
    }
    const telling = chain.find(isDistinctive);
    if (!telling) return [];
    const { end, last } = chain.at(-1) ?? opening;
    const isOnePiece =
      chain.every(({ passage }) => passage === opening.passage) &&
      (last[0] ?? 0) - (opening.first[0] ?? 0) < MAX_SPAN;
    return isOnePiece ? { ...opening, end } : telling;
  });
}

interface QuoteHint {
  source: string;
  line: number;
  /** The quote was taken from the evidence before, so nothing in it is a model's rewording. */
  verified?: boolean;
}

/**
 * Finds a quote in the lines that were sent. It ignores white space, diff marks and line numbers.
 * A model's quote may also differ in typography and escapes, and leave text out with `...`.
 */
export function findQuote(quote: string, sources: Source[], hint: QuoteHint): FoundQuote | null {
  const forms = hint.verified ? [quote] : formsOf(quote);
  const typography = typographyOf(quote);
  const isExact = (match: QuoteMatch): boolean =>
    !hint.verified ||
    (!typography && match.passage.isPlain) ||
    typographyOf(quoteOf(match)) === typography;
  for (const form of forms) {
    const found = bestOf(sources, hint, (source) =>
      matchesOf(form, source).filter((match) => isDistinctive(match) && isExact(match)),
    );
    if (found) return { ...found, shortened: false };
  }
  for (const parts of hint.verified ? [] : forms.map(partsOf)) {
    if (parts.length > MAX_PARTS) continue;
    const found = bestOf(sources, hint, (source) => matchesOfParts(parts, source));
    if (found) return { ...found, shortened: true };
  }
  return null;
}

/** A wrong quotation mark or a hidden character can be the very fault that a finding names. */
function typographyOf(text: string): string {
  return text.replace(/[\s\p{ASCII}]/gu, "");
}

/** Prefers the hinted source, then a line that is not removed, then the one nearest to the hint. */
function bestOf(
  sources: Source[],
  hint: QuoteHint,
  search: (source: Source) => QuoteMatch[],
): Omit<FoundQuote, "shortened"> | null {
  type Place = Omit<FoundQuote, "quote" | "shortened">;
  let best: { rank: number[]; match: QuoteMatch; place: Place } | undefined;
  for (const source of sources) {
    const named = nameDistance(source.name, hint.source);
    for (const match of search(source)) {
      const lines = linesOf(match);
      const [line, lastLine] = [lines[0]?.number ?? 1, lines.at(-1)?.number ?? 1];
      const removed = lines.every(({ mark }) => mark === "-");
      const kindOfLine = lines[0]?.mark === "@" ? 2 : Number(removed);
      // A quote's leading mark or number may happen to be the end of the line before it.
      const straddles = lines.length > 1 && !match.passage.edges.has(match.start);
      const rank = [
        named,
        Number(straddles),
        kindOfLine,
        Math.abs(line - hint.line),
        match.start - match.end,
      ];
      if (!best || precedes(rank, best.rank))
        best = { rank, match, place: { source, line, lastLine, removed } };
    }
  }
  return best ? { ...best.place, quote: quoteOf(best.match) } : null;
}
