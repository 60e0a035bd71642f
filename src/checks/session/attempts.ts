import type { ToolEvent } from "../../core/events.js";
import { gitWords, oneOf, type Step } from "../../core/shell/step.js";
import { isFormatter, type Validation, validationOf } from "../../core/shell/validation.js";
import { writesOf } from "../../core/shell/writes.js";
import { outputLines, type Report, reportOf } from "./run-output.js";

/** A step that tries the code out, and how that went. */
export interface Attempt {
  /** `other`: a program or tool that we do not know, which may have run anything. */
  kind: Validation | "other";
  result: "passed" | "failed" | "unknown";
  /** It may hold checks of other kinds, as `make verify` does. */
  broad: boolean;
  /** It failed before it could check anything, as a mistyped command does. */
  neverStarted: boolean;
}

export const onlyReads = oneOf(`
  ls cat head tail grep egrep rg ag fd find wc sort uniq cut tr awk sed jq yq nl diff cmp stat file tree du df pwd which
  type command whereis echo printf date sleep wait true false : test [ export unset set source . env printenv ps pgrep
  lsof whoami uname basename dirname realpath readlink less more bat xxd od column exit get-content get-childitem
  select-string select-object dir mktemp base64 hostname trap id seq strings md5sum shasum sha256sum code open`);
const onlyTidies = oneOf(`
  rm rmdir mkdir touch cp mv ln chmod chown tee git perl kill pkill tar zip unzip patch apply_patch pip pip3 brew apt
  apt-get npm pnpm yarn bun uv poetry cargo go bundle biome ruff`);

/** Null for a step that cannot have run the project's code. */
export function attemptOf(step: Step, steps: Step[], event: ToolEvent, report: () => Report): Attempt | null {
  const { program } = step;
  const named = validationOf(step);
  // Git hooks run tests, and say so.
  const isHook = /^(commit|push)$/.test(gitWords(step)[0] ?? "") && (report().testsPassed || report().testsFailed);
  const isInert = program === "" || onlyReads(program) || onlyTidies(program) || isFormatter(program);
  const isGitHub = program === "gh" && !/^(run|pr checks)/.test(step.args.join(" "));
  if (named === "run" && writesOf(step).length > step.outputs.length) return null;
  if (named === null && !isHook && (isInert || isGitHub)) return null;
  const kind =
    isHook || (named === "run" && (report().testsPassed || report().testsFailed)) ? "test" : (named ?? "other");
  const words = `${program} ${step.args.join(" ")}`;
  return {
    kind,
    result: kind === "other" ? "unknown" : resultOf(kind, step, steps, event, report()),
    broad:
      isHook ||
      /^(?!cargo|biome|ruff)\S+ .{0,80}(?<![\w-])(check|verify|validate|ci|all)\b|^(mvn|gradle)|\.sh\b/.test(words) ||
      (kind === "test" && /^> .{0,200}\b(tsc|build|lint|eslint)\b/m.test(event.output.slice(0, 1000))),
    neverStarted: report().neverStarted,
  };
}

function resultOf(kind: Validation, step: Step, steps: Step[], event: ToolEvent, report: Report): Attempt["result"] {
  const isTest = kind === "test";
  // A run between `git stash` and its `pop` is of other code than the agent's.
  const isOfOldCode = steps.some((other) => gitWords(other)[0] === "stash");
  if (step.background || isOfOldCode || /^Command running in background/.test(event.output)) return "unknown";
  if (isTest && report.testsFailed) return "failed";
  if (event.outcome === "ok" && !step.masked) return "passed";
  if (isTest && report.testsPassed) return event.outcome === "ok" ? "passed" : "unknown";
  const checks = steps.filter((other) => validationOf(other) !== null);
  const isAlone = checks.length === 1;
  if (kind !== "run" && isAlone && (report.buildFailed || report.runnerFailed || report.neverStarted)) return "failed";
  if (kind === "build" && report.buildFailed && checks[0] === step) return "failed";
  if (event.outcome === "failed") return step === steps.at(-1) && (isAlone || isTest) ? "failed" : "unknown";
  return event.outcome === "ok" && !isTest && !report.buildFailed ? "passed" : "unknown";
}

/** Reads the output once, and only if a step needs it. */
export function lazyReport(output: string): () => Report {
  let report: Report | undefined;
  return () => {
    report ??= reportOf(outputLines(output));
    return report;
  };
}
