import { hashOf } from "../../core/clean.js";
import { anyOf } from "../../core/search.js";
import { classifyCommand } from "../../shell/classify.js";
import type { ToolEvent, TranscriptEvent } from "../events.js";
import type { TextKind } from "./ranking.js";

/** Each kind has its own share of the digest. */
export type EntryKind =
  | "human"
  | "advice"
  | "plan"
  | "edit"
  | "check"
  | "failure"
  | "risky"
  | "action"
  | "reply"
  | "routine";

/** One row of the digest and the output below it, before anything is cut. */
export interface EntryDraft {
  kind: EntryKind;
  /** The author or the outcome. It never holds text from the transcript. */
  label: string;
  body: string;
  textKind: TextKind;
  /** A tool's output, or what an edit wrote. */
  detail: string;
  /** Entries of one kind with the same key are merged into the last one. */
  key: string;
}

const OUTCOMES = {
  ok: "ok",
  failed: "FAILED",
  rejected: "stopped, never ran",
  unknown: "no result recorded",
};

/** Commits, installs and shell writes. A guess, used only to keep them over routine steps. */
const CHANGES_SOMETHING = anyOf(
  "",
  /\b(?:git (?:commit|push|merge|rebase|revert|apply)|gh \w+ (?:create|merge|close))\s/,
  /\b(?:install|publish|deploy|sed -i|mv|rm|tee)\s|\s>>? *[\w~]/,
);
const TIMINGS = /\d+(?:\.\d+)? ?m?s\b|\d+\.\d+|\d\d:\d\d:\d\d/g;

/** An event as a model may see it. `shownAs` stands in place of a step's input. */
export type ShownEvent = TranscriptEvent & { shownAs?: string };

interface EventContext {
  /** The next event is a reply from the human or an advisor. */
  endsTurn: boolean;
  /** The human has just typed a slash command or named a skill. */
  afterCommand: boolean;
  cwd: string | null;
}

/** The human types a slash command or names a skill. */
export function isCommand(event: TranscriptEvent): boolean {
  return event.kind === "human" && /^[/$]\w/.test(event.text);
}

export function classifyEvent(event: ShownEvent, context: EventContext): EntryDraft[] {
  switch (event.kind) {
    case "tool":
      return toolDrafts(event, context);
    case "human":
      return [{ ...prose("human", "HUMAN", event.text, ""), textKind: "instruction" }];
    case "assistant":
      return [prose(context.endsTurn ? "reply" : "routine", "agent", event.text)];
    case "advice":
      return [prose("advice", `advice already given, ${event.severity}`, event.text)];
    case "injected":
      // The text that a slash command expands to is the agent's task.
      return [prose(context.afterCommand ? "plan" : "routine", "host", event.text)];
    case "interrupt":
      return [prose("reply", "interrupted by the human", "")];
  }
}

function prose(
  kind: EntryKind,
  label: string,
  body: string,
  key = body && label + keyOf(body),
): EntryDraft {
  return { kind, label, body, textKind: "prose", detail: "", key };
}

function toolDrafts(event: ToolEvent & ShownEvent, { endsTurn, cwd }: EventContext): EntryDraft[] {
  const { action, outcome, exitCode, output } = event;
  const status = `${OUTCOMES[outcome]}${exitCode ? ` (exit ${exitCode})` : ""}`;
  const failed = outcome === "failed" || outcome === "rejected";
  const relative = (text: string): string =>
    cwd && cwd.length > 1 ? text.replaceAll(`${cwd}/`, "") : text;
  const draft = (kind: EntryKind, what: string, input: string): EntryDraft => {
    const body = event.shownAs === undefined ? input : relative(event.shownAs);
    const masked = kind === "check" && outcome === "ok" && / \|\|? |; *(?:echo|true)\b/.test(input);
    const label = `${what} ${masked ? "exit 0 from a later command" : status}`;
    // Failures and checks are merged only if their output ends the same.
    const ending = failed || kind === "check" ? output.slice(-400).replace(TIMINGS, "") : "";
    const key = label + keyOf(body) + ending;
    return { kind, label, body, textKind: "command", detail: output, key };
  };
  let kind: EntryKind = endsTurn ? "reply" : "routine";
  if (failed) kind = "failure";
  switch (action.type) {
    case "shell": {
      const { validation, risky } = classifyCommand(action.command);
      if (risky) kind = "risky";
      else if (!failed && validation) kind = "check";
      else if (!failed && CHANGES_SOMETHING.test(action.command)) kind = "action";
      const prefix = (event.byHuman ? "the human's own " : "") + (risky ? "risky " : "");
      const folder = action.cwd ?? ".";
      const place = folder === cwd || folder === "." ? "" : `(in ${relative(folder)}) `;
      return [draft(kind, prefix + (validation ?? "shell"), place + action.command)];
    }
    case "edit":
      return action.files.map(({ path, change, added, removed }) => {
        if (failed) return draft(kind, change, relative(path));
        const detail = change === "edit" && removed ? `${added}\n[in place of]\n${removed}` : added;
        return { ...draft("edit", change, relative(path)), detail };
      });
    case "plan": {
      // Updates of one to-do list share their first step.
      const firstStep = action.text.slice(0, 200).replace(/^\[\w+\] |\n.*/gs, "");
      const label = failed ? `plan ${status}` : "plan";
      return [prose("plan", label, action.text, label + firstStep)];
    }
    case "read":
      return [draft(kind, "read", relative(action.target))];
    case "other":
      if (kind === "routine" && /^(?:task|agent|subagent)$/i.test(event.name)) kind = "action";
      return [draft(kind, "tool", `${event.name} ${action.input}`)];
  }
}

function keyOf(text: string): string {
  return text.length <= 400 ? text : hashOf(text);
}
