/** Why a run failed, was refused or is inconclusive, and what to do about it. */
import type { GapCode } from "../../core/evidence.js";
import type { Result } from "../../core/result.js";
import { isIncomplete } from "../../core/verdict.js";
import { formatCount } from "../../core/wording.js";
import { singleLine } from "../layout.js";
import { groupFindings } from "./findings.js";

/** Why the result is incomplete. */
export interface ResultProblem {
  title: string;
  message: string;
  fix: string;
}

function failuresOf({ seats, error, status }: Result): ResultProblem[] {
  const failures = seats.flatMap((seat) => {
    if (!seat.error) return [];
    const model = seat.model ? ` (${seat.model})` : "";
    const title = `${seat.role}${model} ${seat.status}: ${seat.error.code}`;
    return { ...seat.error, title: singleLine(title) };
  });
  if (!error || failures.some(({ message }) => error.message.includes(message))) return failures;
  return [
    { ...error, title: `${status === "refused" ? "Refused" : "Failed"}: ${error.code}` },
    ...failures,
  ];
}

const FIX_FOR_GAP: Record<GapCode | "other", string> = {
  input_limit: "Review all of it with --split, or narrow the scope.",
  ignored_by_change: "Merge the change's ignore pattern first, or put it in your own settings.",
  other: "Remove the cause that is listed with the source, or narrow the scope.",
};

function inconclusiveReason(result: Result): Omit<ResultProblem, "title"> {
  const gaps = result.coverage.filter(isIncomplete);
  if (gaps.length > 0) {
    const fix = [...new Set(gaps.map(({ code }) => FIX_FOR_GAP[code ?? "other"]))].join(" ");
    const fault =
      result.command === "check" ? "could not be checked in full" : "did not reach the model whole";
    return { message: `${formatCount(gaps.length, "source")} ${fault}.`, fix };
  }
  if (result.decision?.decision === "need-evidence") {
    return {
      message: "The Head needs more evidence.",
      fix: "Take its next steps, then ask again.",
    };
  }
  if (groupFindings(result).unverified.length > 0) {
    return {
      message: "A finding's quote is not in the evidence, so it neither blocks nor passes.",
      fix: "Check it yourself. Then fix it, run `advisor dismiss ID --why TEXT`, or review again.",
    };
  }
  return {
    message: "No role has a complete review of this work on record.",
    fix: "Run `advisor review`.",
  };
}

/** Never empty for a run that failed, was refused or is inconclusive. */
export function listProblems(result: Result): ResultProblem[] {
  const failures = failuresOf(result);
  const inconclusive = result.verdict === "inconclusive" || result.exitCode === 4;
  return failures.length === 0 && inconclusive
    ? [{ title: "Inconclusive", ...inconclusiveReason(result) }]
    : failures;
}
