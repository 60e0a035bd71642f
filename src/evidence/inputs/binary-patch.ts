/** Searches the content that `git diff --binary` puts into a patch. */
import { createInflate } from "node:zlib";
import type { AddedSecret } from "../../core/evidence.js";
import { searchPieces } from "../changes/piece-search.js";
import type { Secrets } from "../changes/secrets.js";
import type { InputContext } from "../context.js";
import { MAX_SEARCHED_BYTES, sizeMeter } from "../limits.js";
import { badPatch, type FilePatch } from "./patch-text.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const DIGITS = `0123456789${LETTERS}!#$%&()*+-;<=>?@^_\`{|}~`;

/** A letter gives the number of bytes. Then each five digits in base 85 give four of them. */
function decodeRow(row: string): Buffer {
  const bytes = Buffer.alloc(LETTERS.length);
  for (let group = 0; 5 * group + 5 < row.length; group++) {
    const digits = [...row.slice(5 * group + 1, 5 * group + 6)];
    const value = digits.reduce((sum, digit) => sum * 85 + DIGITS.indexOf(digit), 0);
    bytes.writeUInt32BE(value >>> 0, 4 * group);
  }
  return bytes.subarray(0, LETTERS.indexOf(row.charAt(0)) + 1);
}

/** A file has two blocks: the new content or its new parts, and then the same for the way back. */
export async function binarySecrets(
  name: string,
  files: FilePatch[],
  context: InputContext,
): Promise<(Secrets & { path: string })[]> {
  const meter = sizeMeter("The binary content of the patch", MAX_SEARCHED_BYTES);
  async function* inflated(path: string, rows: string[]): AsyncGenerator<Buffer> {
    try {
      for await (const piece of createInflate().end(Buffer.concat(rows.map(decodeRow)))) {
        meter(path, piece.length);
        yield piece;
      }
    } catch (error) {
      const isDamaged = error instanceof Error && "errno" in error;
      throw isDamaged ? badPatch(name, `The binary data of ${path} is damaged`) : error;
    }
  }
  const results: (Secrets & { path: string })[] = [];
  for (const { path, binaryData } of files) {
    const found: AddedSecret[][] = [];
    for (const block of binaryData.split(/^(?:literal|delta) \d+$/m).slice(1, 3)) {
      const pieces = inflated(
        path,
        block.split("\n").filter((row) => row.length % 5 === 1),
      );
      found.push(await searchPieces({ path, pieces, hasLines: false }, context));
    }
    const [added = [], old = []] = found;
    results.push({ path, added, known: old.map(({ digest }) => digest) });
  }
  return results;
}
