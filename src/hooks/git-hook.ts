import type { ReviewOptions } from "../core/api.js";
import type { Redactor } from "../core/clean.js";
import type { EvidenceOptions } from "../core/evidence.js";
import { Fault } from "../core/fault.js";
import type { GitEvent, Host } from "../core/host.js";
import type { Result } from "../core/result.js";
import { uniqueBy } from "../core/search.js";
import { emptyResult, judge } from "../core/verdict.js";
import { lackSameCommits, type Push, pushedChanges } from "../evidence/scopes/push.js";
import { openRepository } from "../git/repository.js";
import { openBoard } from "../index.js";

/** `LOCAL_REF LOCAL_ID REMOTE_REF REMOTE_ID`. The first is as typed, and may have spaces. */
const PUSHED_REF = /^\S.* ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})$/;

const idOrNull = (id: string): string | null => (/^0+$/.test(id) ? null : id);

/** What a push would publish. `input` is git's list of refs, and `remote` the hook's argument. */
export async function readPush(
  input: string,
  remote: string | undefined,
  host: Host & { redactor: Redactor },
): Promise<Push> {
  const lines = input.split("\n").flatMap((line) => line.trim() || []);
  if (lines.length === 0) return (await import("./hidden-refs.js")).hiddenPush(remote, host);
  const refs = lines.map((line) => {
    const [, tip, ref, remoteId] = PUSHED_REF.exec(line) ?? [];
    if (tip && remoteId) return { tip: idOrNull(tip), ref, remoteId: idOrNull(remoteId) };
    throw new Fault(
      "bad_usage",
      "Standard input is not git's list of pushed refs.",
      "Pass the hook's input on unchanged.",
    );
  });
  return { remote, refs };
}

/** A change, and whether the roles review it or only the free checks run. */
interface HookStep {
  change: EvidenceOptions;
  review: boolean;
}

/**
 * The roles review what no remote has, and the checks cover all that the target lacks. The review
 * comes first, because it may resolve a finding that the checks would report as standing.
 */
async function pushSteps(push: Push, hasRoles: boolean, host: Host): Promise<HookStep[]> {
  const repository = await openRepository(host);
  // The board explains why there is no repository.
  if (!repository) return [{ change: { unpushed: "HEAD" }, review: false }];
  const steps: HookStep[] = [];
  for (const { tip, onTarget, onAnyRemote } of await pushedChanges(repository, push)) {
    if (hasRoles) steps.push({ change: { unpushed: tip, pushed: onAnyRemote }, review: true });
    if (hasRoles && (await lackSameCommits(repository, tip, onTarget, onAnyRemote))) continue;
    steps.push({ change: { unpushed: tip, pushed: onTarget }, review: false });
  }
  return uniqueBy(steps, (step) => JSON.stringify(step));
}

/** Runs the hook of a push, or of a commit if `push` is null. Stops at the first step that fails. */
export async function runGitHook(
  push: Push | null,
  options: ReviewOptions,
  host: Host,
): Promise<Result[]> {
  const hasRoles = (options.roles ?? []).length > 0;
  const steps = push
    ? await pushSteps(push, hasRoles, host)
    : [{ change: { staged: true }, review: hasRoles }];
  const board = openBoard(host);
  const results: Result[] = [];
  try {
    for (const { change, review } of steps) {
      const given = { ...options, ...change, hook: true };
      const result = await (review ? board.review(undefined, given) : board.check(given));
      const addsNothing =
        hasRoles && !review && result.findings.length + result.notices.length === 0;
      if (result.exitCode !== 0 || !addsNothing) results.push(result);
      if (result.exitCode !== 0) break;
    }
    return results;
  } finally {
    board.close();
  }
}

/** The result of a push that only deletes. */
export function nothingPushed(redactor: Redactor): Result {
  return judge(emptyResult("check", redactor));
}

export function whatToDo(event: GitEvent, exitCode: number): string {
  const verb = event === "pre-push" ? "push" : "commit";
  const advice =
    exitCode === 1
      ? "Fix or dismiss the findings below."
      : "The check is incomplete. Fix the cause below.";
  return (
    `advisor stopped the ${verb}. ${advice}\n` +
    `To skip this hook, run \`git ${verb} --no-verify\`.`
  );
}
