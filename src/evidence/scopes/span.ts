import type { Scope } from "../../core/evidence.js";
import { Fault } from "../../core/fault.js";
import type { Repository } from "../../git/repository.js";
import { resolveCommit, shallowEdge } from "../../git/revisions.js";

/** A scope in git's terms. */
export interface Span {
  kind: Scope["kind"];
  label: string;
  /** What the change is compared with: none before a first commit, several where a push continues several branches. */
  bases: string[];
  /** The scope's commits are those that lead to these and not to `bases`. */
  tips: string[];
  head: string | null;
  notices: string[];
}

export const short = (commit: string): string => commit.slice(0, 7);

export const isShallow = (repository: Repository): boolean => shallowEdge(repository).length > 0;

export function tooShallow(lack: string): Fault {
  return new Fault(
    "missing_evidence",
    `This is a shallow clone, and ${lack}.`,
    "Run `git fetch --unshallow`; in GitHub Actions, give actions/checkout `fetch-depth: 0`. --diff needs no history.",
  );
}

export async function commitNamed(repository: Repository, revision: string): Promise<string> {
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
