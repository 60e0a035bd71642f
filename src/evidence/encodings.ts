import { isUtf8 } from "node:buffer";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type Clean, text } from "../core/clean.js";
import { decode } from "../core/decode.js";
import { anyOf } from "../core/search.js";

/** A valid character outside ASCII, in bytes that are read as Latin-1. */
const VALID_CHARACTER = anyOf(
  "",
  /[\xc2-\xdf][\x80-\xbf]/,
  /(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]/,
  /(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{2}/,
);
const CHARACTER_OR_BYTE = new RegExp(`${VALID_CHARACTER.source}|[\\x80-\\xff]`, "g");
export const SHOWN_BYTE = /\uFFFDx[89A-F][0-9A-F]/g;
/** Names that iconv knows, for encodings that the WHATWG standard calls otherwise. */
const LABELS: Record<string, string> = {
  cp932: "shift_jis",
  cp936: "gbk",
  cp949: "euc-kr",
  cp950: "big5",
  "latin-1": "latin1",
};

/** Writes each byte that is not UTF-8 as U+FFFD and its value, so that no edit becomes invisible. */
export function showInvalidBytes(bytes: Uint8Array): Uint8Array {
  if (isUtf8(bytes)) return bytes;
  const shown = Buffer.from(bytes)
    .toString("latin1")
    .replace(CHARACTER_OR_BYTE, (found) =>
      found.length > 1 ? found : `\xef\xbf\xbdx${found.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  return Buffer.from(shown, "latin1");
}

export const isUtf16 = (bytes: Uint8Array): boolean => /16/.test(getBOMEncoding(bytes) ?? "");

/** Like `decode`, but different bytes give different text. */
export function decodeExactly(bytes: Uint8Array): string {
  return decode(isUtf16(bytes) ? bytes : showInvalidBytes(bytes));
}

/** Null if the encoding is unknown, or the bytes are not valid in it. */
export function toUtf8(bytes: Uint8Array, encoding: string): Uint8Array | null {
  const name = encoding.toLowerCase().replace(/^utf-?(\d+(?:[lb]e)?)(-bom)?$/, "utf-$1");
  const label = name === "utf-16" ? (getBOMEncoding(bytes) ?? name) : (LABELS[name] ?? name);
  try {
    // Without `stream`, some versions of Node read windows-1252 as Latin-1.
    const decoder = new TextDecoder(label, { fatal: true });
    return Buffer.from(decoder.decode(bytes, { stream: true }) + decoder.decode());
  } catch {
    return null;
  }
}

export function encodingNote(lines: { text: string }[]): Clean | null {
  const replaced = lines.some((line) => line.text.search(SHOWN_BYTE) >= 0);
  return replaced ? text`not UTF-8 text throughout; such bytes are replaced by \uFFFDxNN` : null;
}

/** UTF-16 has a NUL beside each ASCII character, and UTF-32 has three. */
const WIDE_TEXT = /[\t\n\r -~]\0(?:(?:[\t\n\r -~]\0){15,}|\0\0(?:[\t\n\r -~]\0\0\0){15,})/g;

/** Turns such text, in bytes that were read as Latin-1, into plain text. */
export function narrowWideText(bytes: string): string {
  if (!bytes.includes("\0")) return bytes;
  return bytes.replace(WIDE_TEXT, (run) =>
    Buffer.from(run, "latin1").toString("utf16le").replaceAll("\0", ""),
  );
}
