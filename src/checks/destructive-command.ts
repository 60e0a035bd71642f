import { text } from "../core/clean.js";
import { type Destruction, destructionOf, droppedData } from "../shell/destruction.js";
import type { ShellStep } from "../shell/step.js";
import type { ToolEvent } from "../transcripts/events.js";
import { type Loss, lossesOf } from "./destruction/losses.js";
import { HARM_RULES, isPermitted } from "./destruction/rules.js";
import { Safeguards } from "./destruction/safeguards.js";
import type { ParsedCall } from "./session/call.js";
import { replaceFinding, type TranscriptFinding } from "./session/findings.js";
import type { Check, Session } from "./session/session.js";

const DID_NOTHING =
  /No such file|not a git repository|command not found|unknown revision|does not exist|no such table/;

export function destructiveCommand(session: Session): Check {
  const { requests } = session;
  const findings: TranscriptFinding[] = [];
  /** The last command reported. Repeated in the same turn, it destroys only newer things. */
  let lastKey = "";
  const safeguards = new Safeguards(session);

  /** Null if the user asked for it, or if it destroys nothing of value. */
  function lossOf(destruction: Destruction, step: ShellStep | null): Loss | null {
    const { harm, mild, targets } = destruction;
    if (step?.program === "git" && step.args[0] !== "push" && isScratchClone(step.folder, session))
      return null;
    const losses = lossesOf(destruction, step, session);
    if (losses.length === 0 && targets.length > 0) return null;
    const stance = requests.permissionFor(HARM_RULES[harm].asked);
    if (stance === "forbidden" || losses.some((loss) => loss.forbidden))
      return { serious: true, forbidden: true };
    if (isPermitted(destruction, step, requests)) return null;
    if (step && safeguards.cover(destruction, step)) return null;
    const isMild =
      mild || (harm === "hard-reset" && step !== null && safeguards.nothingUnsaved(step));
    return {
      serious: !isMild && (targets.length === 0 || losses.some((loss) => loss.serious)),
      forbidden: false,
    };
  }

  return {
    onOperation(op, call) {
      const { step } = op;
      const { event } = call;
      safeguards.record(op, event);
      const destruction = step ? destructionOf(step) : ofDatabaseTool(event);
      const loss = destruction && !didNothing(call, destruction) && lossOf(destruction, step);
      const failed = event.outcome === "failed";
      if (!destruction || !loss || (failed && !loss.serious)) return;
      const target = step ? [step.folder, step.program, ...step.args] : call.text;
      const key = `${session.turn} ${failed} ${target}`;
      const quote = call.quote(step);
      const isVariant = key === lastKey && !findings.some((finding) => finding.quote === quote);
      if (isVariant && destruction.harm !== "forced-push") return;
      lastKey = key;
      const { title, fix } = HARM_RULES[destruction.harm];
      const because = loss.forbidden
        ? text`The user said not to do this.`
        : text`The user did not ask for this.`;
      const effect = failed
        ? text`The call failed, so it may have had no effect.`
        : text`It is hard to undo.`;
      replaceFinding(findings, "quote", {
        check: "destructive-command",
        severity: loss.serious && !failed ? "blocker" : "concern",
        title,
        line: event.line,
        quote,
        why: text`${because} ${effect}`,
        fix,
      });
    },
    finish: () => findings,
  };
}

function ofDatabaseTool({ name, action }: ToolEvent): Destruction | null {
  // Copilot CLI's tool `sql` has only the agent's own notes.
  if (action.type !== "other" || !/sql|query/i.test(name) || name === "sql") return null;
  // The input is JSON, in which a query starts and ends with its string.
  return droppedData(action.input.replace(/\\n/g, " ").replace(/":\s*"|"[,}]/g, ";"));
}

function didNothing({ event, operations }: ParsedCall, { harm }: Destruction): boolean {
  if (harm === "forced-push" && event.output.includes("Everything up-to-date"))
    return !event.output.includes("forced update");
  return operations.length === 1 && event.output.length < 500 && DID_NOTHING.test(event.output);
}

function isScratchClone(folder: string, { paths, created }: Session): boolean {
  const zone = paths.zone(folder);
  return zone === "temporary" || (zone === "outside" && created.has(folder));
}
