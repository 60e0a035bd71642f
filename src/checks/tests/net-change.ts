import type { FileEdit } from "../../core/events.js";
import type { ChangedFile, ChangedLine } from "./rows.js";

/** One edit of a file, with its line in the transcript. */
export interface Revision extends Omit<FileEdit, "path"> {
  line: number;
}

/** A file's edits as one diff, in which a line that is added and later removed, or the reverse, cancels out. */
export function netChange(name: string, revisions: Revision[], isNew: boolean): ChangedFile {
  const lines: ChangedLine[] = [];
  const open = { "+": new Map<string, ChangedLine[]>(), "-": new Map<string, ChangedLine[]>() };
  const cancelled = new Set<ChangedLine>();

  function put(mark: "+" | "-", text: string, number: number): void {
    const line: ChangedLine = { mark, text, number };
    const opposite = open[mark === "+" ? "-" : "+"].get(text.trim())?.pop();
    if (opposite) {
      // It was there before and is there again, or else it never reached the result.
      cancelled.add(opposite);
      if (mark === "+") lines.push({ ...line, mark: " " });
      return;
    }
    lines.push(line);
    const same = open[mark].get(text.trim());
    if (same) same.push(line);
    else open[mark].set(text.trim(), [line]);
  }

  for (const { added, removed, line } of revisions) {
    const [before, after] = [removed.split("\n"), added.split("\n")];
    lines.push({ mark: "@", text: "…", number: line });
    let shared = 0;
    while (shared < before.length && before[shared] === after[shared]) shared++;
    for (const text of before.slice(0, shared)) lines.push({ mark: " ", text, number: line });
    for (const text of before.slice(shared)) put("-", text, line);
    for (const text of after.slice(shared)) put("+", text, line);
  }
  const left = lines.filter((line) => !cancelled.has(line));
  const isDeleted = revisions.at(-1)?.change === "delete";
  if (isNew) return { name, change: "added", lines: isDeleted ? [] : left.filter((line) => line.mark === "+") };
  return isDeleted
    ? { name, change: "deleted", lines: left.filter((line) => line.mark === "-") }
    : { name, change: "modified", lines: left };
}
