import type { AddedSecret, Source } from "../core/evidence.js";
import type { LocalFinding } from "../core/finding.js";
import { addedSecrets } from "./secret.js";
import { weakenedByDiff } from "./weakened-test.js";

/** The local checks that need no transcript. Give messages only if the change is all commits. */
export function checkChange(
  sources: Source[],
  secrets: AddedSecret[],
  commitMessages: string[] = [],
): LocalFinding[] {
  return [...addedSecrets(secrets, sources), ...weakenedByDiff(sources, commitMessages)];
}
