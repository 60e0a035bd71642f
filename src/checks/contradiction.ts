import { text } from "../core/clean.js";
import type { Source } from "../core/evidence.js";
import type { LocalFinding } from "../core/finding.js";
import { gitWords, type Step } from "../core/shell/step.js";
import { baseName, isTestFile } from "./file-kinds.js";
import { excerpt } from "./quote.js";
import { onlyReads } from "./session/attempts.js";
import type { Act } from "./session/call.js";
import { type ChangeClaim, changeClaimsIn } from "./session/change-claims.js";
import { keep } from "./session/findings.js";
import { own, Recent } from "./session/recent.js";
import { type Check, type Session, TRANSCRIPT } from "./session/session.js";

const MOST_CHARACTERS = 4_000_000;
const TEST_CODE = /#\[(\w+::)?test|\bassert|\bexpect\(|>>> /;
const MANIFEST = /^(package(-lock)?\.json|pnpm-lock\.yaml|pyproject\.toml|cargo\.toml|composer\.json)$/i;

export function contradiction(session: Session): Check {
  const paths = new Recent<string, true>(5000);
  /** What the edits wrote, and the words of commands that may have changed files. Null once it is too much to keep. */
  let written: string[] | null = [];
  let size = 0;
  /** Something ran whose changes the transcript does not show: a subagent, a generator, a merge. */
  let hasBlindSpot = false;

  function remember(words: string): void {
    size += words.length + 50;
    if (size > MOST_CHARACTERS) written = null;
    written?.push(own(words));
  }

  function isShown({ what, name }: ChangeClaim, diff: Source[]): boolean {
    const files = [...paths.keys(), ...diff.flatMap((source) => [source.name, source.previous ?? ""])];
    const texts = [
      ...(written ?? []),
      ...diff.flatMap((source) => source.lines.filter(({ mark }) => mark !== " ").map((line) => line.text)),
    ];
    if (what === "tests")
      return (
        files.some((path) => isTestFile(session.places.show(path)) || /test/i.test(baseName(path))) ||
        texts.some((words) => TEST_CODE.test(words))
      );
    const sought = baseName(name).toLowerCase();
    if (files.some((path) => baseName(path).toLowerCase().includes(sought))) return true;
    // "Removed the import of old.js" speaks of a file that only the edited text names.
    return (
      texts.some((words) => words.toLowerCase().includes(sought)) ||
      (MANIFEST.test(sought) &&
        texts.some((words) =>
          /^(npm|pnpm|yarn|bun|uv|poetry|cargo|composer) (i|install|add|remove|uninstall|update|version|pkg|require)\b/.test(
            words,
          ),
        ))
    );
  }

  return {
    act(act, { event }) {
      for (const { path, added, removed } of act.edits) {
        paths.set(path, true);
        remember(`${added}\n${removed}`);
      }
      if (act.step && mayChangeItsArguments(act.step, act)) remember(`${act.step.text}\n${act.step.input}`);
      if (act.step && gitWords(act.step)[0] === "commit") remember(event.output);
      hasBlindSpot ||= changesUnseen(act);
    },
    finish(diff) {
      const { final, redactor } = session;
      if (!final || written === null || paths.overflowed || (hasBlindSpot && !diff?.length)) return [];
      const findings: LocalFinding[] = [];
      for (const claim of changeClaimsIn(final.text).slice(0, 50)) {
        if (isShown(claim, diff ?? [])) continue;
        const missing = claim.what === "tests" ? text`any test` : excerpt(redactor, final.text, claim.name);
        keep(findings, {
          check: "contradiction",
          severity: "concern",
          title: text`The final message names a change that was not made`,
          source: TRANSCRIPT,
          line: final.line,
          quote: excerpt(redactor, final.text, claim.sentence),
          why: diff
            ? text`Neither the agent's edits nor the diff touch ${missing}.`
            : text`None of the agent's edits touches ${missing}.`,
          fix: text`Make the change, or correct the message.`,
        });
      }
      return findings;
    },
  };
}

function mayChangeItsArguments(step: Step, { edits, attempt }: Act): boolean {
  if (edits.length > 0) return true;
  if (step.program === "git") return /^(checkout|restore)$/.test(gitWords(step)[0] ?? "");
  return !onlyReads(step.program) && !/^(test|build)$/.test(attempt?.kind ?? "");
}

function changesUnseen({ step, edits, attempt }: Act): boolean {
  if (!step) return attempt !== null;
  if (edits.some(({ path, change }) => change !== "delete" && /[*$]/.test(path))) return true;
  if (/^(apply|am|merge|cherry-pick|pull|rebase|revert)$/.test(gitWords(step)[0] ?? "")) return true;
  if (step.program === "find" || step.program === "sed")
    return step.feeder ? step.args.includes("-i") : step.args.includes("sed");
  return (
    step.program === "patch" ||
    attempt?.kind === "other" ||
    (attempt?.kind === "run" && /gen|scaffold|codemod|migrat|release|bump|write/i.test(step.text + step.input))
  );
}
