import { createHash } from "node:crypto";
import { closeSync, constants, fstatSync, openSync, readlinkSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository.js";
import { git, gitFault, records, startGit } from "./run.js";
import { MODES, type TreeEntry } from "./tree.js";

export const MAX_FILE_BYTES = 16 * 2 ** 20;
const HEAD_BYTES = 8192;

/** A file's content. Over `MAX_FILE_BYTES`, `bytes` is only its start. */
export interface Blob {
  size: number;
  bytes: Uint8Array;
}

export interface TreeFile {
  path: string;
  entry: TreeEntry;
}

const bytesToRead = (size: number): number => (size > MAX_FILE_BYTES ? HEAD_BYTES : size);
const blobOf = (bytes: Uint8Array): Blob => ({ size: bytes.length, bytes });

export function blobId(repository: Repository, bytes: Uint8Array): string {
  return createHash(repository.algorithm)
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest("hex");
}

/** A regular file's content, or where a link points. Null where it cannot be read. */
export function readFromDisk(file: string, mode: string): Blob | null {
  let handle: number | undefined;
  try {
    if (mode === MODES.link) return blobOf(readlinkSync(file, "buffer"));
    handle = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const { size } = fstatSync(handle);
    const bytes = Buffer.allocUnsafe(bytesToRead(size));
    return { size, bytes: bytes.subarray(0, readSync(handle, bytes)) };
  } catch {
    return null;
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

/** Takes a stored file's content from the disk if that has the same id. So git need not start. */
export function withDiskCopy(repository: Repository, file: TreeFile, maxBytes: number): TreeFile {
  const { path, entry } = file;
  const blob = entry.onDisk ? null : readFromDisk(join(repository.root, path), entry.mode);
  const isSame = blob && blob.size <= maxBytes && blobId(repository, blob.bytes) === entry.id;
  return isSame ? { path, entry: { ...entry, bytes: blob.bytes } } : file;
}

export const NOT_IN_CLONE = "if this is a partial clone, `git log -p` over the commits fetches it";

/** Yields files in any order, with null for unreadable content. Holds one in memory at a time. */
export async function* readFiles<T extends TreeFile>(
  repository: Repository,
  files: T[],
): AsyncGenerator<[T, Blob | null]> {
  const isStored = ({ entry }: T): boolean =>
    entry.mode !== MODES.submodule && !entry.bytes && !entry.onDisk;
  const stored = readStored(repository, files.filter(isStored));
  // Git starts now, and works while the caller handles the other files.
  const first = stored.next();
  first.catch(() => {});
  try {
    for (const file of files) {
      const { entry, path } = file;
      if (entry.mode === MODES.submodule)
        yield [file, blobOf(Buffer.from(`Subproject commit ${entry.id}\n`))];
      else if (entry.bytes) yield [file, blobOf(entry.bytes)];
      else if (entry.onDisk) yield [file, readFromDisk(join(repository.root, path), entry.mode)];
    }
    const { done, value } = await first;
    if (!done) yield value;
    yield* stored;
  } finally {
    await stored.return(undefined);
  }
}

async function* readStored<T extends TreeFile>(
  repository: Repository,
  files: T[],
): AsyncGenerator<[T, Blob | null]> {
  let next = 0;
  const idsLeft = (): string[] => files.slice(next).map((file) => file.entry.id);
  try {
    while (next < files.length)
      for await (const blob of readObjects(repository, idsLeft())) yield [files[next++] as T, blob];
  } catch (error) {
    // In a partial clone, older versions of git stop at the first object that they may not fetch.
    const args =
      "rev-list --objects --no-object-names --missing=allow-any --ignore-missing --stdin";
    const listed = await git(repository.host, args.split(" "), `${idsLeft().join("\n")}\n`);
    const present = new Set(records(listed, "\n"));
    const left = files.slice(next);
    const readable = left.filter(({ entry }) => present.has(entry.id));
    if (readable.length === left.length) throw error;
    for (const file of left) if (!present.has(file.entry.id)) yield [file, null];
    yield* readStored(repository, readable);
  }
}

export async function readFile(repository: Repository, file: TreeFile): Promise<Blob | null> {
  for await (const [, blob] of readFiles(repository, [file])) return blob;
  return null;
}

/** In order. Stops at an oversized one: restarting git is faster than reading it. */
async function* readObjects(repository: Repository, ids: string[]): AsyncGenerator<Blob | null> {
  const args = ["cat-file", "--batch", "--buffer"];
  const { child, exit } = startGit(repository.host, args, `${ids.join("\n")}\n`);
  let chunks: Buffer[] = [];
  let missing = 0;
  try {
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      missing -= chunk.length;
      if (missing > 0) continue;
      let rest = Buffer.concat(chunks);
      for (let start = rest.indexOf(10) + 1; start > 0; start = rest.indexOf(10) + 1) {
        // The header is `ID TYPE SIZE`, or `ID missing` with no content after it.
        const size = Number(rest.toString("latin1", 0, start).split(" ")[2] ?? -1);
        const end = start + bytesToRead(size) + 1;
        missing = end - rest.length;
        if (missing > 0) break;
        yield size < 0 ? null : { size, bytes: rest.subarray(start, end - 1) };
        if (size > MAX_FILE_BYTES) return;
        rest = rest.subarray(end);
      }
      chunks = [rest];
    }
    const result = await exit;
    if (result.code !== 0) throw gitFault(result);
  } finally {
    child.kill();
  }
}
