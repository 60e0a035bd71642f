import type { FindingList, Patch } from "../../core/api.js";
import type { Finding } from "../../core/result.js";
import { formatCount } from "../../core/wording.js";
import { colourOf, labelled, noticesBlock } from "../blocks.js";
import { findingName, locationOf, raisedBy } from "../describe/findings.js";
import { escapeCommands } from "../escape.js";
import { findingBlock } from "../findings.js";
import { lines, paragraphs, singleLine, type Terminal, wrap, wrapItems } from "../layout.js";

function listEntry(finding: Finding, digits: number, { style, width }: Terminal): string {
  const { number, severity, title, edit } = finding;
  const label = `${String(number ?? "").padStart(digits)}  `;
  const tags = [finding.id, raisedBy(finding), edit ? "has an edit" : ""].filter(Boolean);
  return lines(
    wrap(`${colourOf(severity, style).bold(severity)}  ${singleLine(title)}`, width, label),
    wrapItems(
      [style.cyan(locationOf(finding)), ...tags.map((tag) => style.dim(tag))],
      width,
      style.dim(" · "),
      " ".repeat(label.length),
    ),
  );
}

export function renderFindingList(list: FindingList, terminal: Terminal): string {
  const { scope, findings, dismissed, notices } = list;
  const { style, width } = terminal;
  const digits = Math.max(...findings.map(({ number }) => String(number).length));
  const first = findings[0]?.number;
  const closing = [
    findings.length > 0 ? formatCount(findings.length, "finding") : "no finding stands",
    dismissed > 0 ? `${dismissed} dismissed` : "",
    first ? `advisor show ${first}` : "to review the work, run advisor review",
    findings.some(({ edit }) => edit) ? "advisor patch | git apply" : "",
  ];
  return escapeCommands(
    paragraphs(
      wrap(style.dim(singleLine(scope)), width),
      lines(...findings.map((finding) => listEntry(finding, digits, terminal))),
      noticesBlock(notices, terminal),
      wrapItems(closing, width, style.dim(" · ")),
    ),
  );
}

/** One finding in full, with the record that last had it. */
export function renderFinding(finding: Finding, record: string | null, terminal: Terminal): string {
  const { style, width } = terminal;
  return escapeCommands(
    paragraphs(
      lines(
        findingBlock(finding, terminal),
        labelled("Dismissed", finding.dismissal ?? "", terminal),
      ),
      record && wrap(style.dim(`Its review: advisor show ${record}`), width),
    ),
  );
}

/** What to tell the user beside a patch. Each line ends with a line break. */
export function renderPatchNotes({ diff, leftOut, notices }: Patch): string {
  const notes = [
    ...leftOut.map(
      ({ finding, reason }) =>
        `Left out ${findingName(finding)}, "${singleLine(finding.title)}": ${reason}.`,
    ),
    ...notices,
    ...(diff ? [] : ['There is no edit to print. "advisor findings" lists what stands.']),
  ];
  return escapeCommands(notes.map((note) => `${note}\n`).join(""));
}
