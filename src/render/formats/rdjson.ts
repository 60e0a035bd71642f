/** reviewdog's diagnostic format. reviewdog posts each message as Markdown. */
import type { Severity } from "../../core/finding.js";
import type { Finding, Result } from "../../core/result.js";
import {
  editOf,
  findingTags,
  locationOf,
  ruleIdOf,
  standingFindings,
  UNVERIFIED,
} from "../describe/findings.js";
import { listProblems } from "../describe/problems.js";
import { decisionText } from "../describe/seats.js";
import { paragraphs } from "../layout.js";
import { code, labelled, prose } from "./markdown-escape.js";

const LEVELS: Record<Severity, string> = { blocker: "ERROR", concern: "WARNING", nit: "INFO" };

/** Each paragraph starts with our own text, because GitLab runs a line that starts with a slash. */
function messageOf(finding: Finding): string {
  return paragraphs(
    labelled(finding.severity, finding.title),
    !finding.verified && `${UNVERIFIED}: ${code(locationOf(finding))}`,
    labelled("Why", finding.why),
    labelled("Fix", finding.fix),
    findingTags(finding).map(prose).join(" · "),
  );
}

/** An unverified finding gets no location, because the model may have invented it. */
function diagnosticOf(finding: Finding): object {
  const common = { message: messageOf(finding), code: { value: ruleIdOf(finding) } };
  if (!finding.verified)
    return { ...common, severity: finding.severity === "nit" ? "INFO" : "WARNING" };
  const edit = editOf(finding);
  const line = Math.max(1, finding.line);
  // With no columns, a range means whole lines. A suggestion needs the same range as its comment.
  const range = { start: { line }, end: { line: edit?.lastLine ?? line } };
  return {
    ...common,
    severity: LEVELS[finding.severity],
    location: { path: finding.source, range },
    suggestions: edit ? [{ range, text: edit.after }] : undefined,
  };
}

export function rdjsonOf(result: Result): object {
  const { decision, exitCode } = result;
  const problems = listProblems(result).map(({ title, message, fix }) => ({
    message: paragraphs(labelled(prose(title), message), labelled("Fix", fix)),
    severity: "ERROR",
  }));
  const remarks = (decision ? [decision] : []).map((head) => ({
    message: prose(decisionText(head)),
    severity: head.decision !== "proceed" && exitCode !== 0 ? "ERROR" : "INFO",
  }));
  return {
    source: { name: "advisor" },
    diagnostics: [...problems, ...remarks, ...standingFindings(result).map(diagnosticOf)],
  };
}
