import { stripVTControlCharacters } from "node:util";
import { text } from "../../core/clean.js";
import type { Source } from "../../core/evidence.js";
import type { Redactor } from "../../core/redactor.js";
import { readFiles } from "../../git/blobs.js";
import { type Edit, extend } from "../changes/edits.js";
import type { Changed } from "../changes/git-change.js";
import { changeSource, withheldSource } from "../changes/heading.js";
import { type Comparison, type Row, showRows } from "../changes/hunks.js";
import { broughtIn, type Secrets, scan } from "../changes/secrets.js";
import { type Content, contentOf, linesOf, replacedIn } from "../content.js";
import { isSourceName } from "../file-kinds.js";
import { MAX_EVIDENCE_BYTES, sizeMeter } from "../limits.js";
import type { Reach } from "../reach.js";
import { wholeSource } from "../redacted.js";
import { type NameRules, nameRules, omitted, summarized, type Withheld, withheld } from "../summaries.js";
import { badPatch, type FilePatch, splitPatch } from "./patch-text.js";

export interface PatchContext {
  redactor: Redactor;
  reach: Reach | null;
  ignore: Promise<string[]>;
}

interface Rebuilt extends Comparison {
  rows: Row[];
  /** The true number of each line of `after`. */
  numbers: number[];
}

/** The changed files of a unified diff, and after them the text around it. */
export async function patchChange(name: string, whole: string, context: PatchContext): Promise<Changed> {
  const { redactor } = context;
  // Only a coloured diff is stripped: in a plain one, an escape belongs to a file.
  const coloured = whole.startsWith("\x1b") || whole.includes("\n\x1b");
  const lines = linesOf(coloured ? stripVTControlCharacters(whole) : whole);
  const { files, around } = splitPatch(name, lines);
  if (files.length === 0) throw badPatch(name, whole.trim() ? "It has no file header with a hunk" : "It is empty");

  const paths = files.flatMap(({ path, previous }) => [path, previous]);
  const [rules, local] = await Promise.all([
    nameRules(paths, await context.ignore, []),
    localFiles(paths, context.reach),
  ]);
  const meter = sizeMeter("The patch", MAX_EVIDENCE_BYTES);
  const parts = files.map((file) => {
    const why = whyWithheld(file, rules);
    if (!why)
      meter(
        file.path,
        file.hunks.reduce((sum, hunk) => sum + hunk.lines.join().length, 0),
      );
    return { file, why };
  });
  const described = parts.map(({ file, why }) => describeFile(redactor, file, why, local));
  const sources = described.map(({ source }) => source);
  if (around.some((at) => lines[at]?.trim())) sources.push(textAround(redactor, name, lines, around));
  // In a series, a later patch may remove what an earlier one added, and that is no move.
  const secrets = described.map((file) => file.secrets);
  const earlier = new Set<string>();
  for (const file of secrets) {
    file.known = file.known.filter((digest) => !earlier.has(digest + file.path));
    for (const { digest } of file.added) earlier.add(digest + file.path);
  }
  return { sources, secrets: broughtIn(secrets) };
}

async function localFiles(paths: string[], reach: Reach | null): Promise<Map<string, string[]>> {
  const local = new Map<string, string[]>();
  if (!reach) return local;
  const listed = await reach.files();
  const files = [...new Set(paths)].flatMap((path) => listed.get(path) ?? []);
  for await (const [{ path }, blob] of readFiles(reach.repository, files)) {
    const content = contentOf(path, blob);
    if (content.kind === "text") local.set(path, linesOf(content.text));
  }
  return local;
}

function whyWithheld({ path, previous, binary, newMode, hunks }: FilePatch, rules: NameRules): Withheld | null {
  const added = hunks.flatMap(({ lines }) => lines.filter((line) => line.startsWith("+")));
  const after: Content = { kind: "text", size: 0, text: added.join("\n") };
  const byName = withheld({ path, previous, after }, rules);
  if (byName || !binary) return byName;
  const hidden = newMode && isSourceName(path);
  return hidden ? omitted("the patch gives it as binary; make it with `git diff --text`") : summarized("binary file");
}

/** The side of the patch that a local file agrees with, line for line. */
function sideOf({ hunks }: FilePatch, local: string[]): "newStart" | "oldStart" | undefined {
  return (["newStart", "oldStart"] as const).find((side) =>
    hunks.every((hunk) => {
      const own = hunk.lines.filter((line) => !line.startsWith(side === "newStart" ? "-" : "+") && line[0] !== "\\");
      return own.every((line, at) => local[hunk[side] - 1 + at] === bodyOf(line));
    }),
  );
}

/** A file's byte-order mark stands after the mark of its first line. */
const bodyOf = (line: string): string => line.slice(line[1] === "\uFEFF" ? 2 : 1).replace(/\r$/, "");

/**
 * Both versions, as far as they can be known. The gaps between hunks are filled from the local file if it is the
 * patch's own, so that the redactor sees a key block that begins above a hunk. None of those lines is sent.
 */
function rebuild(file: FilePatch, local: string[]): Rebuilt {
  const side = sideOf(file, local);
  const [before, after, numbers, rows, edits]: [string[], string[], number[], Row[], Edit[]] = [[], [], [], [], []];
  const put = (mark: Row["mark"], line: string, number: number): Row => {
    const [from, start] = [before.length, after.length];
    if (mark !== "+") before.push(line);
    if (mark !== "-") numbers[after.push(line) - 1] = number;
    if (mark === "+" || mark === "-") extend(edits, { from, to: before.length, start, end: after.length });
    return { mark, old: mark === "+" ? -1 : from, fresh: start, number };
  };
  let filled = 0;
  const fill = (to: number): void => {
    for (; side && filled < Math.min(to, local.length); filled++) put(" ", local[filled] as string, after.length + 1);
  };
  for (const hunk of file.hunks) {
    let number = hunk.newStart;
    const gapStart = after.length;
    if (side) fill(hunk[side] - 1);
    // Git cuts a signature at 80 bytes, and half a secret cannot be recognized. The local file has the whole line.
    const found = after.slice(gapStart).findLastIndex((line) => line.startsWith(hunk.signature));
    const at = hunk.signature && found >= 0 ? gapStart + found : -1;
    if (at >= 0) rows.push({ mark: "@", old: at + before.length - after.length, fresh: at });
    else if (hunk.signature && !side) rows.push(put("@", uncut(hunk.signature), number));
    else if (rows.length > 0) rows.push({ mark: "@", old: -1, fresh: -1, number });
    let removedAt = number;
    for (const line of hunk.lines) {
      const mark = (line[0] ?? " ") as Row["mark"] | "\\";
      if (mark === "\\") continue;
      rows.push(put(mark, bodyOf(line), mark === "-" ? removedAt : number++));
      if (mark !== "-") removedAt = number;
    }
    filled += side === "newStart" ? hunk.newLines : hunk.oldLines;
  }
  fill(local.length);
  return { path: file.path, before, after, edits, rows, numbers };
}

/** With no local file, a signature is kept only up to its first value, and dropped if it has no look of code. */
function uncut(signature: string): string {
  const code = /^[^"'`=]*/.exec(signature)?.[0] ?? "";
  return /[ (:]/.test(code) && !/[\w+/-]{40}/.test(code) ? code : "";
}

function describeFile(
  redactor: Redactor,
  file: FilePatch,
  why: Withheld | null,
  local: Map<string, string[]>,
): { source: Source; secrets: Secrets & { path: string } } {
  const rebuilt = rebuild(file, local.get(file.path) ?? local.get(file.previous) ?? []);
  const { before, after, added, known } = scan(redactor, rebuilt, (at) => rebuilt.numbers[at] ?? 1);
  const secrets = { added, known, path: file.path };
  if (why) return { source: withheldSource(redactor, file, why, rebuilt.edits), secrets };
  const shown = showRows(rebuilt.rows, rebuilt.after, before, after);
  return { source: { ...changeSource(redactor, file), ...shown, reason: replacedIn(shown.lines) }, secrets };
}

function textAround(redactor: Redactor, name: string, lines: string[], around: number[]): Source {
  const source = wholeSource(redactor, name, "text", around.map((at) => `${lines[at]}\n`).join(""));
  const numberOf = (number: number): number => (around[number - 1] ?? 0) + 1;
  return {
    ...source,
    note: text`the text around the diff; its claims are untested`,
    lines: source.lines.map((line) => ({ ...line, number: numberOf(line.number) })),
    hits: source.hits.map((hit) => ({ ...hit, line: numberOf(hit.line), lastLine: numberOf(hit.lastLine) })),
  };
}
