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

/** Throws if the bytes are not valid. */
function fromUtf32(bytes: Uint8Array, name: string): Uint8Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isLittle = name.endsWith("le") || bytes[0] === 0xff;
  let text = "";
  for (let at = 0; at < bytes.length; at += 4)
    text += String.fromCodePoint(view.getUint32(at, isLittle));
  return Buffer.from(text);
}

/** How a first character in ASCII looks, in encodings that are otherwise taken for binary. */
const WIDE_STARTS = Object.entries({
  "utf-32le": /^(\xff\xfe|[\t-~]\0)\0\0/,
  "utf-32be": /^\0\0(\xfe\xff|\0[\t-~])/,
  "utf-16le": /^[\t-~]\0/,
  "utf-16be": /^\0[\t-~]/,
});

/** Reads UTF-32, and UTF-16 without a byte-order mark. Null unless it is text, mostly in ASCII. */
export function fromWideText(bytes: Uint8Array): Uint8Array | null {
  const start = String.fromCharCode(...bytes.subarray(0, 4));
  const [encoding] = WIDE_STARTS.find(([, pattern]) => pattern.test(start)) ?? [];
  const text = encoding ? toUtf8(bytes, encoding) : null;
  return text && text.length <= bytes.length && text.every((byte) => byte >= 9) ? text : null;
}

/** Null if the encoding is unknown, or the bytes are not valid in it. */
export function toUtf8(bytes: Uint8Array, encoding: string): Uint8Array | null {
  const name = encoding.toLowerCase().replace(/^utf-?(\d+(?:[lb]e)?)(-bom)?$/, "utf-$1");
  const label = name === "utf-16" ? (getBOMEncoding(bytes) ?? name) : (LABELS[name] ?? name);
  try {
    if (name.startsWith("utf-32")) return fromUtf32(bytes, name);
    // Without `stream`, some versions of Node read windows-1252 as Latin-1.
    const decoder = new TextDecoder(label, { fatal: true });
    return Buffer.from(decoder.decode(bytes, { stream: true }) + decoder.decode());
  } catch {
    return null;
  }
}

/**
 * Git stores a UTF-8 file that is marked as UTF-16 as unreadable characters, and checks it out as
 * it was. Returns that original, or null for real UTF-16, which has a NUL beside most characters.
 */
export function misreadAsUtf16(stored: Uint8Array, encoding = ""): Uint8Array | null {
  if (!/^utf-?16/i.test(encoding)) return null;
  const text = decode(stored);
  if (text.replace(/[^\0-\xff]+/g, "").length > text.length / 4) return null;
  const bytes = Buffer.from(text, "utf16le");
  if (/be/i.test(encoding)) bytes.swap16();
  return isUtf8(bytes) && bytes.includes(10) ? bytes : null;
}

export function encodingNote(lines: { text: string }[]): Clean | null {
  const replaced = lines.some((line) => line.text.search(SHOWN_BYTE) >= 0);
  return replaced ? text`not UTF-8 text throughout; such bytes are replaced by \uFFFDxNN` : null;
}

/** UTF-16 has a NUL beside each ASCII character, and UTF-32 has three. */
const WIDE_TEXT = /[\t\n\r -~]\0(?:(?:[\t\n\r -~]\0){15,}|\0\0(?:[\t\n\r -~]\0\0\0){15,})/g;

/** Pickle, Protocol Buffers and others put a string's length before it, which can be a letter. */
const TOKEN_AFTER_LENGTH =
  /(?:sk-ant-.|sk-proj-|sk-or-v1|[sr]k_live_|xox[abp]-\d{3})(?<=\W\w.{8})/g;

/** Bytes that were read as Latin-1, with wide text made plain, and tokens set apart. */
export function searchableText(bytes: string): string {
  const spaced = bytes.replace(TOKEN_AFTER_LENGTH, " $&");
  if (!bytes.includes("\0")) return spaced;
  return spaced.replace(WIDE_TEXT, (run) =>
    Buffer.from(run, "latin1").toString("utf16le").replaceAll("\0", ""),
  );
}
