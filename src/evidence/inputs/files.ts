import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Source } from "../../core/evidence.js";
import { Fault } from "../../core/fault.js";
import { pathInside } from "../../core/host.js";
import { countLines } from "../../core/lines.js";
import { formatCount } from "../../core/wording.js";
import { attributesOf } from "../../git/attributes.js";
import type { TreeFile } from "../../git/blobs.js";
import { commitTree } from "../../git/tree.js";
import { textContent } from "../content.js";
import type { InputContext } from "../context.js";
import { bulkKindOf, isLargeEdit } from "../large-edits.js";
import { lineMeter, textMeter } from "../limits.js";
import { escapeGlob, matchGlob } from "../patterns.js";
import { emptySource, excerpt, wholeSource } from "../redacted.js";
import { regularFiles } from "../repo-files.js";
import { nameRules, summarized, type Withheld, withheld } from "../summaries.js";
import { binaryFault, nameOf, openInput, textOf } from "./open.js";

type Meter = ReturnType<typeof textMeter>;

const RANGE = /^(.+):(\d+)(?:(-)(\d*))?$/s;
const WILDCARD = /[*?[{]/;

/** The sources for `-f`. A file that is named directly is never summarized. */
export async function namedFiles(names: string[], context: InputContext): Promise<Source[]> {
  const meter = textMeter("The text of the named files");
  const named: Source[] = [];
  const listed = new Map<string, TreeFile>();
  // One call for all names. `hasEncoding` then finds the answers in the cache.
  if (context.repository)
    await attributesOf(
      context.repository,
      names.map((name) => nameOf(name, context)),
    );
  for (const name of new Set(names)) {
    const files = await expand(name, context);
    for (const file of files ?? []) listed.set(file.path, file);
    if (!files) named.push(await namedFile(name, meter, context));
  }
  for (const name of names) listed.delete(nameOf(name, context));
  const expanded = await listedFiles([...listed.values()], meter, context);
  // Two different paths can name the same file.
  const unique = new Map(
    [...named, ...expanded].map((file) => [`${file.name}\0${file.note}`, file]),
  );
  const all = [...unique.values()];
  if (all.some(({ state, lines }) => state !== "whole" || lines.some((line) => line.text.trim())))
    return all;
  throw new Fault(
    "missing_evidence",
    `${all.map(({ name }) => name).join(", ")} is empty.`,
    "Name a file with text in it.",
  );
}

/** Files that git lists, by their paths from the root, under the rules for a folder's files. */
export async function treeSources(paths: string[], context: InputContext): Promise<Source[]> {
  const listed = regularFiles((await context.repoFiles?.tree()) ?? new Map());
  const meter = textMeter("The text of the named files");
  return listedFiles(
    paths.flatMap((path) => listed.get(path) ?? []),
    meter,
    context,
  );
}

/** The files of a folder or glob. Null if `name` is a single file. */
async function expand(
  name: string,
  { host, root, repoFiles }: InputContext,
): Promise<TreeFile[] | null> {
  if (name === "")
    throw new Fault("bad_usage", "-f was given an empty path.", "Name a file, a folder or a glob.");
  const absolute = resolve(host.cwd, name);
  const exists = existsSync(absolute);
  const isFolder = exists && statSync(absolute).isDirectory();
  const isGlob = !exists && WILDCARD.test(name) && !RANGE.test(name);
  if (name === "-" || (!isFolder && !isGlob)) return null;
  const inside = pathInside(root, isFolder ? realpathSync.native(absolute) : absolute);
  if (!repoFiles || inside === null) {
    throw new Fault(
      "missing_evidence",
      `${name} is not in the current git repository, so advisor cannot tell which files to ignore.`,
      "Name the files one by one; a shell does that for an unquoted glob.",
    );
  }
  const files = regularFiles(await repoFiles.tree());
  const here = join(pathInside(root, host.cwd) ?? "", "/").replaceAll("\\", "/");
  const glob = inside.startsWith(here) ? escapeGlob(here) + inside.slice(here.length) : inside;
  const paths = [...files.keys()];
  const found = isFolder
    ? paths.filter((path) => !inside || path.startsWith(`${inside}/`))
    : await matchGlob(glob, paths);
  if (found.length > 0) return found.flatMap((path) => files.get(path) ?? []);
  throw new Fault(
    "missing_evidence",
    `${name} matches no file that git does not ignore.`,
    "Paths are relative to the current folder. To send an ignored file, give its exact name.",
  );
}

async function namedFile(name: string, meter: Meter, context: InputContext): Promise<Source> {
  const range = existsSync(resolve(context.host.cwd, name)) ? null : RANGE.exec(name);
  const path = range?.[1] ?? name;
  const content = await readText(path, context);
  // A range is redacted with the whole file around it.
  if (range) lineMeter("The file")(path, countLines(content));
  else meter(name, content);
  const kind = path === "-" ? "text" : "file";
  const source = wholeSource(context.redactor, nameOf(path, context), kind, content);
  if (!range) return source;
  const from = Number(range[2]);
  const to = range[3] ? Number(range[4] || Infinity) : from;
  if (from >= 1 && from <= to && from <= source.lines.length) return excerpt(source, from, to);
  const length = formatCount(source.lines.length, "line");
  const message = `${name} names no lines: the file has ${length}.`;
  throw new Fault("bad_usage", message, "Write PATH:FROM-TO, counting from 1.");
}

/** Prefers the scope's version, so that the file matches the diff. */
async function readText(path: string, context: InputContext): Promise<string> {
  const { repoFiles, host, stored } = context;
  const fromGit = path !== "-" && (stored || (await hasEncoding(path, context)));
  const file = fromGit ? await repoFiles?.find(resolve(host.cwd, path)) : undefined;
  const content = file && (await repoFiles?.read(file));
  if (content?.kind === "binary") throw binaryFault(path);
  if (content?.kind === "text") return content.text;
  return textContent(path, await textOf(await openInput(path, context))).text;
}

async function hasEncoding(path: string, context: InputContext): Promise<boolean> {
  const name = nameOf(path, context);
  const attributes = context.repository && (await attributesOf(context.repository, [name]));
  return attributes?.get(name)?.["working-tree-encoding"] !== undefined;
}

async function listedFiles(
  files: TreeFile[],
  meter: Meter,
  { repository, repoFiles, redactor, ignore, rulesCommit }: InputContext,
): Promise<Source[]> {
  if (!repository || !repoFiles || files.length === 0) return [];
  const paths = files.map(({ path }) => path);
  const committed = await commitTree(repository, repository.head);
  const rules = await nameRules(paths, ignore, repository, rulesCommit);
  // Redaction is slow, so it waits until the total size is checked.
  const loaded = new Map<string, Withheld | string>();
  for await (const [{ path, entry }, after] of repoFiles.readAll(files)) {
    // Only committed content can mark a file as generated or minified.
    const before = committed.get(path)?.id === entry.id ? after : undefined;
    const versions = { path, previous: path, before, after };
    const kind = bulkKindOf(versions);
    const bulk = isLargeEdit(kind, after.text.length) ? summarized(kind) : null;
    const why = withheld(versions, rules) ?? bulk;
    if (!why) meter(path, after.text);
    loaded.set(path, why ?? after.text);
  }
  return paths.map((path) => {
    const file = loaded.get(path) ?? "";
    if (typeof file === "string") return wholeSource(redactor, path, "file", file);
    return { ...emptySource(redactor, path, "file"), ...file, reason: redactor.text(file.reason) };
  });
}
