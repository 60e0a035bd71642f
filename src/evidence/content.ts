import { decode } from "../core/decode.js";
import { isSourceName } from "../core/file-kinds.js";
import { type Blob, readFiles, type TreeFile } from "../git/blobs.js";
import type { Repository } from "../git/repository.js";
import { isRegular, type Tree } from "../git/tree.js";
import {
  decodeExactly,
  fromWideText,
  misreadAsUtf16,
  SHOWN_BYTE,
  searchableText,
  toUtf8,
} from "./encodings.js";
import { type Conversion, conversionsOf, removesOutputs } from "./filters.js";
import { isNotebookName, readNotebook } from "./notebook.js";

/** A file as git would commit it, and as a reviewer would read it. Only `text` kinds are sent. */
export interface Content {
  /**
   * `oversize` is text over the limit for one file. `unconverted` is a file on disk that git would
   * store differently, in a way that only git can work out.
   */
  kind: "text" | "binary" | "oversize" | "unreadable" | "encrypted" | "lfs" | "unconverted";
  size: number;
  /**
   * For a notebook, its cells' source. For a binary file, only the printable strings near its
   * start, to search for secrets.
   */
  text: string;
  /** More that git would store, such as a notebook's outputs. It is only searched for secrets. */
  unsent?: string;
  /** `text` and `unsent` do not hold all of it, so it must be searched for secrets piece by piece. */
  hasMore?: boolean;
  /** For a pointer of Git LFS, the id of its content. */
  lfsId?: string;
  /** A notebook as it is saved. */
  json?: string;
  /** The filter or encoding that git would apply to it. */
  conversion?: string;
}

export interface FileVersions {
  path: string;
  /** The path in the base. */
  previous: string;
  before?: Content;
  after?: Content;
}

export const SAMPLE_LENGTH = 8000;
/** This much of a binary file is searched with every rule, and the rest for certain credentials. */
const SEARCHED_BYTES = 2 ** 20;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they mark a file as binary
const NON_TEXT = /[\0-\x06\x0e-\x1a\x1c-\x1f\uFFFD]/g;

const CONTROL_PICTURES = 0x2400;
const LFS_POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(ext-\S+ \S+\n)*oid sha256:(\w{64})\nsize (\d+)\n?$/;
const CIPHERTEXT =
  /^(\0GITCRYPT|U2FsdGVk|\$ANSIBLE_VAULT|# STRONGBOX|age-encryption|-+BEGIN (AGE|PGP MESSAGE))|ENC\[AES/;

/** One NUL does not make a file binary, or a single byte could hide it from review. */
export function isBinary(decoded: string, textExpected: boolean): boolean {
  const start = decoded.slice(0, 4 * SAMPLE_LENGTH);
  const sample = start.replace(SHOWN_BYTE, "\uFFFD").slice(0, SAMPLE_LENGTH);
  const share = (sample.match(NON_TEXT)?.length ?? 0) / sample.length;
  if (!sample.includes("\0")) return share > 0.9;
  return share > (textExpected ? 0.25 : 0.01);
}

export const isLfsPointer = (text: string): boolean => LFS_POINTER.test(text);

/** A notebook becomes its cells' source. */
export function textContent(path: string, text: string, size = text.length): Content {
  const notebook = isNotebookName(path) && readNotebook(text);
  if (!notebook) return { kind: "text", size, text };
  return { kind: "text", size, text: notebook.source, unsent: notebook.outputs, json: text };
}

function storedContent(path: string, { size, bytes }: Blob): Content {
  const head = decode(bytes.subarray(0, SAMPLE_LENGTH));
  if (head.startsWith("\0GITCRYPT")) return { kind: "encrypted", size, text: "" };
  const pointer = LFS_POINTER.exec(head);
  if (pointer) {
    const [, , lfsId, length] = pointer;
    return { kind: "lfs", size: Number(length), text: "", unsent: head, hasMore: true, lfsId };
  }
  if (isBinary(head, isSourceName(path) || head.startsWith("#!"))) {
    const narrowed = bytes.length === size && fromWideText(bytes);
    if (narrowed) return textContent(path, decodeExactly(narrowed), size);
    const start = searchableText(Buffer.from(bytes.subarray(0, SEARCHED_BYTES)).toString("latin1"));
    const strings = start.match(/[ -~]{16,}|^#!/g) ?? [];
    return { kind: "binary", size, text: strings.join("\n"), hasMore: size > SEARCHED_BYTES };
  }
  if (bytes.length < size) return { kind: "oversize", size, text: head, hasMore: true };
  return textContent(path, decodeExactly(bytes), size);
}

function contentOf({ path, entry }: TreeFile, blob: Blob | null, conversion: Conversion): Content {
  if (!blob) return { kind: "unreadable", size: 0, text: "" };
  if (!isRegular(entry)) return storedContent(path, blob);
  const { size } = blob;
  const { filter, encoding } = entry.onDisk ? conversion : ({} as Conversion);
  if (conversion.encrypted) {
    // If the filter is not set up, git stores plain text, and its secrets do get published.
    if (filter?.kind === "encrypting") return { kind: "encrypted", size, text: "" };
    const { text, json = text, hasMore } = storedContent(path, blob);
    // Some tools encrypt only the values of a file, and one more may have been added as plain text.
    if (CIPHERTEXT.test(json)) return { kind: "encrypted", size, text: "", hasMore: true };
    return { kind: "encrypted", size, text: "", unsent: json, hasMore };
  }
  const stored = encoding ? blob.bytes.length === size && toUtf8(blob.bytes, encoding) : blob.bytes;
  if (!stored) return { kind: "unconverted", size, text: "", conversion: `encoding ${encoding}` };
  const bytes = misreadAsUtf16(stored, conversion.encoding) ?? stored;
  const content = storedContent(path, bytes === blob.bytes ? blob : { size: bytes.length, bytes });
  if (!filter || content.kind === "lfs") return content;
  if (filter.kind === "lfs") {
    const unsent = (content.json ?? content.text).slice(0, SEARCHED_BYTES);
    return { kind: "lfs", size, text: "", unsent, hasMore: size > SEARCHED_BYTES };
  }
  const name = `filter ${filter.name}`;
  if (filter.kind === "notebook" && content.json) {
    const unsent = removesOutputs(filter, content.json) ? "" : content.unsent;
    return { ...content, unsent, conversion: name };
  }
  return { kind: "unconverted", size, text: "", conversion: name };
}

export async function readContent(
  repository: Repository,
  file: TreeFile,
  trees: Tree[] = [],
): Promise<Content> {
  for await (const [, content] of readContents(repository, [file], trees)) return content;
  return contentOf(file, null, {});
}

/** In any order. A file is `encrypted` if the attributes on disk or in any of `trees` say so. */
export async function* readContents<T extends TreeFile>(
  repository: Repository,
  files: T[],
  trees: Tree[] = [],
): AsyncGenerator<[T, Content]> {
  const paths = files.map(({ path }) => path);
  const conversions = conversionsOf(repository, paths, trees);
  // A failure is thrown below, unless reading fails first.
  conversions.catch(() => {});
  for await (const [file, blob] of readFiles(repository, files))
    yield [file, contentOf(file, blob, (await conversions)(file.path))];
}

export function linesOf(whole: string): string[] {
  const lines = whole.replaceAll("\0", "␀").split(whole.includes("\n") ? "\n" : "\r");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

const HIDING_CONTROLS =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finds controls other than colours
  /\x1b(?!\[[\d;]*m)|[\x01-\x08\x0e-\x1a\x1c-\x1f\x9b\x9d]|[\r\u2028\u2029](?=.)/g;

/**
 * Replaces control characters that could hide code with visible symbols. The redactor removes an
 * escape sequence with all text inside it, and a lone carriage return ends a comment for a compiler
 * but not for a reader.
 */
export function revealControls(code: string): string {
  return code.replace(HIDING_CONTROLS, (control) => {
    if (/\s/.test(control)) return " ␤ ";
    return control < " " ? String.fromCharCode(CONTROL_PICTURES + control.charCodeAt(0)) : "␛";
  });
}

export function codeLines(code: string): string[] {
  return code.search(HIDING_CONTROLS) < 0 ? linesOf(code) : linesOf(code).map(revealControls);
}
