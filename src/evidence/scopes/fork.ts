/** Finds where the work leaves its base branch. */
import { Fault } from "../../core/fault.js";
import type { Repository } from "../../git/repository.js";
import { type Branch, branches, branchName, mergeBase, short } from "../../git/revisions.js";
import { baseBranch } from "./default-branch.js";
import { isShallow, tooShallow } from "./shallow.js";

/** A branch and its merge base with the work. */
interface Fork {
  name: string;
  base: string;
}

export const forkText = ({ name, base }: Fork): string => `${name} (${short(base)})`;

export function baseNotices(used: Fork, other: Fork | undefined): string[] {
  if (!other || other.base === used.base) return [];
  return [
    `${forkText(used)} and ${forkText(other)} give different merge bases. ` +
      `The review starts from ${used.name}; --base ${other.name} takes the other.`,
  ];
}

/** Where `tips` leave the base branch of `branch`, by default the checked-out one. */
export async function findFork(
  repository: Repository,
  tips: string[],
  branch?: string,
): Promise<{ used: Fork; notices: string[] }> {
  const known = await branches(repository);
  const refs = await baseBranch(repository, known, branch);
  const forks = await Promise.all(
    refs.map(async (ref): Promise<Fork[]> => {
      const base = await mergeBase(repository, (known.get(ref) as Branch).id, tips);
      return base ? [{ name: branchName(ref), base }] : [];
    }),
  );
  let [used, other] = forks.flat();
  if (!used) {
    if (isShallow(repository))
      throw tooShallow("it does not reach the merge base with the default branch");
    throw new Fault(
      "missing_evidence",
      refs.length > 0
        ? `${branchName(branch ?? "HEAD")} shares no history with ${refs[0]}, so it is unknown where the work starts.`
        : "No default branch was found, so it is unknown where the work starts.",
      "Name the start with --base REF, or take only the uncommitted work with --diff. " +
        "If the default branch is missing here, fetch it and run `git remote set-head origin -a`.",
    );
  }
  // Use the later merge base, to leave out new commits of both the local and the remote branch.
  if (other && (await mergeBase(repository, used.base, [other.base])) !== other.base)
    [used, other] = [other, used];
  return { used, notices: baseNotices(used, other) };
}
