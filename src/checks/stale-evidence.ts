import { text } from "../core/clean.js";
import { isProgram } from "../core/file-kinds.js";
import { brief } from "./quote.js";
import { admitsShortfall, claimsOf } from "./session/claims.js";
import { triesCode } from "./session/history.js";
import { type Check, type Session, TRANSCRIPT } from "./session/session.js";
import { waivesValidation } from "./session/waiver.js";

/** Most of these only look something up, so their success says nothing of the code. */
const INLINE_SCRIPT = /^\S+( -\S+)* -[ce]?( |$)/;

export function staleEvidence(session: Session): Check {
  const { history, requests, redactor } = session;
  return {
    finish() {
      const { final } = session;
      const runs = history.runs().filter(triesCode);
      const tested = runs.findLast((run) => run.kind === "test");
      if (!final || history.editsAfter(tested?.order ?? 0).length === 0) return [];
      // A later build or linter run does not renew a claim that the tests pass.
      const claimsTests = claimsOf("test", final.text).length > 0;
      const relevant = claimsTests ? runs.filter((run) => !/^(build|lint)$/.test(run.kind) || run.broad) : runs;
      const passed = relevant.findLast(
        (run) => run.result === "passed" && !(run.kind === "run" && INLINE_SCRIPT.test(run.words)),
      );
      const [edit] = history.editsAfter(relevant.at(-1)?.order ?? 0);
      if (!passed || !edit || (!claimsTests && waivesValidation(requests))) return [];
      // An edit that only the linter has seen is most often a small fix for the linter.
      const last = history.runs().at(-1);
      const isLinted = last?.kind === "lint" && history.editsAfter(last.order).length === 0;
      // A script has no build, and the lint task may be what runs it.
      if (isLinted && !isProgram(edit.path)) return [];
      const isMild = isLinted || admitsShortfall(final.text);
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
