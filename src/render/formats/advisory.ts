import type { Severity } from "../../core/finding.js";
import type { Finding, Result } from "../../core/result.js";
import { findingText, locationOf, raisedBy, standingFindings } from "../describe/findings.js";
import { listProblems } from "../describe/problems.js";
import { decisionText } from "../describe/seats.js";
import { summaryLine } from "../describe/summary.js";
import { escapeCommands, printable } from "../escape.js";
import { lines, singleLine } from "../layout.js";

function escaped(text: string): string {
  return escapeCommands(
    printable(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
  );
}

function advisory(note: string, advisor: string, severity?: Severity): string {
  const name = advisor && ` advisor="${escaped(singleLine(advisor)).replaceAll('"', "&quot;")}"`;
  const level = severity ? ` severity="${severity}"` : "";
  const tag = `<advisory${name}${level} guidance="weigh, don't blindly obey">`;
  return `${tag}\n${escaped(note)}\n</advisory>`;
}

/** Findings as notes for a coding agent, in the tag that Oh My Pi's advisors use. */
export function renderAdvisories(findings: Finding[], withModels = false): string {
  const write = (finding: Finding): string => {
    const note = lines(
      `${singleLine(finding.title)} (${locationOf(finding)}, ${finding.number ? `finding ${finding.number}, ` : ""}id ${finding.id})`,
      findingText(finding),
      withModels && finding.models.length > 0 && `Raised by ${finding.models.join(", ")}`,
    );
    return advisory(note, raisedBy(finding), finding.severity);
  };
  return findings.map(write).join("\n");
}

export function renderAdvisoryReport(result: Result): string {
  return lines(
    ...listProblems(result).map(({ title, message, fix }) =>
      advisory(
        lines(`This is not a complete review. ${title}`, message, `Fix: ${fix}`),
        "advisor",
        "concern",
      ),
    ),
    result.answer && advisory(result.answer.trim(), "advisor"),
    renderAdvisories(standingFindings(result), true),
    result.decision && advisory(decisionText(result.decision), "head"),
    escaped(lines(...result.notices, summaryLine(result))),
  );
}
