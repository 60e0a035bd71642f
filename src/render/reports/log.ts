import type { Result } from "../../core/result.js";
import { dayOf, timeOf } from "../../core/wording.js";
import { colourOf } from "../blocks.js";
import { dollars } from "../cost.js";
import { standingFindings } from "../describe/findings.js";
import { outcomeOf } from "../describe/summary.js";
import { printable } from "../escape.js";
import { cutTo, joinParts, singleLine, type Terminal, widthOf } from "../layout.js";
import { table } from "../table.js";

const TITLES = ["id", "when", "branch", "result", "findings", "cost", "what"];
/** Below this width, ids, times and branches are shortened. Any command takes an id's start. */
const ROOMY_WIDTH = 110;
const MAX_SUBJECT_WIDTH = 80;

function costOf({ calls }: Result): string {
  if (calls.some(({ usd }) => usd === null)) return "unknown";
  return calls.length > 0 ? dollars(calls.reduce((sum, { usd }) => sum + (usd ?? 0), 0)) : "";
}

function subjectOf({ command, error, seats, question, scope }: Result, roomy: boolean): string {
  const roles = new Set(command === "review" && roomy ? seats.map(({ role }) => role) : []);
  const subject = question || scope?.label.replace(/^(work in hand):.*/, "$1");
  const about = joinParts(" · ", error?.code, [...roles].join(", "), subject);
  return singleLine(joinParts(" ", command, about));
}

function logRow(result: Result, { style, width }: Terminal): string[] {
  const roomy = width >= ROOMY_WIDTH;
  const at = new Date(result.at);
  const isToday = dayOf(at) === dayOf(new Date());
  const day = at.getFullYear() === new Date().getFullYear() ? dayOf(at).slice(5) : dayOf(at);
  const outcome = outcomeOf(result);
  const findings = standingFindings(result).length;
  return [
    result.id?.slice(0, roomy ? undefined : 7) ?? "",
    style.dim(roomy ? `${dayOf(at)} ${timeOf(at)}` : isToday ? timeOf(at) : day),
    cutTo(singleLine(result.branch ?? ""), width === Infinity ? width : roomy ? 20 : 12),
    colourOf(outcome, style)(outcome),
    findings > 0 || result.verdict === "ok" ? `${findings}` : "",
    costOf(result),
    subjectOf(result, roomy),
  ];
}

/** One line for each record. The last column is cut to the room that the others leave. */
export function renderLog(results: Result[], terminal: Terminal): string {
  if (results.length === 0) return "No records.";
  const titles = TITLES.map((title) => terminal.style.dim(title));
  const rows = [titles, ...results.map((result) => logRow(printable(result), terminal))];
  const used = TITLES.slice(0, -1).reduce(
    (sum, _, index) =>
      sum + 2 + rows.reduce((max, row) => Math.max(max, widthOf(row[index] ?? "")), 0),
    0,
  );
  const room = Math.min(MAX_SUBJECT_WIDTH, Math.max(TITLES.length, terminal.width - used));
  const cut = rows.map((row) => [...row.slice(0, -1), cutTo(row.at(-1) ?? "", room)]);
  return table(cut, terminal);
}
