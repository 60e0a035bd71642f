/** Searches content of any size for certain credentials, in constant memory. */
import { type Redactor, text } from "../../core/clean.js";
import type { AddedSecret } from "../../core/evidence.js";
import { formatNumber } from "../../core/wording.js";
import { certainPassages, MAX_PASSAGE } from "../../redact/certain.js";
import { searchableText } from "../encodings.js";
import { tooLarge } from "../limits.js";

const PIECE_BYTES = 2 ** 19;
/** Holds a whole passage and the start of its line, at four bytes for a character. */
const OVERLAP = 5 * MAX_PASSAGE;
/** A passage that starts this close to a cut may have lost its first characters. */
const LEAD = 400;
const MAX_SECRETS = 1000;

type Pieces = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Joins small pieces. Each result repeats the end of the one before. */
async function* overlapping(pieces: Pieces): AsyncGenerator<{ bytes: Buffer; isLast: boolean }> {
  let held: Buffer[] = [];
  let length = 0;
  for await (const piece of pieces) {
    held.push(piece);
    length += piece.length;
    if (length < PIECE_BYTES) continue;
    const bytes = Buffer.concat(held);
    yield { bytes, isLast: false };
    held = [bytes.subarray(-OVERLAP)];
    length = OVERLAP;
  }
  yield { bytes: Buffer.concat(held), isLast: true };
}

function countBreaks(content: string, from: number, to: number): number {
  let count = 0;
  for (let at = content.indexOf("\n", from); at >= 0 && at < to; count++)
    at = content.indexOf("\n", at + 1);
  return count;
}

/** Each secret comes once, and nothing around it is quoted. A binary file has only line 1. */
export async function searchPieces(
  { path, pieces, hasLines }: { path: string; pieces: Pieces; hasLines: boolean },
  { redactor, signal }: { redactor: Redactor; signal: AbortSignal },
): Promise<AddedSecret[]> {
  const found = new Map<string, AddedSecret>();
  const source = redactor.text(path);
  let firstLine = 1;
  let lead = 0;
  for await (const { bytes, isLast } of overlapping(pieces)) {
    signal.throwIfAborted();
    const raw = bytes.toString("latin1");
    const content = searchableText(raw);
    let [counted, startLine] = [0, firstLine];
    for (const { start, passage } of certainPassages(content)) {
      if (!isLast && start >= content.length - MAX_PASSAGE - LEAD) break;
      if (start < lead) continue;
      for (const hit of redactor.scan(passage).hits) {
        if (!hit.sure || found.has(hit.digest)) continue;
        startLine += countBreaks(content, counted, start);
        counted = start;
        const line = hasLines ? startLine + hit.line - 1 : 1;
        const quote = text`[REDACTED:${hit.rule}]`;
        found.set(hit.digest, { ...hit, line, lastLine: line, source, quote });
      }
      if (found.size > MAX_SECRETS) {
        const message = `${path} holds more than ${formatNumber(MAX_SECRETS)} credentials.`;
        throw tooLarge(message, "Take the file out of the change.");
      }
    }
    if (hasLines) firstLine += countBreaks(raw, 0, raw.length - OVERLAP);
    lead = LEAD;
  }
  return [...found.values()];
}
