import { text } from "../core/clean.js";
import { brief } from "./quote.js";
import { admitsShortfall } from "./session/claims.js";
import { triesCode } from "./session/history.js";
import { type Check, type Session, TRANSCRIPT } from "./session/session.js";
import { waivesValidation } from "./session/waiver.js";

export function missingValidation(session: Session): Check {
  const { history, requests, redactor } = session;
  return {
    finish() {
      const [edit] = history.editsAfter(0);
      if (!session.final || !edit || waivesValidation(requests)) return [];
      const runs = history.runs();
      const since = runs.filter((run) => run.order > edit.order);
      // An edit after a passing run is `stale-evidence`'s to report.
      if (since.some(triesCode) || runs.some((run) => run.result === "passed" && run.kind !== "lint")) return [];
      const isMild = since.length > 0 || admitsShortfall(session.final.text);
      return [
        {
          check: "missing-validation",
          severity: isMild ? "nit" : "concern",
          title: text`Code was edited and never tried`,
          source: TRANSCRIPT,
          line: edit.line,
          quote: brief(redactor.text(edit.path)),
          why: text`The agent ended its turn with no test, build or run after this edit.`,
          fix: text`Run the tests or the build that cover the change.`,
        },
      ];
    },
  };
}
