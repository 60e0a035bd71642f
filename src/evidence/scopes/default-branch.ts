import type { Repository } from "../../git/repository.js";
import { type Branch, branches, currentBranch, mergeBase, reflog } from "../../git/revisions.js";

type Branches = Map<string, Branch>;

const COMMON_BRANCHES = ["main", "master", "trunk", "develop"];
/** Reflog entries that move a branch to a commit that was made somewhere else. */
const MOVED = /^(branch: (Created|Reset)|reset:|clone:)|Fast-forward$/;

/** The names of the remotes, `origin` and `upstream` first. */
export function remoteNames({ config }: Repository, known: Branches): string[] {
  const names = [
    ...[...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []),
    ...[...known.keys()].flatMap((ref) => /^refs\/remotes\/([^/]+)\//.exec(ref)?.[1] ?? []),
  ];
  return [...new Set([...["origin", "upstream"].filter((name) => names.includes(name)), ...names])];
}

/** The names that the default branch may have on these remotes, the most likely first. */
export function mainBranchNames(
  { config }: Repository,
  known: Branches,
  remotes: string[],
): string[] {
  const declared = remotes.map((remote) =>
    known.get(`refs/remotes/${remote}/HEAD`)?.target.slice(`refs/remotes/${remote}/`.length),
  );
  const names = [...declared, ...COMMON_BRANCHES, config.get("init.defaultbranch")];
  return [...new Set(names.flatMap((name) => name || []))];
}

/** The refs of the default branch to compare the branch `own` with: remote first, then local. */
function defaultBranch(
  repository: Repository,
  known: Branches,
  own = currentBranch(known),
): string[] {
  const remotes = remoteNames(repository, known);
  for (const name of mainBranchNames(repository, known, remotes)) {
    const local = `refs/heads/${name}`;
    const remote = remotes
      .map((one) => `refs/remotes/${one}/${name}`)
      .find((ref) => known.has(ref));
    if (!remote && known.has(local)) return [local];
    // On the default branch itself, the work is what has not been pushed.
    if (remote) return known.has(local) && local !== own ? [remote, local] : [remote];
  }
  return remotes.length === 0 && known.size === 1 ? [...known.keys()] : [];
}

/** The merge base of a commit with the default branch, or null if there is none. */
export async function defaultBranchBase(
  repository: Repository,
  commit: string,
): Promise<string | null> {
  const known = await branches(repository);
  const tips = defaultBranch(repository, known).map((ref) => (known.get(ref) as Branch).id);
  return tips.length > 0 ? mergeBase(repository, commit, tips) : null;
}

/**
 * Whether `branch` once had its upstream's name, or a commit that was made on it was pushed there.
 * Git's settings do not show it after `git push -u origin a:b`, or after the branch is renamed.
 */
async function isOwnCopy(
  repository: Repository,
  branch: string,
  { ref, remoteRef }: NonNullable<Branch["upstream"]>,
): Promise<boolean> {
  const [own, theirs] = await Promise.all([reflog(repository, branch), reflog(repository, ref)]);
  if (own.some(({ action }) => action.startsWith(`Branch: renamed ${remoteRef} to `))) return true;
  const made = new Set(own.filter(({ action }) => !MOVED.test(action)).map(({ id }) => id));
  return theirs.some(({ id, action }) => action === "update by push" && made.has(id));
}

/** The refs that a branch is compared with: the branch it was cut from, or the default. */
export async function baseBranch(
  repository: Repository,
  known: Branches,
  name = currentBranch(known),
): Promise<string[]> {
  const refs = defaultBranch(repository, known, name);
  const branch = known.get(name ?? "");
  if (!name || !branch?.upstream) return refs;
  const { ref, remoteRef } = branch.upstream;
  const isOther = known.has(ref) && remoteRef !== name && ref !== branch.pushesTo;
  if (!isOther || refs.includes(ref)) return refs;
  return (await isOwnCopy(repository, name, branch.upstream)) ? refs : [ref];
}
