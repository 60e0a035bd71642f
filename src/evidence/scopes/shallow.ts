import { Fault } from "../../core/fault.js";
import type { Repository } from "../../git/repository.js";
import { shallowBoundary } from "../../git/revisions.js";

export const isShallow = (repository: Repository): boolean =>
  shallowBoundary(repository).length > 0;

export function tooShallow(cause: string): Fault {
  return new Fault(
    "missing_evidence",
    `This is a shallow clone, and ${cause}.`,
    "Run `git fetch --unshallow`; in GitHub Actions, give actions/checkout " +
      "`fetch-depth: 0`. --diff needs no history.",
  );
}
