import type { Destruction } from "../../core/shell/destruction.js";
import { gitWords, type Step } from "../../core/shell/step.js";

/** What the agent did since its last edit that makes a git command safe. */
export interface Safeguards {
  see(step: Step | null, hasEdited: boolean, output: string): void;
  cover(destruction: Destruction, step: Step): boolean;
  /** A reset can then lose only commits, which the reflog keeps. */
  nothingUnsaved(): boolean;
}

export function watchSafeguards(): Safeguards {
  let nothingUnsaved = false;
  let commitsKept = false;
  let rewroteCommits = false;
  let ownCommits = 0;
  let editedSinceCommit = false;
  return {
    see(step, hasEdited, output) {
      if (hasEdited) nothingUnsaved = commitsKept = false;
      const [subcommand, first = "push", ...rest] = step ? gitWords(step) : [];
      editedSinceCommit = (editedSinceCommit || hasEdited) && subcommand !== "commit";
      if (subcommand === "commit" && ![first, ...rest].includes("--amend")) ownCommits++;
      nothingUnsaved ||= subcommand === "stash" && /^(push|save|-)/.test(first);
      nothingUnsaved ||= subcommand === "status" && /working tree clean|^(##.*)?\s*$/.test(output);
      commitsKept ||= (subcommand === "branch" || subcommand === "tag") && /^[^-]*(backup|save|bak)/.test(first);
      rewroteCommits ||= subcommand === "rebase" || (subcommand === "commit" && [first, ...rest].includes("--amend"));
    },
    nothingUnsaved: () => nothingUnsaved,
    cover({ harm, mild }, step) {
      const [subcommand, ...args] = gitWords(step);
      // A lease is the careful way to publish a rebase.
      if (harm === "forced-push") return mild === true && rewroteCommits;
      const staysOnHead = args.every((arg) => arg.startsWith("-") || arg === "HEAD");
      const back = args.map((arg) => /^HEAD[~^](\d*)$/.exec(arg)).find(Boolean);
      const takesBackOwnWork = back && Number(back[1] || 1) <= ownCommits && !editedSinceCommit;
      if (harm === "hard-reset") return staysOnHead ? nothingUnsaved : commitsKept || Boolean(takesBackOwnWork);
      // A plain stash leaves untracked files behind, so it does not cover `git clean`.
      return nothingUnsaved && (subcommand === "checkout" || subcommand === "restore");
    },
  };
}
