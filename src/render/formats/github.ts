import type { Severity } from "../../core/finding.js";
import type { Finding, Result } from "../../core/result.js";
import { runDetails } from "../describe/details.js";
import { findingTags, findingText, locationOf, standingFindings } from "../describe/findings.js";
import { listProblems } from "../describe/problems.js";
import { decisionText } from "../describe/seats.js";
import { summaryLine } from "../describe/summary.js";
import { escapeCommands } from "../escape.js";
import { lines, singleLine } from "../layout.js";

type AnnotationLevel = "error" | "warning" | "notice";

const LEVELS: Record<Severity, AnnotationLevel> = {
  blocker: "error",
  concern: "warning",
  nit: "notice",
};

function annotation(
  level: AnnotationLevel,
  properties: Record<string, string | number>,
  message: string,
): string {
  const encode = (value: string, special: RegExp): string =>
    escapeCommands(value).replace(special, encodeURIComponent);
  const list = Object.entries(properties).map(
    ([name, value]) => `${name}=${encode(String(value), /[%\n:,]/g)}`,
  );
  return `::${level} ${list.join(",")}::${encode(message, /[%\n]/g)}`;
}

/** An unverified finding gets no location, because the model may have invented it. */
function annotationOf(finding: Finding): string {
  const { verified, severity, source, line } = finding;
  const title = `${verified ? "" : "unverified "}${severity}: ${singleLine(finding.title)}`;
  const message = lines(
    [locationOf(finding), ...findingTags(finding)].join(" · "),
    findingText(finding),
  );
  if (!verified) return annotation(severity === "nit" ? "notice" : "warning", { title }, message);
  return annotation(LEVELS[severity], { file: source, line: Math.max(1, line), title }, message);
}

/** GitHub Actions annotations, worst first, because a step shows only ten of each level. */
export function renderGithub(result: Result): string {
  const { decision, exitCode } = result;
  const details = runDetails(result).map(({ label, items }) => `${label}: ${items.join(", ")}`);
  const blocks = decision?.decision !== "proceed" && exitCode !== 0;
  return lines(
    ...listProblems(result).map(({ title, message, fix }) =>
      annotation("error", { title }, `${message}\nFix: ${fix}`),
    ),
    decision &&
      annotation(blocks ? "error" : "notice", { title: "Head of Board" }, decisionText(decision)),
    ...standingFindings(result).map(annotationOf),
    escapeCommands(
      lines(result.scope?.label, result.answer, ...details, ...result.notices, summaryLine(result)),
    ),
  );
}
