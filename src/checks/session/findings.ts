import type { LocalFinding } from "../../core/finding.js";
import { rank } from "../../core/severity.js";
import { own } from "./recent.js";

const MOST_OF_A_SEVERITY = 20;

/** Adds a finding unless its quote is there already. The bound is for each severity, so no blocker is crowded out. */
export function keep(findings: LocalFinding[], finding: LocalFinding): void {
  const peers = findings.filter((other) => other.severity === finding.severity);
  if (peers.length >= MOST_OF_A_SEVERITY) return;
  const kept = { ...finding, title: own(finding.title), quote: own(finding.quote), why: own(finding.why) };
  const at = findings.findIndex((other) => other.quote === finding.quote && other.digest === finding.digest);
  const earlier = findings[at];
  if (!earlier) findings.push(kept);
  else if (rank(finding.severity) > rank(earlier.severity)) findings[at] = kept;
}
