import type { Scope } from "../../core/evidence.js";
import { Fault } from "../../core/fault.js";
import { formatCount } from "../../core/wording.js";
import { listCommits } from "../../git/history.js";
import type { Repository } from "../../git/repository.js";
import {
  type Branch,
  branches,
  branchName,
  mergeBase,
  mergeHeads,
  newestOf,
  remoteTips,
  resolveCommit,
  shallowBoundary,
  short,
} from "../../git/revisions.js";
import { MAX_COMMITS } from "../limits.js";
import { baseNotices, findFork, forkText } from "./fork.js";
import { isShallow, tooShallow } from "./shallow.js";

export interface GitRange {
  kind: Scope["kind"];
  label: string;
  /** Empty before the first commit. Several if a push continues several branches. */
  bases: string[];
  /** The scope's commits are reachable from these and not from `bases`. */
  tips: string[];
  head: string | null;
  /** The revision that named `head`, if it may be an annotated tag. */
  tag?: string;
  /** One commit was picked out of its branch. A merge counts as the whole branch. */
  isOneCommit?: boolean;
  notices: string[];
}

export const NO_RANGE: GitRange = {
  kind: "none",
  label: "",
  bases: [],
  tips: [],
  head: null,
  notices: [],
};

async function requireCommit(repository: Repository, revision: string): Promise<string> {
  const commit = await resolveCommit(repository, revision);
  if (commit) return commit;
  if (isShallow(repository)) throw tooShallow(`it has no revision "${revision}"`);
  const cause = repository.head ? "" : " The repository has no commit yet.";
  throw new Fault(
    "bad_usage",
    `The revision "${revision}" is unknown, or is no commit.${cause}`,
    "Check it with `git log --oneline --all`, and fetch it if it is on a remote.",
  );
}

export function uncommittedRange(repository: Repository, kind: "diff" | "staged"): GitRange {
  const { head } = repository;
  const what = kind === "diff" ? "uncommitted work, untracked files included," : "staged changes";
  const merging = mergeHeads(repository).length > 0;
  return {
    kind,
    label: head ? `${what} against HEAD (${short(head)})` : `${what} before the first commit`,
    bases: head ? [head] : [],
    tips: [],
    head,
    notices: merging ? ["A merge is in progress, so the change includes what it brings in."] : [],
  };
}

/** What a commit would add. For a merge, that is its resolution: both sides are committed work. */
export function commitHookRange(repository: Repository): GitRange {
  const range = uncommittedRange(repository, "staged");
  const merged = mergeHeads(repository);
  if (merged.length === 0) return range;
  const label = `the resolution of the merge with ${merged.map(short).join(", ")}`;
  return { ...range, label, bases: [...range.bases, ...merged], notices: [] };
}

async function requireMergeBase(
  repository: Repository,
  from: string,
  to: string,
  names: string,
): Promise<string> {
  const base = await mergeBase(repository, from, [to]);
  if (base) return base;
  if (isShallow(repository)) throw tooShallow(`it does not reach the merge base of ${names}`);
  throw new Fault(
    "missing_evidence",
    `${names} share no history.`,
    "Name a commit that the work builds on.",
  );
}

/** The commits of `tip`, by default HEAD, since its merge base with `ref`. */
export async function baseRange(
  repository: Repository,
  ref: string,
  tip?: string,
): Promise<GitRange> {
  const head = (!tip && repository.head) || (await requireCommit(repository, tip ?? "HEAD"));
  const tipName = tip && branchName(tip);
  const [local, known] = await Promise.all([resolveCommit(repository, ref), branches(repository)]);
  const remote = known.get(`refs/remotes/origin/${ref}`)?.id;
  // A CI checkout often has the base branch only on the remote.
  const name = !local && remote ? `origin/${ref}` : ref;
  const commit = local ?? remote ?? (await requireCommit(repository, ref));
  const base = await requireMergeBase(repository, commit, head, `${name} and ${tipName ?? "HEAD"}`);
  const remoteDiffers = remote && remote !== commit && ref !== "HEAD";
  const remoteBase = remoteDiffers && (await mergeBase(repository, remote, [head]));
  const notices = remoteBase
    ? baseNotices({ name, base }, { name: `origin/${ref}`, base: remoteBase })
    : [];
  const label = `commits ${tip ? `of ${tipName} ` : ""}since the merge base with ${name} (${short(base)}..${short(head)})`;
  return { kind: "base", label, bases: [base], tips: [head], head, notices };
}

export async function commitRange(repository: Repository, revision: string): Promise<GitRange> {
  const range = /^(.*?)\.{2,3}(.*)$/.exec(revision);
  if (range) {
    const first = range[1] || "HEAD";
    const last = range[2] || "HEAD";
    const [from, head] = await Promise.all([
      requireCommit(repository, first),
      requireCommit(repository, last),
    ]);
    const base = await requireMergeBase(repository, from, head, `${first} and ${last}`);
    const label = `commits ${revision} (${short(base)}..${short(head)})`;
    return { kind: "commit", label, bases: [base], tips: [head], head, notices: [] };
  }
  const head = await requireCommit(repository, revision);
  if (shallowBoundary(repository).includes(head))
    throw tooShallow(`it lacks the parent of ${short(head)}`);
  const parents = (await listCommits(repository, [head], [], 1))[0]?.parents ?? [];
  const remark = parents.length > 1 ? ", a merge, against its first parent" : "";
  const label = `commit ${short(head)}${remark}`;
  const bases = parents.slice(0, 1);
  const isOneCommit = parents.length <= 1;
  return { kind: "commit", label, bases, tips: [head], head, isOneCommit, notices: [] };
}

/** The commits up to `revision` that `known` does not reach. By default, that is every remote. */
export async function unpushedRange(
  repository: Repository,
  revision: string,
  known?: string[],
): Promise<GitRange> {
  const head = await requireCommit(repository, revision);
  const excluded = known ?? remoteTips(await branches(repository));
  const commits = await listCommits(repository, [head], excluded, MAX_COMMITS + 1);
  const unpushed = new Set(commits.map(({ id }) => id));
  if (shallowBoundary(repository).some((id) => unpushed.has(id)))
    throw tooShallow("the unpushed commits reach past its history");
  const pushed = [
    ...new Set(commits.flatMap(({ parents }) => parents).filter((id) => !unpushed.has(id))),
  ];
  const newest = await newestOf(repository, pushed);
  const bases = commits.length === 0 ? [head] : pushed.filter((id) => newest.includes(id));
  const label = `${formatCount(commits.length, "unpushed commit")} up to ${short(head)}`;
  const tag = revision === head ? undefined : revision;
  return { kind: "unpushed", label, bases, tips: [head], head, tag, notices: [] };
}

/** The commits of a branch since its merge base. `ref` is its full name. */
export async function branchRange(repository: Repository, ref: string): Promise<GitRange> {
  const { id: head, current } = (await branches(repository)).get(ref) as Branch;
  const { used, notices } = await findFork(repository, [head], ref);
  const name = branchName(ref);
  if (used.base === head) {
    const isDefault = `/${used.name}`.endsWith(`/${name}`);
    const cause = isDefault
      ? "is the default branch, and has no unpushed commits"
      : `has no commits that ${used.name} lacks`;
    const forWork = current
      ? "Take the uncommitted work with --diff"
      : `Compare your own commits with it by --base ${name}`;
    throw new Fault(
      "missing_evidence",
      `${name} ${cause}.`,
      `${forWork}, or name a range, such as ${name}~1..${name}.`,
    );
  }
  if (current)
    notices.push(`Only the commits of ${name} count. With no target, uncommitted work counts too.`);
  const label = `branch ${name}: commits since ${forkText(used)}, up to ${short(head)}`;
  return { kind: "commit", label, bases: [used.base], tips: [head], head, notices };
}

/** Everything since the merge base with the base branch, committed or not. */
export async function workRange(repository: Repository): Promise<GitRange> {
  const { head } = repository;
  const range = { kind: "work" as const, head, bases: head ? [head] : [], tips: [], notices: [] };
  if (!head) return { ...range, label: "work in hand: everything, before the first commit" };
  // Changes that an unfinished merge brings from the default branch are not the work.
  const tips = [head, ...mergeHeads(repository)];
  const { used, notices } = await findFork(repository, tips);
  const label = `work in hand: since ${forkText(used)}, uncommitted work included`;
  return { ...range, label, bases: [used.base], tips, notices };
}
