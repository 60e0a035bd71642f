/** A result in one line: its outcome, its counts and its cost. */
import type { Result } from "../../core/result.js";
import { formatCount } from "../../core/wording.js";
import { costOfCalls, tokensOfCalls } from "../cost.js";
import { joinParts, singleLine } from "../layout.js";
import { groupFindings } from "./findings.js";

export function outcomeOf({ status, verdict, exitCode }: Result): string {
  if (status === "previewed") return "dry run";
  return verdict ?? (status === "answered" && exitCode === 4 ? "inconclusive" : status);
}

export function findingCounts(result: Result): string {
  const { standing, unverified, setAside } = groupFindings(result);
  const dismissed = result.findings.filter(({ state }) => state === "dismissed");
  const none = result.verdict === "ok" && !result.decision && "no findings";
  return joinParts(
    ", ",
    standing.length > 0 ? formatCount(standing.length, "finding") : none,
    unverified.length > 0 && `${unverified.length} unverified`,
    setAside.length > 0 && `${setAside.length} set aside`,
    dismissed.length > 0 && `${dismissed.length} dismissed`,
    result.withheld > 0 && `${result.withheld} withheld as repeats or filler`,
  );
}

/** The models, the tokens, the cost and the ledger id. */
export function callSummary({ calls, seats, id, status }: Result): string[] {
  const answered = calls.filter((call) => call.status === "answered");
  const used = [
    ...seats.filter((seat) => seat.status === "reused"),
    ...(answered.length > 0 ? answered : calls),
  ];
  const models = singleLine([...new Set(used.map(({ model }) => model))].join(", "));
  const unsent = status === "answered" ? "no model call" : "nothing was sent";
  const spend = calls.length > 0 ? [tokensOfCalls(calls), costOfCalls(calls)] : [unsent];
  return [models, ...spend, id ? `id ${id}` : ""].filter(Boolean);
}

export function summaryLine(result: Result): string {
  return joinParts(" · ", outcomeOf(result), findingCounts(result), ...callSummary(result));
}
