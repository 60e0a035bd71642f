import { oneLine, shorten, text } from "../../core/clean.js";
import type { AddedSecret } from "../../core/evidence.js";
import type { Redactor } from "../../core/redactor.js";
import { type Redacted, redactLines } from "../redacted.js";
import { type Comparison, hitsByLine } from "./hunks.js";

const QUOTE_LENGTH = 200;

/** A comparison after redaction. */
export interface Scan extends Secrets {
  before: Redacted;
  after: Redacted;
}

export interface Secrets {
  /** Those on added lines. */
  added: AddedSecret[];
  /** The digests of those that were there before. */
  known: string[];
}

/** `numberOf` gives a line's true number from its place, where the versions have gaps. */
export function scan(redactor: Redactor, comparison: Comparison, numberOf = (at: number): number => at + 1): Scan {
  const { path, edits } = comparison;
  const before = redactLines(redactor, path, comparison.before);
  const after = redactLines(redactor, path, comparison.after);
  const byLine = hitsByLine(after.hits);
  const touched = new Set<Redacted["hits"][number]>();
  for (const { start, end } of byLine.size > 0 ? edits : []) {
    for (let at = start; at < end; at++) for (const hit of byLine.get(at) ?? []) touched.add(hit);
  }
  const added = [...touched].map((hit) => ({
    ...hit,
    line: numberOf(hit.line - 1),
    lastLine: numberOf(hit.lastLine - 1),
    source: redactor.text(path),
    quote: shorten(oneLine(after.lines[hit.line - 1] ?? text``), QUOTE_LENGTH),
  }));
  return { before, after, added, known: before.hits.map((hit) => hit.digest) };
}

/** What the files of one change bring in together: a secret that any of them held before has merely moved. */
export function broughtIn(files: Secrets[]): AddedSecret[] {
  const known = new Set(files.flatMap((file) => file.known));
  return files.flatMap((file) => file.added.filter((secret) => !known.has(secret.digest)));
}

/** Scraps of a binary file have no lines, and look like a secret too often for a guess to count. */
export function inBinary({ added, known }: Secrets): Secrets {
  return { added: added.filter((secret) => secret.sure).map((secret) => ({ ...secret, line: 1, lastLine: 1 })), known };
}
