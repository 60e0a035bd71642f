/** The one rule for what an earlier review still covers. Reviews, hooks and the Head all use it. */
import type { Clean } from "../core/clean.js";
import { isCodeSource } from "../core/evidence.js";
import {
  definesNothing,
  describeEdit,
  describeFile,
  type FileEdit,
  type FileNames,
  type FileVersion,
} from "./changed-names.js";
import {
  type Snapshot,
  type SnapshotSource,
  type StoredContext,
  sourcesThatLeft,
} from "./snapshot.js";
import type { Work } from "./work.js";

/** With more changed files than this, nothing counts as covered. */
export const MAX_CHANGED_FILES = 500;

/** How today's work differs from the work that a review saw. */
export interface Difference {
  /** The files that differ. Null for one that defines nothing, such as a page of the docs. */
  changed: Map<string, FileEdit | null>;
  /** Today's other diffs and files. */
  unchanged: Map<string, FileNames>;
}

/**
 * The hashes of today's sources that an earlier review still covers. A source is covered while it
 * and its context are the same, it uses no name whose definition changed, and it defines no name
 * that the changed lines use.
 * `difference` is null when it could not be worked out.
 */
export function coveredSources(
  earlier: Snapshot & { context: StoredContext[] },
  today: Snapshot,
  difference: Difference | null,
): Set<Clean> {
  const reviewed = new Set(earlier.sources.map(({ hash }) => hash));
  // A new log, plan or transcript has to be judged against all of the code.
  const hasNewText = today.sources.some((one) => !isCodeSource(one) && !reviewed.has(one.hash));
  if (!difference || hasNewText) return new Set();
  const { changed, unchanged } = difference;
  const allOf = (field: "edited" | "affected" | "used"): Set<string> =>
    new Set([...changed.values()].flatMap((edit) => edit?.[field] ?? []));
  const [edited, affected, used] = [allOf("edited"), allOf("affected"), allOf("used")];
  for (const { name, alias } of [...unchanged.values()].flatMap(({ aliases }) => aliases)) {
    if (edited.has(name)) edited.add(alias);
  }
  const withChangedContext = new Set(
    earlier.context.flatMap(({ path, from, lines }) => {
      const edit = changed.get(path);
      return edit === null || lines.some((line) => edit?.oldLines.has(line)) ? from : [];
    }),
  );

  const isCovered = ({ name, hash }: SnapshotSource): boolean => {
    const { inFile = [], shown = [], defined = [] } = unchanged.get(name) ?? {};
    return (
      reviewed.has(hash) &&
      !changed.has(name) &&
      !withChangedContext.has(name) &&
      !inFile.some((word) => edited.has(word)) &&
      !shown.some((word) => affected.has(word)) &&
      !defined.some((word) => used.has(word))
    );
  };
  return new Set(today.sources.filter(isCovered).map(({ hash }) => hash));
}

/** Null if too much has changed, or if the old content of a changed file is unknown. */
export async function compareWork(work: Work, earlier: Snapshot): Promise<Difference | null> {
  const today = work.snapshot;
  const inTree = await work.changedFiles(earlier);
  if (!inTree || inTree.length > MAX_CHANGED_FILES) return null;
  const reviewed = new Set(earlier.sources.map(({ hash }) => hash));
  const code = today.sources.filter(isCodeSource);
  // A patch or a file outside git can leave the evidence without a change in the working tree.
  const left = earlier.diffsApply ? [] : sourcesThatLeft(earlier, today);
  const unreviewed = code.filter(({ hash }) => !reviewed.has(hash)).map(({ name }) => name);
  const changed: Difference["changed"] = new Map(
    [...inTree, ...left, ...unreviewed].map((path) => [path, null]),
  );
  const compared = [...changed.keys()].filter((path) => !definesNothing(path));
  if (compared.length === 0) return { changed, unchanged: new Map() };

  const others = code.map(({ name }) => name).filter((name) => !changed.has(name));
  const [oldFiles, newFiles] = await Promise.all([
    work.read(earlier, compared),
    work.read(today, [...compared, ...others]),
  ]);
  const version = (snapshot: Snapshot, path: string, lines: string[]): FileVersion => {
    const sources = snapshot.sources.filter(({ name }) => name === path);
    return { lines, shown: sources.flatMap((source) => work.shownLines(source)) };
  };
  for (const path of compared) {
    const [before, after] = [oldFiles.get(path), newFiles.get(path)];
    if (!before || !after) return null;
    changed.set(
      path,
      describeEdit(path, version(earlier, path, before), version(today, path, after)),
    );
  }
  const unchanged = others.map((path): [string, FileNames] => [
    path,
    describeFile(path, version(today, path, newFiles.get(path) ?? [])),
  ]);
  return { changed, unchanged: new Map(unchanged) };
}
