/** Is an earlier edit, such as a change or its fix, still in today's version of a file? */

import type { Line } from "../core/evidence.js";
import { editsBetween } from "../evidence/changes/edits.js";
import { withoutSpaces } from "../findings/passages.js";
import { sameBeyondSpacing } from "./spacing.js";

/** A file before an edit, after it, and today. */
export interface Versions {
  path: string;
  before: string[];
  after: string[];
  now: string[];
}

/** Empty lines and lone brackets are in any code, so they say nothing about an edit. */
const isDistinctive = (line: string): boolean => /[^\s()[\]{};,]/.test(line);

function lineFrequencies(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines.map(withoutSpaces)) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** How many of the lines that the edit added or removed are still added or removed. */
export function editPresence({ path, before, after, now }: Versions): "all" | "some" | "none" {
  if (sameBeyondSpacing(path, now, after)) return "all";
  if (sameBeyondSpacing(path, now, before)) return "none";
  const [old, edited, current] = [
    lineFrequencies(before),
    lineFrequencies(after),
    lineFrequencies(now),
  ];
  const direction = (counts: Map<string, number>, line: string): number =>
    Math.sign((counts.get(line) ?? 0) - (old.get(line) ?? 0));
  const lines = [...new Set([...old.keys(), ...edited.keys()])].filter(
    (line) => direction(edited, line) !== 0 && isDistinctive(line),
  );
  const kept = lines.filter((line) => direction(current, line) === direction(edited, line));
  if (lines.length === 0) return "some";
  return kept.length === 0 ? "none" : kept.length === lines.length ? "all" : "some";
}

/** Some place that the edit changed is again as it was before. */
export function isPartlyUndone(versions: Versions): boolean {
  if (sameBeyondSpacing(versions.path, versions.now, versions.before)) return true;
  const significant = (lines: string[]): string[] => lines.filter(isDistinctive).map(withoutSpaces);
  const before = significant(versions.before);
  const todays = editsBetween(before, significant(versions.now));
  return editsBetween(before, significant(versions.after)).some(
    (edit) =>
      !todays.some(({ oldStart, oldEnd }) => oldStart <= edit.oldEnd && edit.oldStart <= oldEnd),
  );
}

/**
 * For a diff whose base is unknown: `now` has all of its removed lines and none of its added ones.
 * If `now` is only part of the file, a missing line proves nothing.
 */
export function lacksDiff(diff: Line[], now: string[], isWholeFile: boolean): boolean {
  const present = lineFrequencies(now);
  const edits = diff.filter(({ mark, text }) => /[+-]/.test(mark) && isDistinctive(text));
  return (
    edits.some(({ mark }) => isWholeFile || mark === "-") &&
    edits.every(({ mark, text }) => present.has(withoutSpaces(text)) === (mark === "-"))
  );
}
