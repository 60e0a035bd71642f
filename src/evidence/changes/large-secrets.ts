/** The secrets in files that are too large to hold, or whose content lies in Git LFS. */
import { existsSync, lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { AddedSecret } from "../../core/evidence.js";
import { Fault, messageOf } from "../../core/fault.js";
import type { TreeFile } from "../../git/blobs.js";
import { lfsIdOf, piecesOf, piecesOnDisk } from "../../git/pieces.js";
import type { Content } from "../content.js";
import type { ChangeContext } from "../context.js";
import { MAX_SEARCHED_BYTES, sizeMeter, sizeText } from "../limits.js";
import { searchPieces } from "./piece-search.js";
import type { Secrets } from "./secrets.js";

export interface Version extends TreeFile {
  content: Pick<Content, "kind" | "size" | "hasMore" | "lfsId">;
}

/** A new version to search, and the older ones that show which of its secrets are not new. */
export interface LargeChange {
  after?: Version;
  before: Version[];
}

type Present = Version & { file: string | null };
type Context = Pick<ChangeContext, "repository" | "redactor" | "searched" | "signal">;

const TOO_MUCH =
  "Add the file to .gitignore if it is not meant for git, or review fewer files or commits at once.";

/** Where the content of a pointer is: in the store of Git LFS, or else in the working tree. */
function lfsFile(
  { path, content: { size, lfsId: id } }: Version,
  { repository }: Context,
): string | null {
  if (!id) return null;
  const { commonDir, config, root } = repository;
  const store = resolve(commonDir, config.get("lfs.storage") || "lfs");
  const object = join(store, "objects", id.slice(0, 2), id.slice(2, 4), id);
  if (existsSync(object)) return object;
  const file = join(root, path);
  const stats = existsSync(file) ? lstatSync(file) : null;
  return stats?.isFile() && stats.size === size && lfsIdOf(file) === id ? file : null;
}

/** Without its content, a clone has only the pointer of a file in Git LFS, and can publish no more. */
function present(versions: (Version | undefined)[], context: Context): Present[] {
  return versions.flatMap((version) => {
    if (!version || version.content.kind === "unreadable") return [];
    const file = lfsFile(version, context);
    return version.content.lfsId && !file ? [] : { ...version, file };
  });
}

/** File systems round a file's times, so a second edit this soon may leave them as they are. */
const SETTLED_MS = 2000;

/** A text that differs for every other content. Null if there is none. */
function stampOf({ path, entry, file }: Present, { repository }: Context): string | null {
  if (!file && entry.bytes) return null;
  if (!file && !entry.onDisk) return JSON.stringify([path, entry.id]);
  const stats = lstatSync(file ?? join(repository.root, path), { throwIfNoEntry: false });
  if (!stats || Date.now() - stats.ctimeMs < SETTLED_MS) return null;
  return JSON.stringify([path, entry.id, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs]);
}

async function secretsOf(version: Present, context: Context): Promise<AddedSecret[]> {
  const stamp = stampOf(version, context);
  if (stamp && context.searched?.has(stamp)) return [];
  const found = await searchVersion(version, context);
  if (stamp && found.length === 0) context.searched?.add(stamp);
  return found;
}

async function searchVersion(version: Present, context: Context): Promise<AddedSecret[]> {
  const { path, content, file } = version;
  async function* pieces(): AsyncGenerator<Buffer> {
    const all = file ? piecesOnDisk(file) : piecesOf(context.repository, version);
    for await (const piece of all) {
      yield piece;
      // Lets an interruption through.
      await setImmediate();
    }
  }
  const hasLines = content.kind === "oversize" || content.kind === "text";
  return searchPieces({ path, pieces: pieces(), hasLines }, context).catch((error) => {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    const message = `${path} cannot be searched for secrets: ${messageOf(error)}.`;
    throw new Fault("missing_evidence", message, "Make the file readable, and run again.");
  });
}

/** One result for each change. Few files add a secret, so the old versions are read only then. */
export async function searchLargeFiles(
  changes: LargeChange[],
  context: Context,
  addedElsewhere = false,
): Promise<Secrets[]> {
  const newVersions = changes.map(({ after }) => present([after], context));
  const what = "The content to search for secrets";
  const meter = sizeMeter(what, MAX_SEARCHED_BYTES, sizeText, TOO_MUCH);
  for (const { path, content } of newVersions.flat()) meter(path, content.size);
  const searchAll = async (versions: Present[]): Promise<AddedSecret[]> => {
    const found: AddedSecret[][] = [];
    for (const version of versions) found.push(await secretsOf(version, context));
    return found.flat();
  };
  const added: AddedSecret[][] = [];
  for (const versions of newVersions) added.push(await searchAll(versions));
  const anyAdded = addedElsewhere || added.some(({ length }) => length > 0);
  const results: Secrets[] = [];
  for (const [at, { before }] of changes.entries()) {
    const old = anyAdded ? await searchAll(present(before, context)) : [];
    results.push({ added: added[at] ?? [], known: old.map(({ digest }) => digest) });
  }
  return results;
}
