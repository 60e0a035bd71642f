/** The end of a result on a terminal: what the run used, the outcome, and the next command. */
import type { Result } from "../core/result.js";
import { colourOf } from "./blocks.js";
import { standingFindings } from "./describe/findings.js";
import { listProblems } from "./describe/problems.js";
import { callSummary, findingCounts, outcomeOf } from "./describe/summary.js";
import { cutTo, lines, singleLine, type Terminal, widthOf, wrapItems } from "./layout.js";

const SET_UP_ERRORS = ["no_model", "auth_failed", "model_unavailable", "bad_config"];
/** `advisor patch` edits the working tree, so it suits only these scopes. */
const WORKING_TREE = ["work", "diff", "staged"];
const MAX_CHOICE_WIDTH = 30;

function nextAfterError({ error, id }: Result): string {
  if (SET_UP_ERRORS.includes(error?.code ?? "")) return "advisor doctor";
  if (error?.code === "budget_exhausted") return "advisor status";
  return id && error?.code.endsWith("_response") ? `advisor show ${id} --sent` : "";
}

/** Only our own words and numbers go into it, because people paste it into a shell. */
export function nextCommand(result: Result, full: boolean): string {
  const { id, command, decision, scope } = result;
  const findings = standingFindings(result);
  const [worst] = findings;
  if (result.error && result.exitCode !== 1) return nextAfterError(result);

  const isWorthAsking = result.exitCode === 0 ? decision?.choice : decision && !worst;
  if (command === "ask" || isWorthAsking)
    return `advisor ask ${full ? `--about ${id}` : "-c"} "QUESTION"`;
  if (!worst) {
    if (listProblems(result).length > 0) return "";
    if (command === "check") return "advisor review";
    return id && !full ? `advisor show ${id}` : "";
  }
  const name = worst.number ?? worst.id;
  if (worst.edit && WORKING_TREE.includes(scope?.kind ?? ""))
    return `advisor patch ${name} | git apply`;
  if (worst.state === "open" && !full) return `advisor show ${name}`;
  return `fix it, or advisor dismiss ${name} --why TEXT`;
}

function outcomeText(result: Result, { style }: Terminal): string {
  const { decision, exitCode, verdict } = result;
  const paint = (word: string): string => colourOf(word, style).bold(word);
  const outcome = outcomeOf(result);
  const sign = colourOf(outcome, style)(exitCode === 0 ? "✓" : "✗");
  if (!decision) return `${sign} ${paint(outcome)}`;
  const head = decision.choice
    ? `Head chose ${style.bold(cutTo(singleLine(decision.choice), MAX_CHOICE_WIDTH))}`
    : `Head: ${paint(decision.decision)}`;
  // The Head may say proceed while a blocker or a failed seat prevents the pass.
  const differs = exitCode !== 0 && (decision.decision === "proceed" || decision.choice);
  return `${sign} ${head}${differs ? `, but ${paint(verdict ?? outcome)}` : ""}`;
}

/** All on one line where that fits. Otherwise the facts go above the outcome and the command. */
export function closingLines(
  result: Result,
  facts: string[],
  next: string,
  terminal: Terminal,
): string {
  const { style, width } = terminal;
  const separator = style.dim(" · ");
  const join = (parts: string[]): string => parts.filter(Boolean).join(separator);
  const outcome = outcomeText(result, terminal);
  const counts = findingCounts(result);
  const command = next && `next: ${style.bold(next)}`;
  const summary = callSummary(next.includes(`${result.id}`) ? { ...result, id: null } : result);
  const dimmed = [...facts, ...summary].filter(Boolean).map((fact) => style.dim(fact));

  const single = join([outcome, counts, ...dimmed, command]);
  if (widthOf(single) <= width) return single;
  const hasRoom = widthOf(join([outcome, counts, command])) <= width;
  return lines(
    wrapItems(hasRoom ? dimmed : [counts, ...dimmed], width, separator),
    wrapItems([outcome, hasRoom ? counts : "", command], width, separator),
  );
}
