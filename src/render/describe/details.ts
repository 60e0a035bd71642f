/** The lists under a result: what was sent, left out, redacted, looked up or reused. */
import type { Result } from "../../core/result.js";
import { formatCount } from "../../core/wording.js";
import { singleLine } from "../layout.js";
import { findingName, locationOf } from "./findings.js";

/** Facts about the run, under one label. */
export interface RunDetail {
  label: string;
  items: string[];
}

function followedName({ record, finding, number }: NonNullable<Result["follows"]>): string {
  if (!finding) return `record ${record}`;
  return number ? findingName({ id: finding, number }) : `finding ${finding}`;
}

export function runDetails({
  coverage,
  redactions,
  calls,
  seats,
  context,
  fixed,
  follows,
}: Result): RunDetail[] {
  const covered = (state: string): string[] =>
    coverage
      .filter((entry) => entry.state === state && (state !== "whole" || entry.reason))
      .map(({ source, reason }) =>
        reason && state !== "unchanged" ? `${source} (${reason})` : source,
      );
  const fallbacks = calls.filter((call) => call.fallback);
  const cause = (role: string): string => {
    const first = calls.find((call) => call.role === role && !call.fallback && call.error);
    return first ? ` after ${first.model} gave ${first.error?.code}` : "";
  };
  const details: Record<string, string[]> = {
    Follows: follows ? [followedName(follows)] : [],
    Fixed: fixed.map((one) => `${findingName(one)}: ${one.title} (${one.how})`),
    Omitted: covered("omitted"),
    Partial: covered("partial"),
    Summarized: covered("summarized"),
    Unchanged: covered("unchanged"),
    "Sent whole": covered("whole"),
    Context: context.map(({ source, lines }) => `${source} (${formatCount(lines, "line")})`),
    Redacted: redactions.map((redaction) => `${redaction.rule} at ${locationOf(redaction)}`),
    "Looked up": calls.flatMap((call) => call.lookups),
    Fallback: fallbacks.map(({ role, model }) => `${role} used ${model}${cause(role)}`),
    Reused: seats
      .filter((seat) => seat.status === "reused")
      .map((seat) => `${seat.role}'s answer in ${seat.reusedFrom}`),
  };
  return Object.entries(details)
    .filter(([, items]) => items.length > 0)
    .map(([label, items]) => ({ label, items: [...new Set(items.map(singleLine))] }));
}

export function limitList(items: string[], max: number): string[] {
  return items.length <= max + 1
    ? items
    : [...items.slice(0, max), `and ${items.length - max} more`];
}
