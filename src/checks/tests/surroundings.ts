import { binarySearch } from "../../core/search.js";
import type { CodeLine } from "./code-lines.js";

/** How far to look from a line, so that the time stays linear. */
const REACH = 60;

function placeOf(lines: CodeLine[], line: CodeLine): number {
  return binarySearch(lines.length, (at) => (lines[at]?.index ?? 0) >= line.index);
}

/**
 * When a deleted test ends like the test above it, a diff may remove the upper ending and keep the
 * lower one. Then the same lines follow the removed ones.
 */
export function isKeptBelow(lines: CodeLine[], removed: CodeLine[]): boolean {
  const last = removed.at(-1);
  let at = last ? placeOf(lines, last) + 1 : lines.length;
  if (!lines[at]?.test) return false;
  while (lines[at]?.mark === "-") at++;
  const kept = lines.slice(at, at + removed.length).filter(({ hunk }) => hunk === last?.hunk);
  return kept.length > 0 && kept.every(({ code }, index) => code === removed[index]?.code);
}

/** The lines of the same test on each side of a line, the nearest first. */
export function linesAround(
  lines: CodeLine[],
  line: CodeLine,
): { above: CodeLine[]; below: CodeLine[] } {
  const at = placeOf(lines, line);
  const above = lines.slice(Math.max(0, at - REACH), at).reverse();
  const below = lines.slice(at + 1, at + 1 + REACH);
  const isHead = ({ test, mark }: CodeLine): boolean => test !== null || mark === "@";
  const [start, end] = [above.findIndex(isHead), below.findIndex(isHead)];
  return {
    above: start < 0 ? above : above.slice(0, start + 1),
    below: end < 0 ? below : below.slice(0, end),
  };
}

/**
 * The lines that open the blocks around an added or removed line, by their indentation and the
 * innermost first. Of the lines before its hunk, only the function's signature is known.
 */
export function openersOf(lines: CodeLine[], line: CodeLine): CodeLine[] {
  const otherVersion = line.mark === "+" ? "-" : "+";
  const openers: CodeLine[] = [];
  for (const other of linesAround(lines, line).above) {
    const isOutside = other.hunk === line.hunk && other.indent < (openers.at(-1) ?? line).indent;
    // A brace on a line of its own belongs to the line above it.
    if (other.mark === "@" || (isOutside && other.mark !== otherVersion && other.code !== "{"))
      openers.push(other);
  }
  return openers;
}

/** The decorators that a line had before the change. */
export function annotationsAbove(lines: CodeLine[], line?: CodeLine): CodeLine[] {
  const above = line ? linesAround(lines, line).above.filter(({ mark }) => mark !== "+") : [];
  const end = above.findIndex(({ code, test }) => test !== null || !code.startsWith("@"));
  return end < 0 ? above : above.slice(0, end);
}
