import { text } from "../core/clean.js";
import { baseName, isTestFile } from "../core/file-kinds.js";
import { copyString } from "../core/remember.js";
import { gitArgs, type ShellStep } from "../shell/step.js";
import { BoundedMap } from "../transcripts/bounded-map.js";
import { quoter } from "./quote.js";
import { onlyReads } from "./session/attempts.js";
import type { Operation } from "./session/call.js";
import { type ChangeClaim, changeClaimsIn } from "./session/change-claims.js";
import { addFinding, type TranscriptFinding } from "./session/findings.js";
import type { Check, Session } from "./session/session.js";

const MAX_CLAIMS = 50;
const MAX_CHARACTERS = 4_000_000;
const MAX_OUTPUT = 8000;
/** An agent may describe a branch or a commit that it only looked at. */
const SHOWS_CHANGES = /^(git (diff|show|status|log|commit)|gh (diff|view))$/;
const CHANGED_FILE =
  /^(diff --git .*| \S+ +\| .*|[ AMDR?]{1,2}\s\S+|\t\w[\w ]*: .*| (create|delete) mode .*|[\w./-]+\.\w+)$/gm;
const MANIFESTS =
  "package.json package-lock.json pnpm-lock.yaml pyproject.toml cargo.toml composer.json";
const INSTALL =
  /^(npm|pnpm|yarn|bun|uv|poetry|cargo|composer) .{0,40}\b(i|install|add|remove|uninstall|update|version|pkg|require)\b/;
const TEST_CODE = /#\[(\w+::)?test|\bassert|\bexpect\(|>>> /;

export function contradiction(session: Session): Check {
  const paths = new BoundedMap<string, true>(5000);
  /** Edited text, and the input and output of calls that may change files. */
  const texts: string[] = [];
  let size = 0;
  /** The last turn that may have changed unnamed files. Only a diff can then disprove a claim. */
  let unknownTurn = -1;

  function remember(words: string): void {
    size += words.length + 50;
    if (size <= MAX_CHARACTERS) texts.push(copyString(words));
  }

  return {
    onOperation(op, { event: { output } }) {
      const { step, edits } = op;
      for (const { path, added, removed } of edits) {
        paths.set(path, true);
        remember(`${added}\n${removed}`);
      }
      if (step && mayChangeItsArguments(step, op)) remember(`${step.text}\n${step.input}`);
      if (step && INSTALL.test(step.text)) remember(MANIFESTS);
      if (changesUnnamedFiles(op)) {
        unknownTurn = session.turn;
        remember(output.slice(-MAX_OUTPUT));
      } else if (step && SHOWS_CHANGES.test(`${step.program} ${gitArgs(step)[0] ?? step.args[1]}`))
        remember(`${step.text}\n${output.match(CHANGED_FILE)?.join("\n") ?? ""}`);
    },
    finish(diff) {
      const { final, redactor } = session;
      if (!final || (unknownTurn === final.turn && !diff?.length)) return [];
      const claims = changeClaimsIn(final.text).slice(0, MAX_CLAIMS);
      // If something was too large to keep, a missing change proves nothing.
      if (claims.length === 0 || size > MAX_CHARACTERS || paths.overflowed) return [];
      const allPaths = [...paths.keys()];
      const allTexts = texts.map((words) => words.toLowerCase());
      for (const { name, previous, lines } of diff ?? []) {
        allPaths.push(name, previous ?? "");
        for (const line of lines)
          if (/[+-]/.test(line.mark)) allTexts.push(line.text.toLowerCase());
      }
      const quote = quoter(redactor, final.text);
      const findings: TranscriptFinding[] = [];
      for (const claim of claims) {
        if (isShown(claim, allPaths, allTexts)) continue;
        const missing = claim.kind === "tests" ? text`any test` : quote(claim.name);
        addFinding(findings, {
          check: "contradiction",
          severity: "concern",
          title: text`The final message names a change that was not made`,
          line: final.line,
          quote: quote(claim.sentence),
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

function isShown({ kind, name }: ChangeClaim, paths: string[], texts: string[]): boolean {
  if (kind === "tests") {
    const isTest = (path: string): boolean => isTestFile(path) || /test|eval/i.test(baseName(path));
    return paths.some(isTest) || texts.some((words) => TEST_CODE.test(words));
  }
  const sought = baseName(name).toLowerCase();
  // In "Removed the import of old.js", the file name appears only in the edited text.
  return (
    paths.some((path) => baseName(path).toLowerCase().includes(sought)) ||
    texts.some((words) => words.includes(sought))
  );
}

function mayChangeItsArguments(step: ShellStep, { edits, attempt }: Operation): boolean {
  if (edits.length > 0) return true;
  if (step.program === "git") return /^(checkout|restore)$/.test(gitArgs(step)[0] ?? "");
  return !onlyReads(step.program) && !/^(test|build)$/.test(attempt?.kind ?? "");
}

/** Whether it may change files that are not named, as a subagent, a generator or a merge does. */
function changesUnnamedFiles({ step, edits, attempt }: Operation): boolean {
  if (edits.some(({ path }) => /[*$]|\{\}|REDACTED/.test(path))) return true;
  if (!step) return attempt !== null;
  if (/^(apply|am|merge|cherry-pick|pull|rebase|revert)$/.test(gitArgs(step)[0] ?? "")) return true;
  if (step.program === "find") return step.args.includes("-exec");
  if (step.program === "sed") return step.pipedFrom !== null && step.args.includes("-i");
  if (attempt?.kind === "run")
    return /gen|scaffold|codemod|migrat|release|bump|write/i.test(step.text + step.input);
  return step.program === "patch" || attempt?.kind === "other";
}
