import { type Clean, text } from "../core/clean.js";
import { copyString } from "../core/remember.js";
import { gitArgs, operands, type ShellStep } from "../shell/step.js";
import { BoundedMap } from "../transcripts/bounded-map.js";
import { onlyReads, type RunAttempt } from "./session/attempts.js";
import type { ParsedCall } from "./session/call.js";
import { keyFor, normalizeOutput } from "./session/run-output.js";
import type { Check } from "./session/session.js";

const MIN_FAILURES = 3;

interface FailingCommand {
  kind: RunAttempt["kind"] | undefined;
  /** Its arguments, which may select some of the tests. */
  args: string;
  /** The key of its first step, which is most often the one that failed. */
  first: string;
  /** The program and the first word of each step. */
  task: string;
  /** How often it failed with each output. */
  counts: BoundedMap<string, number>;
  repeated?: { line: number; quote: Clean; times: number };
}

export function repeatedFailure(): Check {
  const failing = new BoundedMap<string, FailingCommand>(64);

  function fail(
    steps: ShellStep[],
    kind: FailingCommand["kind"],
    { event, quote }: ParsedCall,
  ): void {
    const key = keyOf(steps);
    const entry = failing.get(key) ?? {
      kind,
      first: keyOf(steps.slice(0, 1)),
      args: copyString(steps.flatMap(argumentsOf).join("\n").slice(0, 2000)),
      task: copyString(steps.slice(0, 20).map(taskOf).join()),
      counts: new BoundedMap(8),
    };
    const outputKey = keyFor(normalizeOutput(event.output));
    const times = (entry.counts.get(outputKey) ?? 0) + 1;
    entry.counts.set(outputKey, times);
    failing.set(key, entry);
    if (times < MIN_FAILURES) return;
    entry.repeated ??= { line: event.line, quote: copyString(quote(steps.at(-1) ?? null)), times };
    entry.repeated.times = Math.max(times, entry.repeated.times);
  }

  /**
   * A pass clears the same command. A check also clears others of its kind, unless it selects
   * other tests. Any other command clears its variants with other arguments.
   */
  function pass(step: ShellStep, kind: FailingCommand["kind"]): void {
    const key = keyOf([step]);
    const task = taskOf(step);
    const isCheck = kind === "test" || kind === "build" || kind === "lint";
    const filters = argumentsOf(step).filter((word) => /[./]\w|::/.test(word));
    const isAlike = (entry: FailingCommand): boolean =>
      isCheck
        ? entry.kind === kind && filters.every((filter) => entry.args.includes(filter))
        : entry.task === task;
    for (const [name, entry] of failing)
      if (entry.first === key || isAlike(entry)) failing.delete(name);
  }

  return {
    onCall(call) {
      const { event, operations } = call;
      // A subagent or an unknown tool may have run the command again.
      if (operations.some((op) => !op.step && op.attempt)) failing.clear();
      const failed = operations.findLast((op) => op.attempt?.result === "failed");
      // If no check reports a failure, any step may have failed, so all steps are the command.
      const steps = operations.flatMap(({ step }) => (step && !isFilter(step) ? step : []));
      const succeeded = event.outcome === "ok" && !failed;
      for (const { step, attempt } of operations) {
        if (!step || failing.size === 0) continue;
        const exitedOk = succeeded && (!step.masked || (step === steps[0] && !attempt));
        if (exitedOk || attempt?.result === "passed") pass(step, attempt?.kind);
      }
      const last = steps.at(-1);
      if (event.byHuman || !last) return;
      if (failed?.step) fail([failed.step], failed.attempt?.kind, call);
      else if (event.outcome === "failed" && !isExpectedExit(last, event.output))
        fail(steps, undefined, call);
    },
    finish: () =>
      [...failing.values()]
        .flatMap(({ repeated }) => repeated ?? [])
        .map(({ line, quote, times }) => ({
          check: "repeated-failure",
          severity: "concern",
          title: text`A command keeps failing the same way`,
          line,
          quote,
          why: text`It failed ${times} times with the same output, and has not passed since.`,
          fix: text`Read the error and find its cause before the next try, or ask the user.`,
        })),
  };
}

function argumentsOf({ args }: ShellStep): string[] {
  return args.filter((arg) => !/^(run|--|-[vq]+|--verbose|--silent|\.\/\.\.\.)$/.test(arg));
}

function taskOf(step: ShellStep): string {
  return `${step.program} ${operands(argumentsOf(step))[0]}`.slice(0, 200);
}

function keyOf(steps: ShellStep[]): string {
  return keyFor(steps.map((step) => [step.folder, step.program, argumentsOf(step), step.input]));
}

function isFilter({ program, pipedFrom }: ShellStep): boolean {
  return pipedFrom !== null && /^(head|tail|tee|cat)$/.test(program);
}

/** Some programs exit non-zero to say "no match", "they differ" or "not yet". */
function isExpectedExit(step: ShellStep, output: string): boolean {
  const asks = onlyReads(step.program) || /^(diff|grep)$/.test(gitArgs(step)[0] ?? "");
  return (asks && !/No such file|denied/.test(output)) || /^gh (pr checks|run)/.test(step.text);
}
