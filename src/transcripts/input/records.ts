import { type JsonRecord, parseObject } from "../json.js";
import { MAX_HELD } from "../limits.js";
import { documentRecords } from "./document.js";
import type { TranscriptFile } from "./file.js";
import { RecordPieces } from "./pieces.js";

/**
 * `damaged`: a piece of a record, or the NUL bytes that a crash leaves. `truncated`: a document that
 * ends too early. Other text between records, such as a banner, loses nothing and is skipped.
 */
type FileRecord = { record: JsonRecord; line: number } | "damaged" | "truncated";

/** A file's records, which can be gone through several times. */
export interface Records {
  /** One JSON object with a list of `messages`, and not one object on each line. */
  isDocument: boolean;
  /** They are all in memory. */
  isHeld?: boolean;
  /** Stops early if `see` returns true. */
  each(see: (item: FileRecord) => unknown): Promise<void>;
}

/** Some versions of OpenCode print this before the export. */
const PREAMBLE = /^\s*Exporting session: ?[\w-]*/;
const DOCUMENT =
  /^\s*\{(?:[ \t\r]*\n|\s*"(?:info|messages)"|\s*"(?:sessionId|projectHash)"[^{\n]*"messages"\s*:)/;
const HEAD_BYTES = 64 * 1024;
const NEWLINE = 10;

/** Reads the file again for each pass, in bounded memory. */
export async function streamRecords(file: TranscriptFile): Promise<Records> {
  let isDocument = false;
  for await (const head of file.content()) {
    isDocument = DOCUMENT.test(head.toString("utf8", 0, HEAD_BYTES).replace(PREAMBLE, ""));
    break;
  }
  return { isDocument, each: (see) => (isDocument ? documentRecords : lineRecords)(file, see) };
}

/** Parses the file once and holds its records. A file that is too large for that is streamed. */
export async function holdRecords(file: TranscriptFile): Promise<Records> {
  // A compressed file shows its size only as it is read.
  let bytes = 0;
  async function* content(): AsyncGenerator<Buffer> {
    bytes = 0;
    for await (const chunk of file.content()) {
      bytes += chunk.length;
      yield chunk;
    }
  }
  const streamed = await streamRecords({ ...file, content });
  if (file.bytes > MAX_HELD.bytes) return streamed;
  const held: FileRecord[] = [];
  await streamed.each((item) => held.push(item) > MAX_HELD.records || bytes > MAX_HELD.bytes);
  if (held.length <= MAX_HELD.records && bytes <= MAX_HELD.bytes)
    return { ...streamed, isHeld: true, each: async (see) => void held.some(see) };
  held.length = 0;
  return streamed;
}

async function lineRecords(
  file: TranscriptFile,
  see: (item: FileRecord) => unknown,
): Promise<void> {
  const pieces = new RecordPieces();
  let line = 1;
  for await (const chunk of file.content()) {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
      const text = pieces.take(chunk, from, end);
      const record = parseObject(text);
      if (record ? see({ record, line }) : /[{}"\0]/.test(text) && see("damaged")) return;
      line += 1;
      from = end + 1;
    }
    pieces.add(chunk.subarray(from), line);
  }
  // The host may still be writing the last line, so it never counts as damaged.
  const record = parseObject(pieces.take(Buffer.alloc(0), 0, 0));
  if (record) see({ record, line });
}
