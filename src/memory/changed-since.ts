/** What has really changed since a finding was raised. Only such a change can resolve it. */
import { isCodeSource, type Line, type Source } from "../core/evidence.js";
import { definesNothing, describeEdit, describeFile } from "./changed-names.js";
import { MAX_CHANGED_FILES } from "./coverage.js";
import { lacksDiff } from "./edit-presence.js";
import type { Raised } from "./since-raised.js";
import type { Snapshot, SnapshotSource } from "./snapshot.js";
import { sameBeyondSpacing, sameEditBeyondSpacing } from "./spacing.js";
import type { Work } from "./work.js";

const named = ({ sources }: Snapshot, path: string): SnapshotSource[] =>
  sources.filter(({ name }) => name === path);

const shownOf = (work: Work, snapshot: Snapshot, path: string): Line[] =>
  named(snapshot, path).flatMap((source) => work.shownLines(source));

const textOf = (lines: Line[]): string[] => lines.map(({ text }) => text);

/** The files, and other sources, that differ from those on which a finding was raised. */
export async function changedSince(work: Work, raised: Raised): Promise<string[]> {
  const files = [...(await changedInTree(work, raised.snapshot))];
  for (const name of changedOutsideTree(work, raised))
    if (!(await isOnlyNewlyShown(work, raised, name))) files.push(name);
  return files;
}

/** Many findings are raised on one snapshot. */
const changedInTreeCache = new WeakMap<Snapshot, Promise<string[]>>();

function changedInTree(work: Work, earlier: Snapshot): Promise<string[]> {
  const changed = changedInTreeCache.get(earlier) ?? compareFiles(work, earlier);
  changedInTreeCache.set(earlier, changed);
  return changed;
}

async function compareFiles(work: Work, earlier: Snapshot): Promise<string[]> {
  const today = work.snapshot;
  const inTree = await work.changedFiles(earlier);
  // Files cannot be compared once the old commit or the ledger's key is lost. Their diffs can.
  const hashes = new Set(earlier.sources.map(({ hash }) => hash));
  const hasSameText = (path: string): boolean =>
    named(today, path).some(({ hash }) => hashes.has(hash));
  if (!inTree) {
    const names = today.sources.map(({ name }) => name);
    return names.filter((name) => !hasSameText(name) && !showsSame(work, earlier, name));
  }
  const paths =
    earlier.commit === today.commit ? inTree.filter((one) => !hasSameText(one)) : inTree;

  // A long rebase changes too many files to read, and a model sees few outside the evidence.
  const read = paths.filter((one) => paths.length <= MAX_CHANGED_FILES || named(today, one).length);
  const [before, asSent, inFull] = await Promise.all([
    work.read(earlier, read),
    work.read(today, read),
    work.readTree(read),
  ]);
  const hasSameLines = (path: string): boolean => {
    const sources = [...named(earlier, path), ...named(today, path)];
    // A patch or a named file need not show all of the file, so only what it shows is compared.
    const isInBoth = [earlier, today].every((one) => named(one, path).length > 0);
    const isOneKind = new Set(sources.map(({ kind }) => kind)).size === 1;
    if (isInBoth && isOneKind && !(earlier.diffsApply && today.diffsApply))
      return showsSame(work, earlier, path);
    // A file that was sent is known only as it was sent: redacted, clipped, or not at all.
    const wasSent = named(earlier, path).length > 0;
    const [old, now] = [before.get(path), (wasSent ? asSent : inFull).get(path)];
    if (!old || !now) return false;
    if (!wasSent) return sameBeyondSpacing(path, old, now);
    if (sources.some(({ state }) => state)) return false;
    const hasSecret = [...old, ...now].some((line) => line.includes("[REDACTED"));
    const redacted = (lines: string[]): string[] =>
      hasSecret ? work.redactor.text(lines.join("\n")).split("\n") : lines;
    return sameBeyondSpacing(path, redacted(old), redacted(now));
  };
  const changed: string[] = [];
  for (const path of paths)
    if (!hasSameLines(path) || !(await work.differsOnlyInText(earlier, path))) changed.push(path);
  return changed;
}

/** A model gets the same text or the same edit under this name as it did then. */
function showsSame(work: Work, earlier: Snapshot, path: string): boolean {
  const [old, now] = [named(earlier, path), named(work.snapshot, path)];
  const all = [...old, ...now];
  if (!all.every(isCodeSource)) {
    const sameIn = (field: "hash" | "words"): boolean =>
      old.map((one) => one[field] ?? one.hash).join() ===
      now.map((one) => one[field] ?? one.hash).join();
    return sameIn("hash") || sameIn("words");
  }
  const [before, after] = [shownOf(work, earlier, path), shownOf(work, work.snapshot, path)];
  if (all.every(({ kind }) => kind === "file"))
    return sameBeyondSpacing(path, textOf(before), textOf(after));
  const edits = (lines: Line[]): string =>
    lines.flatMap(({ mark, text }) => (/[+-]/.test(mark) ? mark + text : [])).join("\n");
  return edits(before) === edits(after) || sameEditBeyondSpacing(path, before, after);
}

/** Patches, files outside git and texts are not in the tree, so their own lines are compared. */
function changedOutsideTree(work: Work, { snapshot, path }: Raised): string[] {
  const [raisedOn] = named(snapshot, path);
  if (!raisedOn || (snapshot.diffsApply && isCodeSource(raisedOn))) return [];
  const { kind } = raisedOn;
  const isInTreeToday =
    kind === "diff" ? work.snapshot.diffsApply : kind === "file" && work.lookups;
  if (isInTreeToday) return [];
  return work.snapshot.sources
    .filter((source) => source.kind === kind && !showsSame(work, snapshot, source.name))
    .map(({ name }) => name);
}

/**
 * A file that the evidence has gained may have been like that all along. Of a named file nobody
 * knows. A patch's file was, if the working tree has that edit, since an edit of the tree counts by
 * itself. Where the working tree is not the patch's, the edit counts only if names tie it to the
 * finding's file.
 */
async function isOnlyNewlyShown(work: Work, raised: Raised, name: string): Promise<boolean> {
  const { snapshot, path } = raised;
  const source = work.sources.find((one) => one.name === name);
  if (!source || !isCodeSource(source) || named(snapshot, name).length > 0) return false;
  if (source.kind === "file" || source.lines.length === 0) return true;
  const isDeleted = source.change === "deleted";
  if (
    isDeleted
      ? work.lookups && !(await work.lookups.file(name))
      : await isInCheckout(work, name, source.lines)
  )
    return true;
  const own = shownOf(work, snapshot, path);
  return !(await isInCheckout(work, path, own)) && !sharesNames(source, path, own);
}

async function isInCheckout(work: Work, path: string, diff: Line[]): Promise<boolean> {
  const file = await work.lookups?.file(path);
  return !!file && !lacksDiff(diff, textOf(file.lines), true);
}

/** One of the two diffs defines a name that the other uses. */
function sharesNames(gained: Source, path: string, own: Line[]): boolean {
  if (definesNothing(gained.name)) return false;
  const sideOf = (diff: Line[], without: Line["mark"]) => {
    const lines = diff.filter(({ mark }) => mark !== without && mark !== "@");
    const shown = lines.map((line, index) => ({ ...line, number: index + 1 }));
    return { lines: textOf(shown), shown };
  };
  const edit = describeEdit(gained.name, sideOf(gained.lines, "+"), sideOf(gained.lines, "-"));
  const { inFile, defined } = describeFile(path, sideOf(own, "-"));
  const [edited, used] = [new Set(edit.edited), new Set(edit.used)];
  return inFile.some((name) => edited.has(name)) || defined.some((name) => used.has(name));
}
