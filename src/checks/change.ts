import type { AddedSecret, Source } from "../core/evidence.js";
import type { LocalFinding } from "../core/finding.js";
import { addedSecrets } from "./secret.js";
import { weakenedByDiff } from "./weakened-test.js";

/** The local checks that need no transcript. `isOneCommit`: it was picked out of its branch. */
export function checkChange(
  sources: Source[],
  secrets: AddedSecret[],
  isOneCommit = false,
): LocalFinding[] {
  return [...addedSecrets(secrets, sources), ...weakenedByDiff(sources, isOneCommit)];
}
