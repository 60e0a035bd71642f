import { diffArrays } from "diff";
import { binarySearch } from "../../core/search.js";

/** A range of old lines that became a range of new lines. From 0, with exclusive ends. */
export interface Edit {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** These keep the time linear. Beyond them, a whole range is shown as replaced. */
const MAX_DEPTH = 12;
const maxEdits = (lines: number): number => 100 + 8 * Math.ceil(Math.sqrt(lines));

/**
 * A patience diff: lines that occur once on each side are anchors, and Myers' algorithm compares
 * the rest. Git's diff depends on settings and attributes, and cannot read UTF-16. `limit` is the
 * most steps that Myers' algorithm takes in one range.
 */
export function editsBetween(before: string[], after: string[], limit = Infinity): Edit[] {
  const edits: Edit[] = [];
  const compare = ({ oldStart, oldEnd, newStart, newEnd }: Edit, depth: number): void => {
    const bothLeft = (): boolean => oldStart < oldEnd && newStart < newEnd;
    for (; bothLeft() && before[oldStart] === after[newStart]; newStart++) oldStart++;
    for (; bothLeft() && before[oldEnd - 1] === after[newEnd - 1]; newEnd--) oldEnd--;
    if (oldStart === oldEnd && newStart === newEnd) return;
    const range = { oldStart, oldEnd, newStart, newEnd };
    if (!bothLeft()) return void edits.push(range);
    const anchors = depth < MAX_DEPTH ? anchorsIn(before, after, range) : [];
    if (anchors.length === 0) return void edits.push(...shortestEdits(before, after, range, limit));
    for (const { oldAt, newAt } of [...anchors, { oldAt: oldEnd, newAt: newEnd }]) {
      if (oldStart < oldAt || newStart < newAt)
        compare({ oldStart, oldEnd: oldAt, newStart, newEnd: newAt }, depth + 1);
      oldStart = oldAt + 1;
      newStart = newAt + 1;
    }
  };
  compare({ oldStart: 0, oldEnd: before.length, newStart: 0, newEnd: after.length }, 0);
  return edits;
}

/** The index of each line, or -1 if it repeats. */
function uniqueIndexes(lines: string[], from: number, to: number): Map<string, number> {
  const indexes = new Map<string, number>();
  for (let at = from; at < to; at++) {
    const line = lines[at] as string;
    indexes.set(line, indexes.has(line) ? -1 : at);
  }
  return indexes;
}

type Anchor = { oldAt: number; newAt: number; previous?: Anchor };

/** The longest sequence of unique lines that have the same order in both versions. */
function anchorsIn(before: string[], after: string[], range: Edit): Anchor[] {
  const inAfter = uniqueIndexes(after, range.newStart, range.newEnd);
  const piles: Anchor[] = [];
  uniqueIndexes(before, range.oldStart, range.oldEnd).forEach((oldAt, line) => {
    const newAt = inAfter.get(line) ?? -1;
    if (oldAt < 0 || newAt < 0) return;
    // Most lines keep their order, and need no search.
    const pile =
      newAt > (piles.at(-1)?.newAt ?? -1)
        ? piles.length
        : binarySearch(piles.length, (at) => (piles[at] as Anchor).newAt >= newAt);
    piles[pile] = { oldAt, newAt, previous: piles[pile - 1] };
  });
  const anchors: Anchor[] = [];
  for (let anchor = piles.at(-1); anchor; anchor = anchor.previous) anchors.push(anchor);
  return anchors.reverse();
}

function shortestEdits(before: string[], after: string[], range: Edit, limit: number): Edit[] {
  let { oldStart, newStart } = range;
  const oldLines = before.slice(oldStart, range.oldEnd);
  const newLines = after.slice(newStart, range.newEnd);
  const known = new Set(oldLines);
  const maxEditLength = Math.min(limit, maxEdits(oldLines.length + newLines.length));
  const parts =
    newLines.some((line) => known.has(line)) && diffArrays(oldLines, newLines, { maxEditLength });
  if (!parts) return [range];
  const edits: Edit[] = [];
  for (const { added, removed, count } of parts) {
    const oldEnd = added ? oldStart : oldStart + count;
    const newEnd = removed ? newStart : newStart + count;
    if (added || removed) addEdit(edits, { oldStart, oldEnd, newStart, newEnd });
    oldStart = oldEnd;
    newStart = newEnd;
  }
  return edits;
}

/** Merges the edit into the last one if they are adjacent. */
export function addEdit(edits: Edit[], edit: Edit): void {
  const last = edits.at(-1);
  if (last?.oldEnd === edit.oldStart && last.newEnd === edit.newStart)
    Object.assign(last, { oldEnd: edit.oldEnd, newEnd: edit.newEnd });
  else edits.push(edit);
}
