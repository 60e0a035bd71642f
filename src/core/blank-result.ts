import type { Redactor } from "./redactor.js";
import type { Result } from "./result.js";

/** A result with nothing in it yet. It cannot pass until it has been judged. */
export function blankResult(command: Result["command"], question: string, redactor: Redactor): Result {
  return {
    schema: 1,
    id: null,
    at: redactor.text(new Date().toISOString()),
    command,
    question: redactor.text(question),
    repository: null,
    status: "failed",
    verdict: command === "ask" ? null : "inconclusive",
    exitCode: 4,
    error: null,
    answer: null,
    decision: null,
    scope: null,
    transcript: null,
    seats: [],
    findings: [],
    withheld: 0,
    coverage: [],
    redactions: [],
    calls: [],
    requests: [],
    maxUsd: 0,
    notices: [],
  };
}
