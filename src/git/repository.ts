import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Fault } from "../core/fault.js";
import { type Host, pathInside } from "../core/host.js";
import { type GitHost, git, records, tryGit } from "./run.js";

/** Caches what it reads, so open a new one for each operation. */
export interface Repository {
  root: string;
  gitDir: string;
  commonDir: string;
  /** Null before the first commit. */
  head: string | null;
  /** The hash algorithm of its object ids. */
  algorithm: string;
  config: Map<string, string>;
  host: GitHost;
  cache: Map<string, Promise<unknown>>;
}

const LOCATE = "rev-parse --path-format=absolute --show-toplevel --git-dir --git-common-dir";
const WORKSPACE_MARKS = [".jj", ".sl", ".hg"];
const SETTINGS =
  "^(filter\\.|core\\.(filemode|symlinks|ignorecase)$|init\\.defaultbranch$|remote\\..*\\.url$|diff\\..*\\.textconv$|lfs\\.storage$)";

/** Null outside a working tree, and where git is missing or refuses the folder. */
export async function openRepository(host: Host): Promise<Repository | null> {
  const [located, settings] = await Promise.all([
    tryGit(host, [...LOCATE.split(" "), "--show-object-format", "--verify", "--quiet", "HEAD"]),
    tryGit(host, ["config", "-z", "--get-regexp", SETTINGS]),
  ]);
  const [top, ownDir, sharedDir, algorithm, head = null] = records(located.output, "\n");
  if (!top || !ownDir || !sharedDir || !algorithm?.startsWith("sha")) return null;
  const root = resolve(top);
  if (otherWorkspace(root, host.cwd)) return null;
  const gitDir = resolve(ownDir);
  const commonDir = resolve(sharedDir);
  const config = new Map(records(settings.output, "\0").map(keyAndValue));
  const env = { ...host.env, GIT_DIR: gitDir, GIT_WORK_TREE: root };
  const gitHost = { cwd: root, env, disabledKeys: filterKeys(config) };
  return { root, gitDir, commonDir, head, algorithm, config, host: gitHost, cache: new Map() };
}

/** A workspace of Jujutsu, Sapling or Mercurial that holds `cwd` and lies inside git's checkout. */
function otherWorkspace(root: string, cwd: string): string | undefined {
  for (let folder = realpathSync.native(cwd); pathInside(root, folder); folder = dirname(folder)) {
    if (WORKSPACE_MARKS.some((mark) => existsSync(join(folder, mark)))) return folder;
  }
  return undefined;
}

/** How git reads the value of a boolean setting. */
export const meansTrue = (value: string): boolean => !/^(false|no|off|0|)$/i.test(value);

/** One of git's boolean settings. */
export function isOn(repository: Repository | null, key: string, byDefault: boolean): boolean {
  const value = repository?.config.get(key);
  return value === undefined ? byDefault : meansTrue(value);
}

/** One record of `git config -z`. */
export function keyAndValue(record: string): [string, string] {
  const [key = "", value = "true"] = record.split("\n");
  return [key, value];
}

/** Git runs clean filters when it compares a file with the index, so each is turned off. */
function filterKeys(config: Map<string, string>): string[] {
  const keys = [...config.keys()].filter((key) => key.startsWith("filter."));
  if (!keys.some((key) => key.includes("\uFFFD"))) return keys;
  throw new Fault(
    "bad_config",
    "Git's settings name a filter that is not UTF-8, so it cannot be turned off.",
    "Remove it: `git config --show-origin --get-regexp ^filter` shows where it is set.",
  );
}

/** Git's reason why `openRepository` returned null. */
export async function whyNoRepository(host: Host): Promise<string> {
  const { stderr, output } = await tryGit(host, LOCATE.split(" "));
  const [top] = records(output, "\n");
  const workspace = top && otherWorkspace(resolve(top), host.cwd);
  if (workspace) {
    return (
      `another version control system has its workspace at ${workspace}. ` +
      "Pipe its diff in, as in `jj diff --git | advisor review`."
    );
  }
  if (stderr.startsWith("unknown option")) return "git is older than 2.31";
  return stderr.split("\n")[0] ?? "";
}

export function cached<T>(repository: Repository, key: string, read: () => Promise<T>): Promise<T> {
  if (!repository.cache.has(key)) repository.cache.set(key, read());
  return repository.cache.get(key) as Promise<T>;
}

export async function hooksFolder(repository: Repository): Promise<string> {
  const output = await git(repository.host, ["rev-parse", "--git-path", "hooks"]);
  return resolve(repository.root, output.slice(0, -1));
}
