/** The roles' names in a result, and the Head's decision as plain text. */
import type { Result, Seat } from "../../core/result.js";
import { lines, singleLine } from "../layout.js";

export type HeadDecision = NonNullable<Result["decision"]>;

/** A role has a seat for each of several models. */
export function isPanel({ seats }: Result): boolean {
  return new Set(seats.map(({ role }) => role)).size < seats.length;
}

export function seatName({ role, model }: Seat, result: Result): string {
  return singleLine(isPanel(result) ? `${role} (${model})` : role);
}

export function decisionText(head: HeadDecision): string {
  const { decision, choice, rationale, dissent, wouldChangeMind, next } = head;
  const steps = next.filter((step) => step.trim()).map((step) => `Next: ${step}`);
  return lines(
    `Head of Board: ${decision}`,
    choice && `Choice: ${choice}`,
    rationale,
    dissent.trim() && `Dissent: ${dissent}`,
    wouldChangeMind && `Would change its mind: ${wouldChangeMind}`,
    ...steps,
  );
}
