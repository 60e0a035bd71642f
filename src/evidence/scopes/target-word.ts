/** What one word of `advisor review WORD` names in git, and what to say if it names nothing. */
import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { Fault } from "../../core/fault.js";
import { baseName } from "../../core/file-kinds.js";
import type { Host } from "../../core/host.js";
import { nearest } from "../../core/nearest.js";
import { openRepository, type Repository } from "../../git/repository.js";
import { branches, branchName, resolveCommit } from "../../git/revisions.js";
import type { ScopeContext } from "../context.js";
import { remoteNames } from "./default-branch.js";

/** `branch` is a full name. `commit` is a revision or a range, as `--commit` takes it. */
export type Revision = ({ branch: string } | { commit: string }) & { notices: string[] };

/** Seven digits or more are more likely the start of a commit's id. */
const PULL_REQUEST = /^(?:[#!]?|https?:\/\/.*\/(?:pull|merge_requests)\/)(\d{1,6})(?:\/[a-z]*)?$/;
const RANGE = /^([^.].*?)?\.{2,3}([^./].*)?$/;

export function twoMeanings(word: string, meanings: string, names: string[]): Fault {
  return new Fault("bad_usage", `"${word}" is ${meanings}.`, `Write ${names.join(" or ")}.`);
}

/** The local branch of that name, or else the remotes' branches. */
async function findBranch(
  repository: Repository,
  word: string,
): Promise<{ branch: string; notices: string[] } | null> {
  const known = await branches(repository);
  const exact = ["", "refs/", "refs/heads/", "refs/remotes/"].map((prefix) => prefix + word);
  const onRemotes = remoteNames(repository, known).map((one) => `refs/remotes/${one}/${word}`);
  const candidates = [...exact, `refs/remotes/${word}/HEAD`, ...(word === "HEAD" ? [] : onRemotes)];
  const [ref, ...others] = candidates.filter((name) => known.has(name));
  if (!ref) return null;
  const other = others.find((name) => known.get(name)?.id !== known.get(ref)?.id);
  if (other && onRemotes.includes(ref))
    throw twoMeanings(word, "a branch on several remotes", [ref, other].map(branchName));
  const notice = `${branchName(other ?? "")} is at another commit than ${word}. Name it to take that one.`;
  const { target = "" } = known.get(ref) ?? {};
  return { branch: known.has(target) ? target : ref, notices: other ? [notice] : [] };
}

export async function findRevision(repository: Repository, word: string): Promise<Revision | null> {
  const [branch, tag, commit] = await Promise.all([
    findBranch(repository, word),
    resolveCommit(repository, `refs/tags/${word}`),
    PULL_REQUEST.test(word) ? null : resolveCommit(repository, word),
  ]);
  if (branch && tag)
    throw twoMeanings(word, "a branch and a tag", [branch.branch, `refs/tags/${word}`]);
  if (branch) return branch;
  if (tag) {
    const notice = `${word} names one commit. For a release, name a range: OLD_TAG..${word}.`;
    return { commit: word, notices: [notice] };
  }
  const isRange = RANGE.test(word) && !/^\.+$|\/\.\.|\s/.test(word);
  return commit || isRange ? { commit: word, notices: [] } : null;
}

/** Whether words that read like a task are the name of a file, a folder or a revision. */
export async function namesTarget(word: string, host: Host): Promise<boolean> {
  if (existsSync(resolve(host.cwd, word))) return true;
  // Only a date, as in `main@{2 days ago}`, puts a space into a revision.
  if (/\s/.test(word.replace(/@\{.*\}/, "")) || word.includes("..")) return false;
  const repository = await openRepository(host);
  return !!repository && (await findRevision(repository, word)) !== null;
}

async function pullRequestFault(repository: Repository | null, number: string): Promise<Fault> {
  const remotes = repository ? remoteNames(repository, await branches(repository)) : [];
  // In a fork, pull requests are at the upstream.
  const remote = remotes.includes("upstream") ? "upstream" : (remotes[0] ?? "origin");
  const isGitLab = /gitlab/i.test(repository?.config.get(`remote.${remote}.url`) ?? "");
  const ref = `${isGitLab ? "merge-requests" : "pull"}/${number}/head`;
  return new Fault(
    "bad_usage",
    `${number} looks like a pull request, and advisor fetches nothing.`,
    `Run \`git fetch ${remote} +${ref}:pr-${number}\`, then \`advisor review pr-${number}\`.` +
      (isGitLab ? "" : ` Or run \`gh pr diff ${number} | advisor review\`.`),
  );
}

/** Branches, files and folders whose name, or its last part, is close to the word. */
async function nearMatches(
  word: string,
  files: string[],
  { host, repository }: ScopeContext,
): Promise<string[]> {
  if (!repository) return [];
  const paths = new Set(files);
  for (const file of files) {
    for (const { index } of file.matchAll(/\//g)) paths.add(file.slice(0, index));
  }
  const closest = (names: string[]): string[] => {
    const part = nearest(baseName(word), names.map(baseName));
    const found =
      nearest(word, names) ??
      names.find((name) => baseName(name) === part) ??
      names.find((name) => word.length > 2 && baseName(name).startsWith(word));
    return found ? [found] : [];
  };
  const fromHere = (path: string): string => relative(host.cwd, resolve(repository.root, path));
  const known = [...(await branches(repository)).keys()].map(branchName);
  return [...closest(known), ...closest([...paths]).map((path) => fromHere(path) || ".")];
}

/** `files` are the repository's, and `among` says that the word is one of several. */
export async function unknownTarget(
  word: string,
  { files, among }: { files: string[]; among: boolean },
  context: ScopeContext,
): Promise<Fault> {
  if (among) {
    return new Fault(
      "bad_usage",
      `Several words must all be paths, and "${word}" is none.`,
      "Put a task in quotes. Beside a branch or a commit, give the task as --task and paths as --only.",
    );
  }
  const number = PULL_REQUEST.exec(word)?.[1];
  if (number) return pullRequestFault(context.repository, number);
  const near = await nearMatches(word, files, context);
  const hint = near.length > 0 ? `Did you mean ${near.join(" or ")}? ` : "";
  return new Fault(
    "bad_usage",
    `"${word}" is no branch, commit, range or path.`,
    /:\d+(-\d*)?$/.test(word)
      ? `For some lines of a file, use -f ${word}.`
      : `${hint}Fetch a branch that is only on a remote. Give a task of one word as --task.`,
  );
}
