import type { Redactor } from "../../core/clean.js";
import type { AddedSecret } from "../../core/evidence.js";
import type { TreeFile } from "../../git/blobs.js";
import { type Commit, listRevisions, type Revision } from "../../git/history.js";
import { isRegular, type Tree, type TreeEntry } from "../../git/tree.js";
import { type Content, readContents } from "../content.js";
import type { ChangeContext } from "../context.js";
import { groupBy } from "../group-by.js";
import type { Narrowing } from "../scopes/only.js";
import { compareContents, withUnsentSecrets } from "./file-change.js";
import type { DiffRow } from "./hunks.js";
import type { LargeChange, Version } from "./large-secrets.js";
import { isLongFile, scanLongFile } from "./long-files.js";
import { forBinaryFile, joinSecrets, newSecrets, type Secrets, scan } from "./secrets.js";

export interface CommitScan extends Secrets {
  commit: string;
  /** The path of a file that could not be read. */
  unread?: string;
}

/** A result for each change that has a large version. The code for those is seldom needed. */
export async function searchIfLarge(
  changes: LargeChange[],
  context: ChangeContext,
  foundSoFar: Secrets[],
): Promise<(Secrets | undefined)[]> {
  const isLarge = (version?: Version): boolean => !!version?.content.hasMore;
  const large = changes.filter(({ after, before }) => [after, ...before].some(isLarge));
  if (large.length === 0) return [];
  const { searchLargeFiles } = await import("./large-secrets.js");
  // A small new version has been searched whole already, as git will store it.
  const found = await searchLargeFiles(
    large.map(({ after, before }) => ({ after: isLarge(after) ? after : undefined, before })),
    context,
    foundSoFar.some(({ added }) => added.length > 0),
  );
  const byChange = new Map(large.map((change, at) => [change, found[at]]));
  return changes.map((change) => byChange.get(change));
}

export function scanText(redactor: Redactor, name: string, text: string): Secrets {
  const content: Content = { kind: "text", size: text.length, text };
  const { added, known } = scan(redactor, compareContents(name, undefined, content));
  return { added, known };
}

/** File names often hold hashes, so only sure matches count. Those in `old` names are not new. */
export function scanNames(redactor: Redactor, paths: string[], old: string[] = []): Secrets {
  const scanPaths = (list: string[]): Secrets => scanText(redactor, "file name", list.join("\n"));
  const { added } = forBinaryFile(scanPaths(paths));
  return { added, known: added.length > 0 ? scanPaths(old).added.map(({ digest }) => digest) : [] };
}

/**
 * Searches commit messages, and the file names and versions that are not in `final`. Those in
 * `final` are searched with the diff.
 */
export async function scanCommits(
  commits: Commit[],
  final: Tree,
  context: ChangeContext,
  only?: Narrowing,
): Promise<CommitScan[]> {
  const { repository, redactor } = context;
  const listed = commits.length > 0 ? await listRevisions(repository, commits) : [];
  const kept = await only?.select(listed.map(({ path }) => path));
  const revisions = listed.filter(({ path, entry }) => !kept || !entry || kept.has(path));
  const created = revisions.filter(({ path, parents }) => parents.length === 0 && !final.has(path));
  const results: CommitScan[] = [
    ...commits.map(({ id, message }) => ({
      commit: id,
      ...scanText(redactor, "commit message", message),
    })),
    ...[...groupBy(created, ({ commit }) => commit)].map(([commit, files]) => ({
      commit,
      ...scanNames(
        redactor,
        files.map(({ path }) => path),
      ),
    })),
  ];
  const replaced = revisions.filter(
    ({ path, entry }) => isRegular(entry) && entry?.id !== final.get(path)?.id,
  );
  // Deleted files show whether a secret was moved or is new.
  const theirCommits = new Set(replaced.map(({ commit }) => commit));
  const deleted = revisions.filter(({ commit, entry }) => !entry && theirCommits.has(commit));
  const files = [...replaced, ...deleted].flatMap((revision) =>
    [...revision.parents, revision.entry]
      .filter((entry): entry is TreeEntry => isRegular(entry))
      .map((entry) => ({ ...revision, entry, revision })),
  );

  // Few commits add a secret, so search the parents' lines only if one does.
  const addedOnly = await search(files, context, ({ mark }) => mark === "+");
  const large = await searchIfLarge(addedOnly, context, addedOnly);
  const anyAdded = [...results, ...addedOnly, ...large].some((found) => found?.added.length);
  const scans = anyAdded ? await search(files, context, () => true) : addedOnly;
  const byRevision = new Map(addedOnly.map(({ revision }, at) => [revision, large[at]]));
  return [
    ...results,
    ...scans.map((one) => ({ ...one, ...joinSecrets(one, byRevision.get(one.revision)) })),
  ];
}

type RevisionScan = CommitScan & LargeChange & { revision: Revision };

/** For each revision, `files` lists the parents' versions and then its own. */
async function search(
  files: (TreeFile & { revision: Revision })[],
  context: ChangeContext,
  includes: (row: DiffRow) => boolean,
): Promise<RevisionScan[]> {
  const { repository, redactor, signal } = context;
  const results: RevisionScan[] = [];
  const byRevision = groupBy(files, ({ revision }) => revision);
  // A version that the clone lacks comes out of order, so each revision waits for all of its own.
  const read = new Map<TreeFile, Content>();
  for await (const [file, content] of readContents(repository, files)) {
    signal.throwIfAborted();
    read.set(file, content);
    const { revision } = file;
    const own = byRevision.get(revision) ?? [];
    if (!own.every((one) => read.has(one))) continue;
    const versions = own.map((one) => read.get(one) as Content);
    const described = own.map((one): Version => {
      const { kind, size, hasMore, lfsId } = read.get(one) as Content;
      read.delete(one);
      return { path: one.path, entry: one.entry, content: { kind, size, hasMore, lfsId } };
    });
    const { commit, path, entry } = revision;
    const after = entry && versions.pop();
    const scans = (versions.length > 0 ? versions : [undefined]).map((before) => {
      if (isLongFile({ path, before, after }))
        return scanLongFile(redactor, { path, before, after });
      const comparison = compareContents(path, before, after);
      return scan(redactor, { ...comparison, rows: comparison.rows.filter(includes) });
    });
    const secrets = { added: scans[0]?.added ?? [], known: scans.flatMap(({ known }) => known) };
    const unread = after?.kind === "unreadable" ? path : undefined;
    const found = after?.kind === "binary" ? forBinaryFile(secrets) : secrets;
    const all = withUnsentSecrets(redactor, found, { path, before: versions[0], after });
    const newest = entry && described.pop();
    results.push({ commit, unread, revision, after: newest, before: described, ...all });
  }
  return results;
}

/** New secrets in the final files, then those that are only in earlier commits. */
export function allSecrets(
  files: Secrets[],
  results: CommitScan[],
  context: ChangeContext,
): AddedSecret[] {
  const secrets = newSecrets(files);
  const seen = new Set([
    ...secrets.map(({ digest }) => digest),
    ...files.flatMap(({ known }) => known),
  ]);
  for (const [id, ofCommit] of groupBy(results, ({ commit }) => commit)) {
    for (const secret of newSecrets(ofCommit)) {
      if (!seen.has(secret.digest))
        secrets.push({ ...secret, commit: context.redactor.text(id.slice(0, 12)) });
      seen.add(secret.digest);
    }
    for (const { known } of ofCommit) for (const digest of known) seen.add(digest);
  }
  return secrets;
}
