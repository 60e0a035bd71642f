import type { Result, Seat } from "../../core/result.js";
import { formatCount, formatNumber } from "../../core/wording.js";
import { isFiller } from "../../findings/filler.js";
import { renderAnswers } from "../answer/panel.js";
import {
  colourOf,
  detailsBlock,
  divider,
  labelled,
  noticesBlock,
  problemBlock,
} from "../blocks.js";
import { closingLines, nextCommand } from "../closing.js";
import { worstCase } from "../cost.js";
import { limitList, type RunDetail, runDetails } from "../describe/details.js";
import { standingFindings } from "../describe/findings.js";
import { listProblems } from "../describe/problems.js";
import { type HeadDecision, seatName } from "../describe/seats.js";
import { describeNews, findingLines, findingsBlock } from "../findings.js";
import { cutTo, lines, paragraphs, singleLine, type Terminal, wrap, wrapItems } from "../layout.js";
import { table } from "../table.js";

export interface RenderOptions {
  terminal: Terminal;
  /** True if the answer is already printed. */
  streamed?: boolean;
  /** `brief` is for a hook that passes. `full` also has the findings that were seen before. */
  length?: "brief" | "full";
  /** The command to suggest, in place of the usual one. */
  next?: string;
}

/** Limits for the short form of a result that passes. */
const MAX_REMARK_WIDTH = 160;
const MAX_ITEMS = 3;
/** These are part of nearly every review, so they are short, except in `show`. */
const ROUTINE = ["Context", "Unchanged", "Looked up", "Reused"];

function seatBlock(seat: Seat, result: Result, terminal: Terminal): string {
  const { summary, recommendation, confidence } = seat;
  if (!summary?.trim() && !recommendation?.trim()) return "";
  const { style, width } = terminal;
  const suffix = confidence ? style.dim(` · ${confidence} confidence`) : "";
  return lines(
    wrap(style.bold(seatName(seat, result)) + suffix, width),
    wrap(summary?.trim() ?? "", width, "  "),
    labelled("Recommends", recommendation ?? "", terminal),
  );
}

function decisionBlock(head: HeadDecision, { findings }: Result, terminal: Terminal): string {
  const { style, width } = terminal;
  const upheld = head.rulings.filter(({ ruling }) => ruling === "upheld");
  const nameOf = (id: string): string =>
    `${findings.find((one) => one.id === id)?.number ?? singleLine(id)}`;
  const steps = head.next.filter((step) => step.trim());
  const decision = head.choice
    ? style.green.bold(`chose ${singleLine(head.choice)}`)
    : colourOf(head.decision, style).bold(head.decision);
  return lines(
    wrap(`${style.bold("Head of Board:")} ${decision}`, width, "", "  "),
    wrap(head.rationale.trim(), width, "  "),
    ...upheld.map(({ finding, reason }) => labelled(`Upheld ${nameOf(finding)}`, reason, terminal)),
    labelled("Dissent", head.dissent, terminal),
    labelled("Would change its mind", head.wouldChangeMind, terminal),
    steps.length > 0 && `  ${style.bold("Next:")}`,
    ...steps.map((step, index) => wrap(step.trim(), width, `  ${index + 1}. `)),
  );
}

const inOneItem = ({ label, items }: RunDetail): RunDetail => ({
  label,
  items: [limitList(items, MAX_ITEMS).join(", ")],
});

const asFact = (detail: RunDetail): string =>
  `${detail.label.toLowerCase()}: ${inOneItem(detail).items}`;

/** Fixed findings have a block of their own. */
const detailsOf = (result: Result): RunDetail[] => runDetails({ ...result, fixed: [] });

/** A result with nothing to report, or null if it needs more, such as for a long answer. */
function cleanResult(result: Result, terminal: Terminal): string | null {
  const { verdict, decision, findings, fixed, seats, question, scope } = result;
  const hasNews = fixed.length > 0 || findings.some(({ state }) => state !== "dismissed");
  if (verdict !== "ok" || decision || hasNews) return null;
  const remarks = seats.flatMap((seat) => {
    const remark = singleLine(`${seat.summary ?? ""} ${seat.recommendation ?? ""}`);
    return isFiller(remark) ? [] : `${seatName(seat, result)}: ${remark}`;
  });
  if (question.trim() && remarks.some((remark) => remark.length > MAX_REMARK_WIDTH)) return null;
  const facts = [
    singleLine(scope?.label ?? ""),
    ...remarks.map((remark) => cutTo(remark, MAX_REMARK_WIDTH)),
    ...detailsOf(result).map(asFact),
  ];
  return closingLines(result, facts, nextCommand(result, false), terminal);
}

/** A commit or a push that goes through: a line for each of the worst findings, and the verdict. */
function passedHook(result: Result, terminal: Terminal): string {
  const { id, scope, fixed } = result;
  const facts = [
    singleLine(scope?.label ?? ""),
    fixed.length > 0 ? `${fixed.length} fixed` : "",
    ...detailsOf(result)
      .filter(({ label }) => !ROUTINE.includes(label))
      .map(asFact),
  ];
  return lines(
    noticesBlock(result.notices, terminal),
    findingLines(standingFindings(result), MAX_ITEMS, terminal),
    closingLines(result, facts, id ? `advisor show ${id}` : "", terminal),
  );
}

export async function renderText(result: Result, options: RenderOptions): Promise<string> {
  const { terminal, streamed, length, next } = options;
  const { style, width } = terminal;
  if (result.status === "previewed") return renderPreview(result, terminal);
  if (length === "brief") return passedHook(result, terminal);
  const full = length === "full";
  const notices = noticesBlock(result.notices, terminal);
  const clean = !full && cleanResult(result, terminal);
  if (clean) return lines(notices, clean);

  const { answer, decision } = result;
  const scope = singleLine(result.scope?.label ?? "");
  const details = detailsOf(result).map((detail) =>
    !full && ROUTINE.includes(detail.label) ? inOneItem(detail) : detail,
  );
  const opening = [style.bold(describeNews(result)), style.dim(scope)];
  const facts = answer === null ? [] : [scope];
  return paragraphs(
    // An answer must be the first thing that a pipe reads.
    answer === null && wrapItems(opening, width, style.dim(" · ")),
    !streamed && (await renderAnswers(result, terminal)),
    ...listProblems(result).map((problem) => problemBlock(problem, terminal)),
    findingsBlock(result, terminal, full),
    ...result.seats.map((seat) => seatBlock(seat, result, terminal)),
    decision && decisionBlock(decision, result, terminal),
    lines(detailsBlock(details, terminal), notices),
    (result.command !== null || result.id !== null) &&
      closingLines(result, facts, next ?? nextCommand(result, full), terminal),
  );
}

type PreviewRequest = Result["requests"][number];

function nameOf({ role, model }: PreviewRequest): string {
  return singleLine(`${role} (${model ?? "no model is set"})`);
}

function costBlock(request: PreviewRequest, terminal: Terminal): string {
  const { inputTokens, maxOutputTokens, reasoningTokens, tokens, maxUsd } = request;
  const reasoning =
    reasoningTokens > 0 ? `, of which ${formatNumber(reasoningTokens)} are for reasoning` : "";
  const rows = [
    ...tokens.map((entry) => [formatNumber(entry.tokens), entry.source]),
    [formatNumber(inputTokens), terminal.style.bold("tokens in, estimated")],
    [formatNumber(maxOutputTokens), `${terminal.style.bold("tokens out at most")}${reasoning}`],
  ];
  return lines(
    wrap(`${terminal.style.bold(nameOf(request))}: ${worstCase(maxUsd)}`, terminal.width),
    table(rows, terminal),
  );
}

/** A dry run. The long text comes first, so that the costs and next step stay on screen. */
function renderPreview(result: Result, terminal: Terminal): string {
  const { style, width } = terminal;
  const { requests, scope } = result;
  const closing = [
    style.cyan.bold("dry run"),
    "nothing was sent",
    formatCount(requests.length, "request"),
    result.maxUsd === null ? worstCase(null) : `the whole run costs ${worstCase(result.maxUsd)}`,
  ];
  return paragraphs(
    ...listProblems(result).map((problem) => problemBlock(problem, terminal)),
    ...requests.map((request) =>
      lines(divider(`request for ${nameOf(request)}`, terminal), request.text),
    ),
    requests.length > 0 && divider("end of the text", terminal),
    scope?.label && wrap(style.dim(singleLine(scope.label)), width),
    findingsBlock(result, terminal, true),
    ...requests.map((request) => costBlock(request, terminal)),
    detailsBlock(runDetails(result), terminal),
    wrapItems(closing, width, style.dim(" · ")),
    noticesBlock(result.notices, terminal),
  );
}
