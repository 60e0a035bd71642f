import { createHash } from "node:crypto";
import { existsSync, lstatSync, realpathSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { attributesOf, cleanCommand, hasFilters } from "./attributes.js";
import { blobId, readFromDisk } from "./blobs.js";
import { listFiles } from "./index-tree.js";
import { cached, isOn, openRepository, type Repository } from "./repository.js";
import { git, records, tryGit } from "./run.js";
import { isRegular, MODES, sameEntry, type Tree, type TreeEntry } from "./tree.js";

const SUBMODULES_AT_ONCE = 8;
const BILLION = 1_000_000_000n;
/** If git ever changes this format, nothing matches, and every file is read from disk. */
const STAGED_STATS = /([^\0]+)\0 +ctime: (\S+)\n +mtime: (\S+)\n.*\n.*\n +size: (\d+).*\n/gy;

/** The working tree as `git add -A` would record it. Writes nothing and runs no filter. */
export function workTree(repository: Repository): Promise<Tree> {
  return cached(repository, "work", async () => {
    const { index } = await listFiles(repository);
    const tree = new Map(index);
    const crlfPaths: string[] = [];
    for (const path of await changedPaths(repository)) {
      const staged = index.get(path);
      const entry = entryOnDisk(repository, path, staged, crlfPaths);
      // A file that equals git's copy is read from there, where filters and encodings do not apply.
      if (entry && sameEntry(entry, staged) && !staged?.conflict) continue;
      if (entry) tree.set(path, entry);
      else tree.delete(path);
    }
    await Promise.all([
      convertLineEnds(repository, tree, crlfPaths),
      openSubmodules(repository, tree),
    ]);
    return tree;
  });
}

/**
 * The paths to read from disk. Git does not look at files that are marked assume-unchanged or
 * skip-worktree. And with filters off, it reports a filtered file that was just staged as edited.
 */
async function changedPaths(repository: Repository): Promise<string[]> {
  const { root } = repository;
  const { index, dirty, assumed, skipped } = await listFiles(repository);
  const folders = new Set(
    [...new Set(skipped.map((path) => dirname(path)))].filter((up) => existsSync(join(root, up))),
  );
  const present = skipped.filter(
    (path) => folders.has(dirname(path)) && existsSync(join(root, path)),
  );
  const staged = hasFilters(repository) ? [...dirty].filter((path) => index.has(path)) : [];
  const attributes = await attributesOf(repository, staged);
  const filtered = staged.filter((path) => cleanCommand(repository, attributes.get(path) ?? {}));
  const unedited = await withStagedStats(repository, [...assumed, ...present, ...filtered]);
  return [...new Set([...dirty, ...assumed, ...present])].filter((path) => !unedited.has(path));
}

/** The files whose size and times, to the nanosecond, are as they were when git staged them. */
async function withStagedStats(repository: Repository, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const listing = await git(repository.host, ["ls-files", "-z", "--debug"]);
  const staged = new Map(
    [...listing.matchAll(STAGED_STATS)].map(([, path, ...rest]) => [path, rest]),
  );
  const timeOf = (nanoseconds: bigint): string =>
    `${nanoseconds / BILLION}:${nanoseconds % BILLION}`;
  const isUnedited = (path: string): boolean => {
    if (!(statInside(join(repository.root, path)) instanceof Object)) return false;
    const { ctimeNs, mtimeNs, size } = lstatSync(join(repository.root, path), { bigint: true });
    return staged.get(path)?.join() === [timeOf(ctimeNs), timeOf(mtimeNs), size].join();
  };
  return new Set(paths.filter(isUnedited));
}

/** Null if the path is missing, or passes through a link, which could leave the repository. */
function statInside(file: string): Stats | null | "unreadable" {
  try {
    // A real path may also differ only by letter case or Unicode form.
    const isReal = realpathSync.native(dirname(file)) === dirname(file);
    return isReal || !throughLink(file) ? lstatSync(file) : null;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // A name that is not UTF-8 cannot be opened, although the file exists.
    const missing = (code === "ENOENT" || code === "ENOTDIR") && !file.includes("\uFFFD");
    return missing ? null : "unreadable";
  }
}

function throughLink(file: string): boolean {
  const folder = dirname(file);
  return folder !== file && (lstatSync(folder).isSymbolicLink() || throughLink(folder));
}

function entryOnDisk(
  repository: Repository,
  path: string,
  staged: TreeEntry | undefined,
  crlfPaths: string[],
): TreeEntry | null {
  const file = join(repository.root, path);
  const stats = statInside(file);
  if (stats === "unreadable") return { mode: MODES.file, id: stats, onDisk: true };
  if (stats?.isDirectory())
    return existsSync(join(file, ".git")) ? { mode: MODES.submodule, id: staged?.id ?? "" } : null;
  if (!stats) return null;
  const mode = modeOf(repository, stats, staged);
  const linkAsFile = mode === MODES.link && !stats.isSymbolicLink();
  const readable = stats.isFile() || stats.isSymbolicLink();
  const blob = readable ? readFromDisk(file, linkAsFile ? MODES.file : mode) : null;
  if (!blob || blob.bytes.length < blob.size)
    return { mode, id: `${stats.size}@${stats.mtimeMs}`, onDisk: true };
  if (linkAsFile) return { mode, id: blobId(repository, blob.bytes), bytes: blob.bytes };
  const entry = { mode, id: blobId(repository, blob.bytes), onDisk: true };
  if (stats.isFile() && blob.bytes.includes(13) && !sameEntry(entry, staged)) crlfPaths.push(path);
  return entry;
}

/** Where the file system keeps no links or executable bits, git trusts the index. */
function modeOf(repository: Repository, stats: Stats, staged: TreeEntry | undefined): string {
  const lacks = (key: string): boolean => !isOn(repository, key, true);
  if (stats.isSymbolicLink() || (staged?.mode === MODES.link && lacks("core.symlinks")))
    return MODES.link;
  if (lacks("core.filemode")) return staged && isRegular(staged) ? staged.mode : MODES.file;
  return stats.mode & 0o100 ? MODES.executable : MODES.file;
}

/** Git may store a file that has carriage returns with other line ends, and so under another id. */
async function convertLineEnds(
  repository: Repository,
  tree: Map<string, TreeEntry>,
  paths: string[],
): Promise<void> {
  if (paths.length === 0) return;
  const quoted = paths.map(
    (path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`,
  );
  const args = ["hash-object", "--stdin-paths"];
  const { output } = await tryGit(repository.host, args, quoted.join(""));
  records(output, "\n").forEach((id, at) => {
    (tree.get(paths[at] as string) as TreeEntry).id = id;
  });
}

/** Opens each as a separate repository, because git would otherwise run its filters. */
async function openSubmodules(repository: Repository, tree: Map<string, TreeEntry>): Promise<void> {
  const waiting: [string, TreeEntry][] = [];
  for (const file of tree) if (file[1].mode === MODES.submodule) waiting.push(file);
  const env = Object.fromEntries(
    Object.entries(repository.host.env).filter(
      ([name]) => !name.startsWith("GIT_") || name.startsWith("GIT_CONFIG_"),
    ),
  );
  const open = async ([path, entry]: [string, TreeEntry]): Promise<void> => {
    const cwd = join(repository.root, path);
    const nested = existsSync(join(cwd, ".git")) ? await openRepository({ cwd, env }) : null;
    if (nested?.root !== cwd) return;
    // Another worktree of this repository is not part of this working tree.
    if (nested.commonDir === repository.commonDir && entry.id === "") return void tree.delete(path);
    tree.set(path, { ...entry, id: nested.head ?? entry.id, nested });
    await workTree(nested);
  };
  while (waiting.length > 0) await Promise.all(waiting.splice(0, SUBMODULES_AT_ONCE).map(open));
}

/** Hashes the working tree, untracked files included. `git add` and commits do not change it. */
export async function workTreeHash(repository: Repository): Promise<string> {
  const tree = await workTree(repository);
  const hash = createHash("sha256");
  for (const path of [...tree.keys()].sort()) {
    const { mode, id, nested } = tree.get(path) as TreeEntry;
    hash.update(`${mode} ${nested ? await workTreeHash(nested) : id} ${path}\0`);
  }
  return hash.digest("hex");
}
