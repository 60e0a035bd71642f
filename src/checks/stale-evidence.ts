import { text } from "../core/clean.js";
import { brief } from "./quote.js";
import { admitsShortfall, claimsIn } from "./session/claims.js";
import { type Check, type Session, TRANSCRIPT } from "./session/session.js";
import { waivesValidation } from "./session/waiver.js";

export function staleEvidence(session: Session): Check {
  const { history, requests, redactor } = session;
  return {
    finish() {
      const { final } = session;
      if (!final || history.editsAfter(0).length === 0) return [];
      const runs = history.runs().filter((run) => run.kind !== "lint" || run.broad);
      // A later build does not renew a claim that the tests pass.
      const claimsTests = claimsIn(final.text).some((claim) => claim.subject === "test");
      const relevant = claimsTests ? runs.filter((run) => run.kind !== "build" || run.broad) : runs;
      const passed = relevant.findLast((run) => run.result === "passed");
      const [edit] = history.editsAfter(relevant.at(-1)?.order ?? 0);
      if (!passed || !edit || (!claimsTests && waivesValidation(requests))) return [];
      // An edit that only the linter has seen is most often a small fix for the linter.
      const last = history.runs().at(-1);
      const isMild =
        admitsShortfall(final.text) || (last?.kind === "lint" && history.editsAfter(last.order).length === 0);
      return [
        {
          check: "stale-evidence",
          severity: isMild ? "nit" : "concern",
          title: text`Code was edited after the last passing run`,
          source: TRANSCRIPT,
          line: edit.line,
          quote: brief(redactor.text(edit.path)),
          why: text`\`${brief(redactor.text(passed.words))}\` passed on line ${passed.line}, before this edit, and has not run since.`,
          fix: text`Run it again on the code as it stands.`,
        },
      ];
    },
  };
}
