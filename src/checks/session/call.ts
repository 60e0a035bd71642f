import type { Clean, Redactor } from "../../core/clean.js";
import { remembered } from "../../core/remember.js";
import { anyOf } from "../../core/search.js";
import { parseSteps } from "../../shell/parse.js";
import type { ShellStep } from "../../shell/step.js";
import { type FileEdit, writesOf } from "../../shell/writes.js";
import type { ToolEvent } from "../../transcripts/events.js";
import { MAX_QUOTE, quoter } from "../quote.js";
import { attemptsOf, kindOf, type RunAttempt, type StepKind } from "./attempts.js";
import type { SessionPaths } from "./paths.js";
import { MAX_REMEMBERED_LENGTH } from "./paths.js";

/** One step of a command line, or the whole call of any other tool. Paths are absolute. */
export interface Operation {
  step: ShellStep | null;
  edits: FileEdit[];
  attempt: RunAttempt | null;
}

/** A tool call that ran, parsed once for all checks. */
export interface ParsedCall {
  event: ToolEvent;
  /** The command line, or the tool's name and input. Not yet redacted. */
  text: string;
  operations: Operation[];
  readPath: string | null;
  /** Quotes the whole call if it is short, and otherwise the given step. */
  quote(step: ShellStep | null): Clean;
}

const HARMLESS_TOOL = anyOf(
  "i",
  /todo|plan|goal|search|fetch|grep|glob|find|list|^ls$|(?<!th)read|view|^ask|question|think/,
  /memory|skill|docs|resolve|task_?(create|update|get)|kill|topic|title|^sql$|report_intent|task_complete/,
);
const UNKNOWN_TOOL: RunAttempt = {
  kind: "other",
  result: "unknown",
  broad: true,
  neverStarted: false,
  failedFiles: [],
};

/** What a command line does, whatever its result. Several calls may share it. */
interface ParsedCommand {
  steps: ShellStep[];
  kinds: StepKind[];
  writes: FileEdit[][];
}

export function callParser(
  paths: SessionPaths,
  redactor: Redactor,
): (event: ToolEvent) => ParsedCall {
  const resolved = (edits: FileEdit[], folder?: string): FileEdit[] =>
    edits.map((edit) => ({ ...edit, path: paths.resolve(edit.path, folder) }));

  /** `key` is the folder, a null character and the command. */
  const parseCommand = remembered((key): ParsedCommand => {
    const end = key.indexOf("\0");
    const start = paths.resolve(key.slice(0, end));
    const steps = parseSteps(key.slice(end + 1));
    for (const step of steps) step.folder = paths.resolve(step.folder, start);
    const writes = steps.map((step) => resolved(writesOf(step), step.folder));
    return { steps, kinds: steps.map(kindOf), writes };
  }, MAX_REMEMBERED_LENGTH);

  function operationsOf(event: ToolEvent): Operation[] {
    const { action } = event;
    const failed = event.outcome === "failed";
    if (action.type !== "shell") {
      const edits = action.type === "edit" && !failed ? resolved(action.files) : [];
      const mayRunCode = action.type === "other" && !HARMLESS_TOOL.test(event.name);
      return [{ step: null, edits, attempt: mayRunCode ? UNKNOWN_TOOL : null }];
    }
    const folder = action.cwd?.replaceAll("\0", "") ?? ".";
    const { steps, kinds, writes } = parseCommand(`${folder}\0${action.command}`);
    const attempts = attemptsOf(steps, kinds, event);
    return steps.map((step, index) => ({
      step,
      edits: failed && step === steps.at(-1) ? [] : (writes[index] ?? []),
      attempt: attempts[index] ?? null,
    }));
  }

  return (event) => {
    const { action } = event;
    const text = textOf(event);
    const quote = quoter(redactor, text);
    return {
      event,
      text,
      operations: operationsOf(event),
      readPath:
        action.type === "read" ? paths.resolve(action.target.replace(/:\d+-\d*$/, "")) : null,
      quote: (step) => quote(step && text.length > MAX_QUOTE ? step.text : text),
    };
  };
}

function textOf({ name, action }: ToolEvent): string {
  if (action.type === "shell") return action.command;
  if (action.type === "edit") return `${name} ${action.files.map((file) => file.path).join(", ")}`;
  if (action.type === "read") return `${name} ${action.target}`;
  return `${name} ${action.type === "other" ? action.input : action.text}`;
}
