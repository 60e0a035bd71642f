import { listCommits } from "../../git/history.js";
import type { Repository } from "../../git/repository.js";
import {
  type Branch,
  branches,
  currentBranch,
  remoteTips,
  resolveCommit,
} from "../../git/revisions.js";
import { MAX_COMMITS } from "../limits.js";
import { mainBranchNames, remoteNames } from "./default-branch.js";

/** One ref of a push. */
export interface PushedRef {
  /** The commit or tag that is pushed. Null for a deletion. */
  tip: string | null;
  /** Its full name on the remote. Missing where the hook was not told. */
  ref?: string;
  /** Its id on the remote. Null if it is new there, and missing where the hook was not told. */
  remoteId?: string | null;
}

export interface Push {
  /** A remote's name or a URL. */
  remote?: string;
  refs: PushedRef[];
}

/** A pushed commit or tag, and the commits that are not part of its change. */
export interface PushedChange {
  tip: string;
  /** What the target already has. */
  onTarget: string[];
  /** What the target or any other remote already has. */
  onAnyRemote: string[];
}

const HEADS = "refs/heads/";

/** The remotes that the push may go to. `undefined` stands for a URL that no remote has. */
function possibleRemotes(
  repository: Repository,
  known: Map<string, Branch>,
  { remote, refs }: Push,
): (string | undefined)[] {
  const names = remoteNames(repository, known);
  if (remote !== undefined) {
    const byUrl = names.find((name) => repository.config.get(`remote.${name}.url`) === remote);
    return [names.includes(remote) ? remote : byUrl];
  }
  // A script passed on git's list of refs, but not its arguments.
  if (names.length > 1 && refs.some(({ remoteId }) => remoteId !== undefined)) return names;
  const upstream = known.get(currentBranch(known) ?? "")?.upstream?.remote;
  return [names.find((name) => name === upstream) ?? names[0]];
}

/** The remote's branches as they were last fetched, by their full names on the remote. */
function fetchedFrom(known: Map<string, Branch>, remote: string | undefined): Map<string, string> {
  const prefix = `refs/remotes/${remote}/`;
  const own = [...known].filter(([ref, { target }]) => remote && ref.startsWith(prefix) && !target);
  return new Map(own.map(([ref, { id }]) => [HEADS + ref.slice(prefix.length), id]));
}

/** Where the current branch goes: to its copy on the remote, or else to its upstream. */
function likelyRef(known: Map<string, Branch>, onRemote: Map<string, string>): string {
  const name = currentBranch(known) ?? "HEAD";
  return onRemote.has(name) ? name : (known.get(name)?.upstream?.remoteRef ?? name);
}

/** Finds, for each ref of a push, the commits that the receiving side already has. */
export async function pushedChanges(repository: Repository, push: Push): Promise<PushedChange[]> {
  const known = await branches(repository);
  const remotes = possibleRemotes(repository, known, push);
  return (await Promise.all(remotes.map((remote) => changesFor(repository, push, remote)))).flat();
}

async function changesFor(
  repository: Repository,
  push: Push,
  remote: string | undefined,
): Promise<PushedChange[]> {
  const known = await branches(repository);
  const onRemote = fetchedFrom(known, remote);
  const refs = push.refs.map((one) => ({ ...one, ref: one.ref ?? likelyRef(known, onRemote) }));
  // What git has just heard from the remote replaces what was fetched earlier.
  for (const { ref, remoteId } of refs) {
    const commit = remoteId && (await resolveCommit(repository, remoteId));
    if (commit) onRemote.set(ref, commit);
    else if (remoteId === null) onRemote.delete(ref);
  }

  const mainRefs = mainBranchNames(repository, known, remote ? [remote] : []).map(
    (name) => HEADS + name,
  );
  const onTarget = (ref: string): string[] => {
    const rank = mainRefs.indexOf(ref);
    if (rank < 0 && !onRemote.has(ref)) return [...onRemote.values()];
    // A commit on some other branch may never have been checked, so only main branches count.
    const above = rank < 0 ? mainRefs : mainRefs.slice(0, rank);
    return [ref, ...above].flatMap((name) => onRemote.get(name) ?? []);
  };
  const onAnyRemote = [...new Set([...onRemote.values(), ...remoteTips(known)])];
  return refs.flatMap(({ tip, ref }) => (tip ? { tip, onTarget: onTarget(ref), onAnyRemote } : []));
}

/** Whether the same commits up to `tip` are missing from both histories. `more` includes `fewer`. */
export async function lackSameCommits(
  repository: Repository,
  tip: string,
  fewer: string[],
  more: string[],
): Promise<boolean> {
  const head = await resolveCommit(repository, tip);
  if (!head) return false;
  const count = async (known: string[]): Promise<number> =>
    (await listCommits(repository, [head], known, MAX_COMMITS + 1)).length;
  const [first, second] = await Promise.all([count(fewer), count(more)]);
  return first === second;
}
