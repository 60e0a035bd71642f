/** Finds the lines that use the names that a change touches. */
import { relatedEndings } from "../code/languages.js";
import { isCommittedScope, type Scope, type Source } from "../core/evidence.js";
import { isCode } from "../core/file-kinds.js";
import type { RepoFiles } from "../evidence/repo-files.js";
import { countNames } from "../git/search.js";
import { compareTrees } from "../git/tree.js";
import { workTree } from "../git/work-tree.js";
import { type CodeFile, readCode } from "./code-file.js";
import { nearness, usesIn } from "./snippets.js";
import type { EditedFile, TouchedName } from "./touched-names.js";

export interface NameUses {
  uses: Map<CodeFile, number[]>;
  /** How many more uses git found, in files that were not read. */
  unread: number;
}

/** For each name, how often each file has it. */
type Counts = Map<string, Map<string, number>>;

const MAX_OTHER_FILES = 24;

/** The files with the most important and the rarest names come first. */
function rankFiles(names: TouchedName[], counts: Counts, listed: Map<string, unknown>): string[] {
  const scores = new Map<string, number>();
  for (const { name, kind, weight, from } of names) {
    const paths = [...(counts.get(name)?.keys() ?? [])].filter((path) => listed.has(path));
    for (const path of paths) {
      const score = (weight * (kind === "edited" ? 2 : 1) * nearness(path, from)) / paths.length;
      scores.set(path, (scores.get(path) ?? 0) + score);
    }
  }
  return [...scores].sort((a, b) => b[1] - a[1]).map(([path]) => path);
}

/** For each name, its lines in the edited files and in the most promising other files. */
export async function findUses(
  { repoFiles, scope, sources }: { repoFiles: RepoFiles; scope: Scope; sources: Source[] },
  edited: EditedFile[],
  names: TouchedName[],
): Promise<Map<TouchedName, NameUses>> {
  const { repository } = repoFiles;
  const found = new Map(names.map((name) => [name, { uses: new Map(), unread: 0 } as NameUses]));
  const search = (file: CodeFile, wanted: TouchedName[]): void => {
    for (const touched of wanted) {
      const lines = usesIn(file, touched.name);
      if (lines.length > 0) found.get(touched)?.uses.set(file, lines);
    }
  };
  const endings = [...new Set(edited.flatMap(({ source }) => relatedEndings(source.name)))];
  const isCheckedOut =
    !isCommittedScope(scope) ||
    compareTrees(await repoFiles.tree(), await workTree(repository)).length === 0;
  const counting = countNames(
    repository,
    names.map(({ name }) => name),
    { endings, commit: isCheckedOut ? null : scope.head },
  );
  // The edited files are searched while git works.
  for (const { file } of edited) search(file, names);
  const [counts, listed] = await Promise.all([counting, repoFiles.files()]);

  // Git does not search the files that it does not track yet.
  const untracked: string[] = sources
    .filter(({ state, name }) => state === "unchanged" && isCode(name))
    .map(({ name }) => name);
  const read = new Set(edited.map(({ file }) => file.path));
  const others = [...new Set([...rankFiles(names, counts, listed), ...untracked])]
    .filter((path) => !read.has(path))
    .slice(0, MAX_OTHER_FILES);
  for (const file of await readCode(repoFiles, others)) {
    const counted = names.filter(({ name }) => counts.get(name)?.has(file.path));
    search(file, untracked.includes(file.path) ? names : counted);
    read.add(file.path);
  }
  for (const [{ name }, nameUses] of found) {
    for (const [path, count] of counts.get(name) ?? [])
      if (!read.has(path)) nameUses.unread += count;
  }
  return found;
}
