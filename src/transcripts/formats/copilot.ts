import { isObject } from "../../core/decode.js";
import { toolCall } from "../actions.js";
import { BoundedMap } from "../bounded-map.js";
import { fields, integer, type JsonRecord, objects, string } from "../json.js";
import {
  type CallResult,
  exited,
  numberIn,
  rejected,
  type Timeline,
  unfinished,
} from "../timeline.js";
import type { AgentFormat, RecordReader, SessionHeader } from "./format.js";

const NEVER_RAN = /^(?:The user rejected|Denied by |Permission (?:denied and|to run this tool))/;
/** The host ends a command's output with its state, in angle brackets. */
const EXIT_CODE = /<[^<>\n]*(?:exited|completed) with exit code (-?\d+)>\s*$/;
const RUNNING = /<command [^<>\n]*?(?:shell|session) ?id: ([\w.-]+)[^<>]*>\s*$/i;
const SHELL_FOLLOW_UP = /^(?:read|write)_(?:bash|powershell)$/;
const MAX_SHELLS = 200;

/** GitHub Copilot CLI. Its log has no branches: a rewind removes the events from the file. */
export const copilot: AgentFormat = { name: "copilot-cli", header, reader };

function header({ type, data }: JsonRecord): SessionHeader | null {
  if (!isObject(data) || !/^(?:session\.(?:start|resume)|user\.message)$/.test(string(type)))
    return null;
  return { cwd: string(fields(data.context).cwd), complete: true };
}

function reader(timeline: Timeline): RecordReader {
  /** For each shell that still runs, the call that started it. */
  const running = new BoundedMap<string, string>(MAX_SHELLS);
  /** For each call that reads from such a shell, the same. */
  const followUps = new BoundedMap<string, string>(MAX_SHELLS);

  function start(data: JsonRecord, line: number, byHuman: boolean): void {
    const id = string(data.toolCallId);
    const args = fields(data.arguments);
    const isFollowUp = SHELL_FOLLOW_UP.test(string(data.toolName));
    const first = isFollowUp ? running.get(string(args.shellId, args.sessionId)) : undefined;
    if (first) followUps.set(id, first);
    else if (!timeline.pending(id))
      timeline.call(line, id, {
        ...toolCall(data.toolName, data.arguments),
        ...(byHuman && { byHuman }),
      });
  }

  function complete(data: JsonRecord, line: number): void {
    const id = followUps.get(string(data.toolCallId)) ?? string(data.toolCallId);
    const result = resultOf(data, timeline.pending(id)?.action.type === "shell");
    const shell = result.outcome === "unknown" && RUNNING.exec(result.output.slice(-500))?.[1];
    if (shell) running.set(shell, id);
    timeline.result(line, id, result);
  }

  function notify({ content, kind }: JsonRecord, line: number): void {
    const { shellId, exitCode } = fields(kind);
    const id = running.get(string(shellId));
    if (id && integer(exitCode) !== null) {
      timeline.result(line, id, exited(integer(exitCode), ""));
      running.delete(string(shellId));
    }
    timeline.say("relayed", line, string(content));
  }

  function user({ content, source, isAutopilotContinuation }: JsonRecord, line: number): void {
    // A skill, another agent and the autopilot also write in the user's role.
    if (isAutopilotContinuation === true) timeline.say("host", line, string(content));
    else if (source && source !== "user") timeline.say("relayed", line, string(content));
    else timeline.user(line, string(content));
  }

  function see({ type, data: given, agentId }: JsonRecord, line: number): void {
    const data = fields(given);
    // A subagent's own steps are in the same file.
    if (agentId || data.parentToolCallId) return;
    timeline.think(line, type === "assistant.reasoning" ? data.content : data.reasoningText);
    if (type === "user.message") user(data, line);
    else if (type === "assistant.message") timeline.say("assistant", line, string(data.content));
    else if (type === "session.task_complete")
      timeline.say("assistant", line, string(data.summary));
    else if (type === "tool.execution_start") start(data, line, false);
    else if (type === "tool.user_requested") start(data, line, true);
    else if (type === "tool.execution_complete") complete(data, line);
    else if (type === "system.notification") notify(data, line);
    else if (type === "session.compaction_complete")
      timeline.say("relayed", line, string(data.summaryContent));
    else if (type === "abort") timeline.interrupt(line);
  }
  return { see };
}

/** `success` says only that the tool worked. A command that fails has it too. */
function resultOf(data: JsonRecord, isShell: boolean): CallResult {
  const error = fields(data.error);
  const output = string(fields(data.result).content, error.message);
  const failed = data.success === false;
  if (failed && (/^(?:denied|rejected)$/.test(string(error.code)) || NEVER_RAN.test(output)))
    return rejected(output);
  const status = isShell ? output.slice(-500) : "";
  // A long output is saved to a file, so its exit code may be only in a field.
  const blocks = [fields(data.shellExecution), ...objects(fields(data.result).contents)];
  const stated = blocks.find((block) => integer(block.exitCode) !== null);
  const exitCode = integer(stated?.exitCode) ?? numberIn(status, EXIT_CODE);
  if (exitCode === null && !failed && RUNNING.test(status)) return unfinished(output);
  return exited(exitCode, output, failed);
}
