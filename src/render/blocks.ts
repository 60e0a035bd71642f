import type { ChalkInstance } from "chalk";
import type { Sanitized } from "../core/clean.js";
import type { Problem } from "../core/fault.js";
import { limitList, type RunDetail } from "./describe/details.js";
import type { ResultProblem } from "./describe/problems.js";
import { escapeCommands, printable } from "./escape.js";
import { lines, type Terminal, wrap } from "./layout.js";

const MAX_ITEMS = 10;
/** In a window narrower than this, a label goes above its items. */
const SIDE_BY_SIDE_WIDTH = 60;

/** The colour of a verdict, a severity, a status or a decision. */
export function colourOf(word: string, style: ChalkInstance): ChalkInstance {
  if (["ok", "answered", "proceed"].includes(word)) return style.green;
  if (["nit", "dry run"].includes(word)) return style.cyan;
  return ["concern", "revise", "inconclusive", "need-evidence"].includes(word)
    ? style.yellow
    : style.red;
}

/** `Fix: ...`, indented under a heading. Empty if there is no text. */
export function labelled(label: string, text: string, { style, width }: Terminal): string {
  return text.trim() && wrap(`${style.bold(`${label}:`)} ${text.trim()}`, width, "  ");
}

export function problemBlock({ title, message, fix }: ResultProblem, terminal: Terminal): string {
  const { style, width } = terminal;
  return lines(
    wrap(style.red.bold(title), width, style.red("✗ ")),
    wrap(message, width, "  "),
    labelled("Fix", fix, terminal),
  );
}

export function detailsBlock(details: RunDetail[], { style, width }: Terminal): string {
  const size = Math.max(...details.map(({ label }) => label.length)) + 2;
  const write = ({ label, items }: RunDetail): string => {
    const list = limitList(items, MAX_ITEMS).join("\n");
    if (width < SIDE_BY_SIDE_WIDTH) return lines(style.dim(label), wrap(list, width, "  "));
    return wrap(list, width, style.dim(label.padEnd(size)));
  };
  return lines(...details.map(write));
}

export function noticesBlock(notices: string[], { style, width }: Terminal): string {
  return lines(...notices.map((notice) => wrap(notice, width, style.yellow("! "))));
}

/** A heading over text that is printed as it is. */
export function divider(title: string, { style, width }: Terminal): string {
  return wrap(style.dim(`── ${title} ──`), width);
}

export function renderProblem(problem: Sanitized<Problem>, terminal: Terminal): string {
  const title = `Error: ${problem.code}`;
  return escapeCommands(problemBlock({ ...printable(problem), title }, terminal));
}
