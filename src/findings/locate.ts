import { type Clean, hashOf, slice } from "../core/clean.js";
import { isCodeSource, type Line, type Source } from "../core/evidence.js";
import { withoutSpaces } from "./passages.js";
import { findQuote } from "./quotes.js";
import { type TrackedFinding, withFinding } from "./tracked-finding.js";

const NEARBY_LINES = 2;
const MAX_CANDIDATES = 20;

export const shortHash = (...parts: unknown[]): Clean => slice(hashOf(...parts), 0, 8);

function withoutRemovedLines(source: Source): Source {
  return { ...source, lines: source.lines.filter((line) => line.mark !== "-") };
}

/** The lines that contain the quote's first line. */
function occurrencesOf(quote: string, lines: Line[]): Line[] {
  const start = withoutSpaces(quote.split("\n", 1)[0] ?? "");
  return lines.filter((line) => withoutSpaces(line.text).includes(start));
}

/** The finding at the place where these sources have its quote, or null if they do not. */
export function locate(tracked: TrackedFinding, sources: Source[]): TrackedFinding | null {
  const found = findQuote(tracked.finding.quote, sources, tracked.finding);
  if (!found) return null;
  const { source, line, lastLine, quote } = found;
  const after = withoutRemovedLines(source);
  const removed = found.removed || !findQuote(quote, [after], tracked.finding);
  const lines = (removed ? source : after).lines.filter(({ mark }) => mark !== "@");
  const textOf = (from: number, to: number): string[] =>
    lines
      .filter(({ number }) => number >= from && number <= to)
      .map(({ text }) => withoutSpaces(text));
  const hits = source.hits.filter((hit) => hit.line <= lastLine && hit.lastLine >= line);
  const secrets = hits.map((hit) => hit.digest);
  // The lines of a transcript or a log are clipped differently as it grows, so they are left out.
  const code = isCodeSource(source) ? textOf(line, lastLine) : [];
  const above = textOf(line - NEARBY_LINES, line - 1);
  const below = textOf(lastLine + 1, lastLine + NEARBY_LINES);
  return {
    ...withFinding(tracked, { source: source.name, line, quote, verified: true }),
    lastLine,
    removed,
    inCode: isCodeSource(source),
    codeHash: shortHash(code, []),
    secretHash: secrets.length > 0 ? shortHash(code, secrets) : undefined,
    unguessable: hits.length > 0 ? hits.every(({ sure }) => sure) : undefined,
    nearbyLines: [...above, ...below].map((text) => shortHash(text)),
    occurrences: occurrencesOf(quote, lines).length,
  };
}

/** Finds an earlier finding in today's code. If its line repeats, the lines around it decide. */
export function locateAgain(tracked: TrackedFinding, sources: Source[]): TrackedFinding | null {
  const searched = tracked.removed ? sources : sources.map(withoutRemovedLines);
  const nearest = locate(tracked, searched);
  if (nearest?.removed !== tracked.removed) return null;
  if (nearest.occurrences <= 1 && tracked.occurrences <= 1) return nearest;

  const { quote, line } = tracked.finding;
  const sharedLines = (other: TrackedFinding): number =>
    other.nearbyLines.filter((hash) => tracked.nearbyLines.includes(hash)).length;
  const [best = nearest] = searched
    .flatMap((source) => occurrencesOf(quote, source.lines))
    .sort((a, b) => Math.abs(a.number - line) - Math.abs(b.number - line))
    .slice(0, MAX_CANDIDATES)
    .flatMap(({ number }) => locate(withFinding(tracked, { line: number }), searched) ?? [])
    .sort((a, b) => sharedLines(b) - sharedLines(a));
  const oneCopyIsGone = best.occurrences < tracked.occurrences;
  return oneCopyIsGone && 2 * sharedLines(best) <= tracked.nearbyLines.length ? null : best;
}
