import type { Clean, Sanitized } from "./clean.js";

/** One secret that was taken out. */
export interface Hit {
  rule: Clean;
  /** Counted from 1 in the scanned text. A secret over several lines has one hit, on its first. */
  line: number;
  lastLine: number;
  /** A real credential beyond reasonable doubt, not a guess from a name or a documented example. */
  sure: boolean;
  /** A hash of the value, to notice that it changed. It is never sent or printed. */
  digest: string;
}

/** Takes out secrets and terminal escapes. The line count never changes, and clean text passes unchanged. */
export interface Redactor {
  text(raw: string): Clean;
  /** `path` tells the kind of file, which decides what counts as a literal value. */
  scan(raw: string, path?: string): { text: Clean; hits: Hit[] };
  /** Every string in a JSON-like value. */
  value<T>(raw: T): Sanitized<T>;
  /** From now on the value of this environment variable is a secret, whatever its name. */
  hideVariable(name: string): void;
  /** For text that arrives in pieces. It holds back an unfinished line or key block. */
  stream(): { push(piece: string): Clean; end(): Clean };
}
