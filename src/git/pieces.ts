/** Reads files of any size, one piece at a time. */
import { createHash } from "node:crypto";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { TreeFile } from "./blobs.js";
import type { Repository } from "./repository.js";
import { gitFault, startGit } from "./run.js";

const PIECE_BYTES = 2 ** 19;

export function* piecesOnDisk(file: string): Generator<Buffer> {
  const handle = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    for (;;) {
      const piece = Buffer.allocUnsafe(PIECE_BYTES);
      const length = readSync(handle, piece);
      if (length === 0) return;
      yield piece.subarray(0, length);
    }
  } finally {
    closeSync(handle);
  }
}

export async function* piecesOf(
  repository: Repository,
  { path, entry }: TreeFile,
): AsyncGenerator<Buffer> {
  if (entry.bytes) return yield Buffer.from(entry.bytes);
  if (entry.onDisk) return yield* piecesOnDisk(join(repository.root, path));
  const { child, exit } = startGit(repository.host, ["cat-file", "blob", entry.id]);
  try {
    yield* child.stdout;
    const result = await exit;
    if (result.code !== 0) throw gitFault(result);
  } finally {
    child.kill();
  }
}

/** The id that Git LFS gives a file's content. */
export function lfsIdOf(file: string): string {
  const hash = createHash("sha256");
  for (const piece of piecesOnDisk(file)) hash.update(piece);
  return hash.digest("hex");
}
