import {
  type Clean,
  oneLine,
  type RedactedSecret,
  type Redactor,
  shorten,
  text,
} from "../../core/clean.js";
import type { AddedSecret, Source } from "../../core/evidence.js";
import { isLockfile, isProgram } from "../../core/file-kinds.js";
import { anyOf } from "../../core/search.js";
import { type Redacted, redactLines, renumberHits } from "../redacted.js";
import { type Comparison, hitsByLine } from "./hunks.js";

const QUOTE_LENGTH = 200;

export interface Secrets {
  added: AddedSecret[];
  /** Digests of the secrets in the old version. */
  known: string[];
}

export interface ScannedDiff extends Secrets {
  before: Redacted;
  after: Redacted;
}

/** Redacts both versions, and finds their secrets. `previous` is the path before a rename. */
export function scan(
  redactor: Redactor,
  comparison: Comparison,
  previous = comparison.path,
): ScannedDiff {
  const { path, rows } = comparison;
  const oldIndexes = rows.map(({ oldAt }) => oldAt).filter((at) => at >= 0);
  const newIndexes = rows
    .filter(({ mark, newAt }) => mark !== "-" && newAt >= 0)
    .map(({ newAt }) => newAt);
  const before = redactAround(redactor, previous, comparison.before, oldIndexes);
  const after = redactAround(redactor, path, comparison.after, newIndexes);
  const byLine = hitsByLine(after.hits);
  const added = new Map<RedactedSecret, AddedSecret>();
  for (const { mark, newAt, number = newAt + 1 } of rows) {
    if (mark !== "+" || !byLine.has(newAt)) continue;
    const quote = shorten(oneLine(after.lines[newAt] ?? text``), QUOTE_LENGTH);
    for (const hit of byLine.get(newAt) ?? []) {
      const first = added.get(hit) ?? { ...hit, line: number, source: redactor.text(path), quote };
      added.set(hit, { ...first, lastLine: number });
    }
  }
  // An added secret may be a copy of one elsewhere in the old file.
  const { hits } = added.size > 0 ? redactLines(redactor, previous, comparison.before) : before;
  return { before, after, added: [...added.values()], known: hits.map((hit) => hit.digest) };
}

/** Every secret in a file or text. */
export function secretsIn({ name, lines, hits }: Source): AddedSecret[] {
  const byNumber = new Map(lines.map((line) => [line.number, line.text]));
  return hits.map((hit) => {
    const quote = shorten(oneLine(byNumber.get(hit.line) ?? text``), QUOTE_LENGTH);
    return { ...hit, source: name, quote };
  });
}

/** A secret that any of the files had before was only moved, and is not new. */
export function newSecrets(files: Secrets[]): AddedSecret[] {
  const known = new Set(files.flatMap((file) => file.known));
  return files.flatMap((file) => file.added.filter((secret) => !known.has(secret.digest)));
}

/** A binary file has no lines and many false matches, so only sure matches count. */
export function forBinaryFile({ added, known }: Secrets): Secrets {
  const sure = added.filter((secret) => secret.sure);
  return { added: sure.map((secret) => ({ ...secret, line: 1, lastLine: 1 })), known };
}

/** These can mark a secret any number of lines below. */
const LONG_SECRET_START =
  /-{4} ?BEGIN |\bkind["']?[:=] ?["']?Secret\b|stringData|secretGenerator|-Lines: /;
/** A name marks values up to 60 lines of text below it, even if they look like statements. */
const REACH = 62;
const STATEMENT = anyOf(
  "",
  /^\s*(export|import|from|const|let|var|val|function|def|fn|func|fun|class|impl) [\w{*]/,
  /^\s*(pub|public|private|protected|return|await|assert) [\w{*]/,
  /^\s*((if|for|while) .*[:{]$|(it|test|describe|expect)\()/,
);
const SECTION = /^#{2,6} |^(={4,}|-{4,}|~{4,})$/;
const ANY_LINE = /^/;

/** Matches lines that cannot be inside a list or block of secrets. Data files have none. */
function boundaryPattern(path: string): RegExp | null {
  if (isLockfile(path)) return ANY_LINE;
  if (isProgram(path)) return STATEMENT;
  return /\.(md|rst)$/.test(path) ? SECTION : null;
}

/**
 * Redacts only the statements or sections that contain the sorted `indexes`, and the lines before
 * them that can mark a secret there. So a small edit to a large file stays fast.
 */
export function redactAround(
  redactor: Redactor,
  path: string,
  lines: string[],
  indexes: number[],
): Redacted {
  if (indexes.length === 0) return { lines: [], hits: [] };
  const boundary = boundaryPattern(path);
  if (!boundary || indexes.length === lines.length || LONG_SECRET_START.test(lines.join("\n"))) {
    return redactLines(redactor, path, lines);
  }
  const ranges: { start: number; end: number }[] = [];
  let end = 0;
  for (const index of indexes) {
    if (index < end) continue;
    let start = index;
    for (let left = boundary === ANY_LINE ? 3 : REACH; left > 0 && start > end; ) {
      if (/[^\s+>-]/.test(lines[--start] as string)) left--;
    }
    while (start > end && !boundary.test(lines[start] as string)) start--;
    // An underline belongs to the heading or table header above it.
    if (start > end && boundary === SECTION) start--;
    for (end = index + 1; end < lines.length && !boundary.test(lines[end] as string); ) end++;
    const last = ranges.at(-1);
    if (last?.end === start) last.end = end;
    else ranges.push({ start, end });
  }
  const redacted = new Array<Clean>(lines.length);
  const hits = ranges.flatMap(({ start, end }) => {
    // The line after a value may hold its name.
    const part = redactLines(redactor, path, lines.slice(start, end + 1));
    for (let at = start; at < end; at++) redacted[at] = part.lines[at - start] as Clean;
    return renumberHits(part.hits, (line) => line + start).filter(({ line }) => line <= end);
  });
  return { lines: redacted, hits };
}

/** Two searches of one file can find the same secret. */
export function joinSecrets(first: Secrets, second?: Secrets): Secrets {
  if (!second) return first;
  const seen = new Set(first.added.map(({ digest }) => digest));
  const added = [...first.added, ...second.added.filter(({ digest }) => !seen.has(digest))];
  return { added, known: [...first.known, ...second.known] };
}
