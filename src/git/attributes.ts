import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { blobId, readFiles, readFromDisk, type TreeFile } from "./blobs.js";
import { cached, type Repository } from "./repository.js";
import { gitRecords } from "./run.js";
import { isRegular, MODES, type Tree } from "./tree.js";

/** The values of a path's attributes. One that is set without a value has `set`. */
export type Attributes = Record<string, string | undefined>;
export type AttributesByPath = Map<string, Attributes>;

/** A crafted commit or patch can hold such paths, though git would never check them out. */
export const UNSAFE_PATH = /(^|\/)(\.git|\.\.)(\/|$)|^\/|^$/i;

/**
 * Asks git, which runs no program for this. The .gitattributes files are those of `tree`, or else
 * those on disk. The user's own attribute files always count.
 */
export async function attributesOf(
  repository: Repository,
  paths: string[],
  tree?: Tree,
): Promise<AttributesByPath> {
  const safe = [...new Set(paths)].filter((path) => !UNSAFE_PATH.test(path));
  const files = tree && differingFiles(repository, tree, safe);
  const key = files ? files.map(({ path, entry }) => `${entry.id} ${path}`).join() : "on disk";
  const answers = await cached(
    repository,
    `attributes ${key}`,
    async () => new Map<string, Promise<AttributesByPath>>(),
  );
  const unknown = safe.filter((path) => !answers.has(path));
  if (unknown.length > 0) {
    const answer = files
      ? checkInCopy(repository, files, unknown)
      : check(repository, repository.root, unknown);
    for (const path of unknown) answers.set(path, answer);
  }
  const found: AttributesByPath = new Map();
  for (const path of safe) found.set(path, (await answers.get(path))?.get(path) ?? {});
  return found;
}

/** The tree's .gitattributes files above the paths, or null if the disk has exactly the same. */
function differingFiles(repository: Repository, tree: Tree, paths: string[]): TreeFile[] | null {
  const folders = new Set<string>();
  for (const path of paths)
    for (let up = posix.dirname(path); !folders.has(up); up = posix.dirname(up)) folders.add(up);
  const files: TreeFile[] = [];
  let differs = false;
  for (const folder of folders) {
    const path = posix.join(folder, ".gitattributes");
    const entry = isRegular(tree.get(path)) ? tree.get(path) : undefined;
    const onDisk = readFromDisk(join(repository.root, path), MODES.file);
    differs ||= entry?.id !== (onDisk ? blobId(repository, onDisk.bytes) : undefined);
    if (entry) files.push({ path, entry });
  }
  return differs ? files : null;
}

/** Git before 2.40 cannot read attributes from a commit, so it gets a folder with copies. */
async function checkInCopy(
  repository: Repository,
  files: TreeFile[],
  paths: string[],
): Promise<AttributesByPath> {
  const root = mkdtempSync(join(tmpdir(), "advisor-attributes-"));
  try {
    for await (const [{ path }, blob] of readFiles(repository, files)) {
      // On Windows a backslash could lead out of the folder.
      if (!blob || UNSAFE_PATH.test(path.replaceAll("\\", "/"))) continue;
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), blob.bytes);
    }
    return await check(repository, root, paths);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

async function check(
  { host, gitDir }: Repository,
  root: string,
  paths: string[],
): Promise<AttributesByPath> {
  // Without an index, git does not fall back to a staged file where the folder has none.
  const env = { ...host.env, GIT_WORK_TREE: root, GIT_INDEX_FILE: join(gitDir, "no-such-index") };
  const args = ["check-attr", "-z", "--all", "--stdin"];
  const fields = await gitRecords({ ...host, cwd: root, env }, args, `${paths.join("\0")}\0`);
  const found: AttributesByPath = new Map();
  for (let at = 0; at < fields.length; at += 3) {
    const [path = "", name = "", value] = fields.slice(at, at + 3);
    if (value !== "unset") found.set(path, { ...found.get(path), [name]: value });
  }
  return found;
}

/** The command that git would run on the file before it stores it, if any. */
export function cleanCommand({ config }: Repository, { filter }: Attributes): string | undefined {
  return filter && (config.get(`filter.${filter}.process`) || config.get(`filter.${filter}.clean`));
}

/** Whether git is set up with any filter other than Git LFS. */
export function hasFilters({ config }: Repository): boolean {
  return [...config.keys()].some((key) => /^filter\.(?!lfs\.)/.test(key));
}
