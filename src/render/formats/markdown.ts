import type { Clean } from "../../core/clean.js";
import type { Finding, Result, Seat } from "../../core/result.js";
import { formatNumber } from "../../core/wording.js";
import { worstCase } from "../cost.js";
import { limitList, runDetails } from "../describe/details.js";
import {
  editDiff,
  findingFooter,
  findingName,
  findingTags,
  groupFindings,
  locationOf,
  UNVERIFIED,
} from "../describe/findings.js";
import { listProblems, type ResultProblem } from "../describe/problems.js";
import { type HeadDecision, seatName } from "../describe/seats.js";
import { outcomeOf, summaryLine } from "../describe/summary.js";
import { dedent, joinParts, lines, paragraphs } from "../layout.js";
import { code, fenced, labelled, prose } from "./markdown-escape.js";

const MAX_ITEMS = 20;

/** A message of several lines contains a table, so keep its columns. */
function problemSection({ title, message, fix }: ResultProblem): string {
  return paragraphs(
    `**${prose(title)}**`,
    message.includes("\n") ? fenced(message) : prose(message),
    labelled("Fix", fix),
  );
}

function findingSection(finding: Finding): string {
  return paragraphs(
    `#### ${finding.severity}: ${prose(finding.title)}`,
    [code(locationOf(finding)), ...findingTags(finding).map(prose)].join(" · "),
    finding.edit
      ? fenced(editDiff(finding).join("\n"), "diff")
      : finding.quote.trim() && fenced(dedent(finding.quote)),
    prose(finding.why),
    labelled(...findingFooter(finding)),
  );
}

function seatSection(seat: Seat, result: Result): string {
  const { summary, recommendation, confidence } = seat;
  const role = seatName(seat, result);
  const name = `${prose(role)}${confidence ? ` (${confidence} confidence)` : ""}`;
  return paragraphs(labelled(name, summary), labelled(`${prose(role)} recommends`, recommendation));
}

function decisionSection(head: HeadDecision, findings: Finding[]): string {
  const nameOf = (id: Clean): string =>
    findingName(findings.find((one) => one.id === id) ?? { id, number: null });
  const steps = head.next.map(prose).filter(Boolean);
  return paragraphs(
    `### Head of Board: ${head.decision}`,
    labelled("Choice", head.choice),
    prose(head.rationale),
    lines(
      ...head.rulings.map(
        ({ finding, ruling, reason }) => `- ${ruling} ${code(nameOf(finding))}: ${prose(reason)}`,
      ),
    ),
    labelled("Dissent", head.dissent),
    labelled("Would change its mind", head.wouldChangeMind),
    steps.length > 0 && "**Next:**",
    lines(...steps.map((step, index) => `${index + 1}. ${step}`)),
  );
}

function requestSection(request: Result["requests"][number]): string {
  const input = formatNumber(request.inputTokens);
  const output = formatNumber(request.maxOutputTokens);
  return paragraphs(
    `### Request for ${prose(request.role)}`,
    prose(`About ${input} tokens in and at most ${output} out; ${worstCase(request.maxUsd)}.`),
    fenced(request.text),
  );
}

/** An answer is put in a code block, because Markdown from a model is not trusted. */
export function renderMarkdown(result: Result): string {
  const { standing, unverified, setAside } = groupFindings(result);
  const group = (title: string, findings: Finding[]): string[] =>
    findings.length > 0 ? [`### ${title}`, ...findings.map(findingSection)] : [];
  const seats = result.seats.map((seat) => seatSection(seat, result));
  const answers = result.answers.flatMap(({ model, answer }) =>
    answer === null ? [] : [`### ${prose(model)}`, fenced(answer.trim())],
  );
  const details = runDetails(result).map(({ label, items }) => {
    return `- ${label}: ${limitList(items, MAX_ITEMS).map(code).join(", ")}`;
  });
  return paragraphs(
    `## ${joinParts(" ", "advisor", result.command)}: ${outcomeOf(result)}`,
    ...listProblems(result).map(problemSection),
    labelled("Question", result.question),
    labelled("Scope", result.scope?.label ?? null),
    answers.length === 0 && result.answer && fenced(result.answer.trim()),
    ...answers,
    ...result.requests.map(requestSection),
    ...group("Findings", standing),
    ...group(UNVERIFIED, unverified),
    ...group("Set aside", setAside),
    seats.some(Boolean) && "### What the roles say",
    ...seats,
    result.decision && decisionSection(result.decision, result.findings),
    lines(...details, ...result.notices.map((notice) => `- Notice: ${prose(notice)}`)),
    prose(summaryLine(result)),
  );
}
