import type { Severity } from "../../core/finding.js";
import type { Finding, Result } from "../../core/result.js";
import { VERSION } from "../../package.js";
import {
  editOf,
  findingName,
  findingText,
  ruleIdOf,
  standingFindings,
} from "../describe/findings.js";
import { listProblems } from "../describe/problems.js";
import { decisionText } from "../describe/seats.js";
import { outcomeOf } from "../describe/summary.js";
import { breakLinks } from "../escape.js";
import { lines, singleLine } from "../layout.js";

const LEVELS: Record<Severity, string> = { blocker: "error", concern: "warning", nit: "note" };

/** In a SARIF message, single braces make a placeholder and brackets can make a link. */
function message(text: string): { text: string } {
  return { text: breakLinks(text).replace(/[{}]/g, "$&$&") };
}

/** Always a relative reference, whatever a model gave as the source. */
function uriOf(source: string): string {
  const segments = Buffer.from(source).toString().split("/").filter(Boolean);
  return segments.map(encodeURIComponent).join("/") || "unknown";
}

function sarifRule(id: string): object {
  const [kind, name] = id.split("/");
  const description = message(
    kind === "check" ? `advisor's ${name} check` : `A finding of advisor's ${name} role`,
  );
  const help = message("Fix it, or dismiss a false one with `advisor dismiss ID --why TEXT`.");
  return { id, shortDescription: description, fullDescription: description, help };
}

/** A region with no columns is whole lines, without the last line's end. */
function sarifFixes(finding: Finding): object[] | undefined {
  const edit = editOf(finding);
  if (!edit) return undefined;
  const replacement = {
    deletedRegion: { startLine: finding.line, endLine: edit.lastLine },
    insertedContent: { text: edit.after },
  };
  const change = { artifactLocation: { uri: uriOf(finding.source) }, replacements: [replacement] };
  return [{ description: message(finding.fix || finding.title), artifactChanges: [change] }];
}

function sarifResult(finding: Finding): object {
  const { id, severity, verified, roles, models } = finding;
  const region = { startLine: Math.max(1, Math.trunc(finding.line)) };
  return {
    ruleId: ruleIdOf(finding),
    level: verified ? LEVELS[severity] : "note",
    message: message(
      lines(`${singleLine(finding.title)} · ${findingName(finding)}`, findingText(finding)),
    ),
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(finding.source) }, region } }],
    // GitHub computes `primaryLocationLineHash` itself, and warns about any other value.
    partialFingerprints: { "advisorFinding/v1": id },
    fixes: sarifFixes(finding),
    properties: { number: finding.number, severity, verified, roles, models },
  };
}

/** Only standing findings are included: code scanning alerts even on a suppressed one. */
export function sarifOf(result: Result): object {
  const findings = standingFindings(result);
  const problems = listProblems(result);
  const remarks = [...(result.decision ? [decisionText(result.decision)] : []), ...result.notices];
  const invocation = {
    executionSuccessful: problems.length === 0 && result.status === "answered",
    exitCode: result.exitCode,
    toolExecutionNotifications: [
      ...problems.map((it) => ({
        level: "error",
        message: message(lines(it.title, it.message, `Fix: ${it.fix}`)),
      })),
      ...remarks.map((remark) => ({ level: "note", message: message(remark) })),
    ],
  };
  const run = {
    tool: {
      driver: {
        name: "advisor",
        version: VERSION,
        rules: [...new Set(findings.map(ruleIdOf))].map(sarifRule),
      },
    },
    invocations: [invocation],
    results: findings.map(sarifResult),
    properties: { verdict: outcomeOf(result), ledgerId: result.id },
  };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [run],
  };
}
