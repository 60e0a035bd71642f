import { stripVTControlCharacters } from "node:util";
import { type Redactor, text } from "../../core/clean.js";
import type { Source } from "../../core/evidence.js";
import { isDataName, isSourceName } from "../../core/file-kinds.js";
import { countLines } from "../../core/lines.js";
import { describeDiff } from "../changes/diff-source.js";
import {
  compareContents,
  NOTEBOOK_REMARK,
  outputsOnly,
  withUnsentSecrets,
} from "../changes/file-change.js";
import { type Comparison, hitsByLine } from "../changes/hunks.js";
import { newSecrets, type Secrets } from "../changes/secrets.js";
import {
  type Content,
  codeLines,
  type FileVersions,
  isLfsPointer,
  linesOf,
  textContent,
} from "../content.js";
import type { Gathered, InputContext } from "../context.js";
import { conversionsOf } from "../filters.js";
import { bulkKindOf, summarizeIfLarge } from "../large-edits.js";
import { hasTooManyLines, lineMeter, MAX_EVIDENCE_BYTES, sizeMeter } from "../limits.js";
import { isNotebookName, pictureMark } from "../notebook.js";
import { renumberHits, wholeSource } from "../redacted.js";
import {
  type NameRules,
  nameRules,
  omitted,
  summarized,
  type Withheld,
  withheld,
} from "../summaries.js";
import { badPatch, type FilePatch, splitPatch } from "./patch-text.js";
import { privateNamesakes } from "./private-paths.js";
import { type RebuiltFile, rebuild } from "./rebuild.js";

const PICTURE_OUTPUT = /^(\s*"image\/\w+": ")([\w+/=\\]{200,})/;

/** The changed files of a unified diff, then the text around it. */
export async function patchChange(
  name: string,
  whole: string,
  context: InputContext,
): Promise<Gathered> {
  const { redactor, repository, repoFiles } = context;
  lineMeter("The patch")(name, countLines(whole));
  // Strip only a coloured diff. In a plain one, escapes are file content.
  const coloured = whole.includes("\n\x1b[") && !/\n@@+ -/.test(whole);
  const lines = linesOf(coloured ? stripVTControlCharacters(whole) : whole);
  const { files, around } = splitPatch(name, lines);
  if (files.length === 0)
    throw badPatch(name, whole.trim() ? "It has no file header with a hunk" : "It is empty");

  context.onPatch?.(files);
  const paths = files.flatMap(({ path, previous }) => [path, previous]);
  const [rules, namesakes, local, conversionOf] = await Promise.all([
    nameRules(paths, context.ignore, repository, context.rulesCommit),
    privateNamesakes(paths, context),
    localFiles(paths, context),
    repository && conversionsOf(repository, paths, (await repoFiles?.attributeTrees()) ?? []),
  ]);
  const meter = sizeMeter("The patch", MAX_EVIDENCE_BYTES);
  const parts = files.map((file) => {
    // `git diff` shows an encrypted file as plain text.
    const conversions = [file.path, file.previous].map((path) => conversionOf?.(path));
    const isEncrypted = conversions.some((one) => one?.encrypted);
    const isDoubtful = !isEncrypted && conversions.some((one) => one?.mayBeEncrypted);
    const rebuilt = rebuild(
      isEncrypted ? { ...file, hunks: [] } : file,
      local.get(file.path) ?? local.get(file.previous) ?? [],
    );
    const versions = versionsOf(file, rebuilt, isEncrypted);
    const namesake = namesakes.get(file.path) ?? namesakes.get(file.previous);
    const why =
      withholdReason(file, versions, rules) ??
      (isDoubtful ? omitted("its git filter may encrypt it; use --staged or --commit") : null) ??
      (namesake
        ? omitted(
            `it may be the private file ${namesake}; make the patch with \`git diff\` in the root`,
          )
        : null);
    // Hunks alone say too little about a file's content, so only its name can make it data.
    const bulk = !why && (rebuilt.isWhole || isDataName(file.path)) ? bulkKindOf(versions) : null;
    const size = file.hunks.reduce((sum, hunk) => sum + hunk.lines.join().length, 0);
    if (!why && !bulk) meter(file.path, size);
    return { file, rebuilt, versions, why, bulk };
  });
  const described = parts.map(({ file, rebuilt, versions, why, bulk }) => {
    const isNotebook = [versions.before, versions.after].every((one) => !one || one.json);
    const compared = rebuilt.isWhole && compareContents(file.path, versions.before, versions.after);
    const shown =
      compared && (isNotebook || compared.reindented) ? compared : withoutPictures(rebuilt);
    const remark = isNotebook ? NOTEBOOK_REMARK : undefined;
    const { source, added, before } = describeDiff(redactor, file, shown, why, remark);
    // Take the old secrets from the patch's lines only: the local file may be newer.
    const oldHits = hitsByLine(before.hits);
    const known = shown.rows.flatMap(({ oldAt }) => oldHits.get(oldAt) ?? []);
    const secrets = { added, known: known.map(({ digest }) => digest) };
    const all = withUnsentSecrets(redactor, secrets, versions);
    return { source: summarizeIfLarge(source, bulk), ...all, path: file.path };
  });
  const sources = described.map(({ source }) => source);
  if (around.some((at) => lines[at]?.trim()))
    sources.push(textAround(redactor, name, lines, around));
  const packed = files.filter(({ binaryData }) => binaryData);
  const inBinaries =
    packed.length > 0
      ? await (await import("./binary-patch.js")).binarySecrets(name, packed, context)
      : [];
  return { sources, secrets: newSecrets(withoutOwnAdditions([...described, ...inBinaries])) };
}

/** A secret is new even if another patch of the series removes it from the same file. */
function withoutOwnAdditions(files: (Secrets & { path: string })[]): Secrets[] {
  const additions = new Set(
    files.flatMap((file) => newSecrets([file]).map(({ digest }) => digest + file.path)),
  );
  return files.map(({ added, known, path }) => ({
    added,
    known: known.filter((digest) => !additions.has(digest + path)),
  }));
}

async function localFiles(
  paths: string[],
  { repoFiles }: InputContext,
): Promise<Map<string, string[]>> {
  const local = new Map<string, string[]>();
  if (!repoFiles) return local;
  const listed = await repoFiles.files();
  const files = [...new Set(paths)].flatMap((path) => listed.get(path) ?? []);
  for await (const [{ path }, content] of repoFiles.readAll(files)) {
    const saved = content.json ?? content.text;
    if (content.kind === "text" && !hasTooManyLines(saved)) local.set(path, codeLines(saved));
  }
  return local;
}

/** As much of both versions as the patch and the local file give. */
function versionsOf(file: FilePatch, rebuilt: RebuiltFile, isEncrypted: boolean): FileVersions {
  const { path, previous, oldMode, newMode } = file;
  const contentOf = (lines: string[]): Content => {
    const text = lines.map((line) => `${line}\n`).join("");
    if (isEncrypted) return { kind: "encrypted", size: 0, text: "" };
    if (isLfsPointer(text))
      return { kind: "lfs", size: Number(/\d+$/.exec(text.trim())), text: "" };
    return rebuilt.isWhole ? textContent(path, text) : { kind: "text", size: 0, text };
  };
  const before = oldMode ? contentOf(rebuilt.before) : undefined;
  return { path, previous, before, after: newMode ? contentOf(rebuilt.after) : undefined };
}

/** For hunks of a notebook that cannot be rebuilt whole. */
function withoutPictures(comparison: Comparison): Comparison {
  if (!isNotebookName(comparison.path)) return comparison;
  const strip = (line: string): string =>
    line.replace(PICTURE_OUTPUT, (_, key, data) => key + pictureMark(data));
  return {
    ...comparison,
    before: comparison.before.map(strip),
    after: comparison.after.map(strip),
  };
}

function withholdReason(
  { path, binary, newMode }: FilePatch,
  versions: FileVersions,
  rules: NameRules,
): Withheld | null {
  const byName = withheld(versions, rules) ?? outputsOnly(versions);
  if (byName || !binary) return byName;
  const hidden = newMode && isSourceName(path);
  return hidden
    ? omitted("the patch gives it as binary; make it with `git diff --text`")
    : summarized("binary file");
}

function textAround(redactor: Redactor, name: string, lines: string[], around: number[]): Source {
  const source = wholeSource(redactor, name, "text", around.map((at) => `${lines[at]}\n`).join(""));
  const numberOf = (number: number): number => (around[number - 1] ?? 0) + 1;
  return {
    ...source,
    note: text`the text around the diff; its claims are untested`,
    lines: source.lines.map((line) => ({ ...line, number: numberOf(line.number) })),
    hits: renumberHits(source.hits, numberOf),
  };
}
