import { createHash } from "node:crypto";

declare const brand: unique symbol;

/**
 * Text that has passed the redactor. Providers, the ledger and the writers take no other.
 * Only `redact/` makes it from outside text. This file cuts and joins text that is already clean.
 */
export type Clean = string & { readonly [brand]: true };

/** `T` with every free string replaced by `Clean`. Unions of string literals stay. */
export type Sanitized<T> = T extends string
  ? string extends T
    ? Clean
    : T
  : T extends object
    ? { [K in keyof T]: Sanitized<T[K]> }
    : T;

/** Accepts clean text and string literals from our own source, but no other `string`. */
type Trusted<T> = string extends T ? never : T;

/** Our own wording around clean values: text`line ${n} of ${path}`. */
export function text<const T extends readonly (string | number)[]>(
  parts: TemplateStringsArray,
  ...values: { [K in keyof T]: Trusted<T[K]> }
): Clean {
  return parts.reduce((whole, part, index) => whole + values[index - 1] + part) as Clean;
}

export function join<const T extends string>(
  parts: readonly Clean[],
  separator: Trusted<T>,
): Clean {
  return parts.join(separator) as Clean;
}

/** The parts that are not empty, with an empty line between them. */
export function paragraphs(...parts: (Clean | false | undefined)[]): Clean {
  return parts.filter(Boolean).join("\n\n") as Clean;
}

export function splitLines(value: Clean): Clean[] {
  return value.split("\n") as Clean[];
}

/** A cut inside a surrogate pair moves to before the pair, so adjacent slices lose nothing. */
export function slice<T extends string>(value: T, start: number, end = value.length): T {
  const boundary = (index: number): number => {
    const at = index <= -1 ? Math.max(0, value.length + Math.trunc(index)) : Math.trunc(index);
    return (value.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
  };
  return value.slice(boundary(start), boundary(end)) as T;
}

/** The text on one line, with each run of white space as one space. */
export function oneLine(value: Clean): Clean {
  return value.replace(/\s+/g, " ").trim() as Clean;
}

/** At most `length` characters, the last of them an ellipsis where it was cut. */
export function shorten(value: Clean, length: number): Clean {
  return value.length <= length ? value : text`${slice(value, 0, length - 1)}…`;
}

export function toJson<T>(value: T & Sanitized<T>): Clean {
  return JSON.stringify(value) as Clean;
}

/** One secret that was taken out. */
export interface RedactedSecret {
  rule: Clean;
  /** Counted from 1 in the scanned text. A secret over several lines has one hit, on its first. */
  line: number;
  lastLine: number;
  /** It is almost certainly a real credential, not a guess from a name or a documented example. */
  sure: boolean;
  /** There is enough evidence to report it. Much more is hidden than is reported. */
  likely: boolean;
  /** It is only words with a number, as for a throwaway account, or short hex, as for an id. */
  simple?: boolean;
  /** A hash of the value, to notice that it changed. It is never sent or printed. */
  digest: string;
}

/** Removes secrets and terminal escapes. It keeps the number of lines, and clean text as it is. */
export interface Redactor {
  text(raw: string): Clean;
  /** `path` tells the kind of file, which decides what counts as a literal value. */
  scan(raw: string, path?: string): { text: Clean; hits: RedactedSecret[] };
  /** Every string in a JSON-like value. */
  value<T>(raw: T): Sanitized<T>;
  /** From now on the value of this environment variable is a secret, whatever its name. */
  hideVariable(name: string): void;
  /** From now on this value is a secret, unless it is likely to be in ordinary text. */
  hideValue(value: string): void;
  /** For text that arrives in pieces. It holds back the words that may yet be a secret. */
  stream(): { push(piece: string): Clean; end(): Clean };
}

/** A SHA-256 in hex of a list of JSON values. */
export function hashOf(...parts: unknown[]): Clean {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex") as Clean;
}
