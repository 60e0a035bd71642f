import type { FileEdit, ToolEvent } from "../../core/events.js";
import { parseSteps } from "../../core/shell/parse.js";
import type { Step } from "../../core/shell/step.js";
import { writesOf } from "../../core/shell/writes.js";
import { type Attempt, attemptOf, lazyReport } from "./attempts.js";
import type { Places } from "./places.js";

/** One thing that a call did: a step of a command line, or all of any other tool's call. Paths are absolute. */
export interface Act {
  step: Step | null;
  edits: FileEdit[];
  attempt: Attempt | null;
}

/** A tool call that ran, taken apart once for all of the checks. */
export interface Call {
  event: ToolEvent;
  /** Empty for a tool other than the shell. */
  command: string;
  acts: Act[];
}

const HARMLESS_TOOL =
  /todo|plan|goal|search|fetch|grep|glob|find|list|^ls$|(?<!th)read|view|^ask|question|think|memory|skill|docs|resolve|task_?(create|update|get)|kill|topic/i;
const UNKNOWN_TOOL: Attempt = { kind: "other", result: "unknown", broad: true, neverStarted: false };

export function callOf(event: ToolEvent, places: Places): Call {
  const { action } = event;
  const placed = (edits: FileEdit[], folder?: string): FileEdit[] =>
    edits.map((edit) => ({ ...edit, path: places.resolve(edit.path, folder) }));
  if (action.type !== "shell") {
    const edits = action.type === "edit" && event.outcome !== "failed" ? placed(action.files) : [];
    const attempt = action.type === "other" && !HARMLESS_TOOL.test(event.name) ? UNKNOWN_TOOL : null;
    return { event, command: "", acts: [{ step: null, edits, attempt }] };
  }
  const start = places.resolve(action.cwd ?? ".");
  const steps = parseSteps(action.command);
  for (const step of steps) step.folder = places.resolve(step.folder, start);
  const report = lazyReport(event.output);
  const acts = steps.map((step) => ({
    step,
    edits: event.outcome === "failed" && step === steps.at(-1) ? [] : placed(writesOf(step), step.folder),
    attempt: attemptOf(step, steps, event, report),
  }));
  return { event, command: action.command, acts };
}

/** A call in words, not yet redacted. */
export function wordsOfCall({ name, action }: ToolEvent): string {
  if (action.type === "shell") return action.command;
  if (action.type === "edit") return `${name} ${action.files.map((file) => file.path).join(", ")}`;
  if (action.type === "read") return `${name} ${action.target}`;
  return `${name} ${action.type === "other" ? action.input : action.text}`;
}
