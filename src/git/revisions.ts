import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cached, type Repository } from "./repository.js";
import { git, gitFault, records, tryGit } from "./run.js";

export interface Branch {
  id: string;
  current: boolean;
  /** The full name that a symbolic ref such as `origin/HEAD` points to. */
  target: string;
  /** The branch that it tracks: the local ref, the remote's name, and the ref on that remote. */
  upstream?: { ref: string; remote: string; remoteRef: string };
  /** The remote-tracking ref that `git push` would update, or empty. */
  pushesTo: string;
}

export const short = (commit: string): string => commit.slice(0, 7);

/** The commit's id, or null. The revision goes to standard input, so it cannot be an option. */
export async function resolveCommit(
  repository: Repository,
  revision: string,
): Promise<string | null> {
  if (/[\0\r\n]/.test(revision)) return null;
  const query = revision.startsWith(":/") ? revision : `${revision}^{commit}`;
  const { output } = await tryGit(repository.host, ["cat-file", "--batch-check"], `${query}\n`);
  return /^([0-9a-f]+) commit \d+\n$/.exec(output)?.[1] ?? null;
}

/** The newest commit that `commit` shares with any of `others`, or null. */
export async function mergeBase(
  repository: Repository,
  commit: string,
  others: string[],
): Promise<string | null> {
  if (others.includes(commit)) return commit;
  const result = await tryGit(repository.host, ["merge-base", commit, ...others]);
  if (result.code !== 0 && result.code !== 1) throw gitFault(result);
  return result.output.trim() || null;
}

/** Drops each commit that is an ancestor of another. */
export async function newestOf(repository: Repository, commits: string[]): Promise<string[]> {
  if (commits.length < 2) return commits;
  return records(await git(repository.host, ["merge-base", "--independent", ...commits]), "\n");
}

/** Local and remote-tracking branches by full name. */
export function branches(repository: Repository): Promise<Map<string, Branch>> {
  return cached(repository, "branches", async () => {
    const fields =
      "refname objectname HEAD symref push upstream upstream:remotename upstream:remoteref";
    const format = `--format=${fields.replace(/\S+/g, "%($&)").replaceAll(" ", "%00")}`;
    const args = ["for-each-ref", format, "refs/heads", "refs/remotes"];
    const found = new Map<string, Branch>();
    for (const record of records(await git(repository.host, args), "\n")) {
      const [name = "", id = "", mark, target = "", pushesTo = "", ...tracked] = record.split("\0");
      const [ref, remote = "", remoteRef = ""] = tracked;
      const upstream = ref ? { ref, remote, remoteRef } : undefined;
      found.set(name, { id, current: mark === "*", target, upstream, pushesTo });
    }
    return found;
  });
}

/** The full name of the branch that is checked out. */
export function currentBranch(known: Map<string, Branch>): string | undefined {
  return [...known].find(([, { current }]) => current)?.[0];
}

/** `main` for `refs/heads/main`, and `origin/main` for `refs/remotes/origin/main`. */
export const branchName = (ref: string): string => ref.replace(/^refs\/\w+\//, "");

/** The short name that the file HEAD holds, for callers that must start no process. */
export function nameInHeadFile({ gitDir }: Repository): string | null {
  // With the reftable format, the file holds a name that starts with a dot, as no branch can.
  const head = readFileSync(join(gitDir, "HEAD"), "utf8");
  return /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? null;
}

/** The commits at which the remote-tracking branches are. */
export function remoteTips(known: Map<string, Branch>): string[] {
  return [...known].flatMap(([ref, { id }]) => (ref.startsWith("refs/remotes/") ? id : []));
}

/** Where a branch has pointed, and what moved it there. Empty if git keeps no log of it. */
export async function reflog(
  repository: Repository,
  ref: string,
): Promise<{ id: string; action: string }[]> {
  const args = ["log", "--walk-reflogs", "--no-show-signature", "--format=%H%x00%gs", ref, "--"];
  const { output } = await tryGit(repository.host, args);
  return records(output, "\n").map((record) => {
    const [id = "", action = ""] = record.split("\0");
    return { id, action };
  });
}

function idsIn(file: string): string[] {
  return existsSync(file) ? (readFileSync(file, "latin1").match(/^[0-9a-f]{40,64}$/gm) ?? []) : [];
}

/** The commits whose parents a shallow clone lacks. */
export function shallowBoundary(repository: Repository): string[] {
  return idsIn(join(repository.commonDir, "shallow"));
}

/** The commits that a merge in progress brings in. */
export function mergeHeads(repository: Repository): string[] {
  return idsIn(join(repository.gitDir, "MERGE_HEAD"));
}
