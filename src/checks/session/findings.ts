import { type LocalFinding, rank } from "../../core/finding.js";
import { copyString } from "../../core/remember.js";

export type TranscriptFinding = Omit<LocalFinding, "source">;

/** Each severity has its own limit, so that many concerns cannot hide a blocker. */
const MAX_PER_SEVERITY = 20;

/** Of two findings with the same quote and digest, keeps the more severe one. */
export function addFinding(findings: TranscriptFinding[], finding: TranscriptFinding): void {
  const { severity, title, quote, why, digest } = finding;
  if (findings.filter((other) => other.severity === severity).length >= MAX_PER_SEVERITY) return;
  const copy = {
    ...finding,
    title: copyString(title),
    quote: copyString(quote),
    why: copyString(why),
  };
  const at = findings.findIndex((other) => other.quote === quote && other.digest === digest);
  const earlier = findings[at];
  if (!earlier) findings.push(copy);
  else if (rank(severity) > rank(earlier.severity)) findings[at] = copy;
}

/**
 * Replaces an earlier finding with the same `field`, unless that one is more severe. The line is
 * part of the id, so a repeated action is reported again, even if the first was dismissed.
 */
export function replaceFinding(
  findings: TranscriptFinding[],
  field: "quote" | "why",
  finding: TranscriptFinding,
): void {
  const at = findings.findIndex(
    (other) => other[field] === finding[field] && rank(other.severity) <= rank(finding.severity),
  );
  if (at >= 0) findings.splice(at, 1);
  addFinding(findings, { ...finding, digest: String(finding.line) });
}
