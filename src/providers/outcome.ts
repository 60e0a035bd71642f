import { parseJson } from "../core/decode.js";
import type { Model, ModelRequest } from "../core/model.js";
import type { PartialReply } from "./apis/adapter.js";
import {
  ASK_AGAIN,
  cutOff,
  emptyReply,
  Failure,
  malformed,
  overflowFix,
  REWORD,
} from "./failure.js";

/** The stop reasons of the four APIs and of servers that copy them. Any other is a failure. */
const NORMAL = /^(stop|end|end_turn|end_of_(turn|text|sequence)|eo[st](_token)?|completed?)$/;
const TOOL_TURN = /^(tool_use|(tool|function)_calls?)$/;
const AT_CAP = ["max_tokens", "max_output_tokens", "length"];
const OUT_OF_CONTEXT = ["model_context_window_exceeded", "model_length"];
const REFUSED = /^(refusal|content_filter|safety|recitation|prohibited_content|guardrail)/;
const UNFINISHED = [
  "incomplete",
  "max_messages",
  "reasoning_deadline_exceeded",
  "pause_turn",
  "stop_sequence",
];

function atCap({ model, maxOutputTokens }: ModelRequest, { usage, text }: PartialReply): Failure {
  const cap = `its cap of ${maxOutputTokens} output tokens`;
  if (text.trim() && (usage?.reasoning ?? 0) < maxOutputTokens / 2) {
    const message = `${model.ref} was cut off before the end of its answer, at or below ${cap}.`;
    const fix =
      "Raise the role's cap (board.specialistMaxTokens, board.headMaxTokens or " +
      "limits.advisorMaxTokens) or narrow the task. On a local server, check the context size too.";
    return new Failure("truncated", message, fix);
  }
  const message = `${model.ref} spent ${cap} on reasoning before it had answered.`;
  const fix =
    model.thinks && model.maxReasoningTokens === null
      ? "Raise limits.reasoningTokens, or name a lower :EFFORT."
      : `Name the model as ${model.ref}:low, which adds limits.reasoningTokens to the cap.`;
  return new Failure("truncated", message, fix);
}

/** llama.cpp's Responses API reports a reply as complete even when it stopped at the cap. */
function hidesCap(
  { model, maxOutputTokens }: ModelRequest,
  { usage, text }: PartialReply,
): boolean {
  const mayHide = model.endpoint.api === "responses" && model.endpoint.provider !== "openai";
  return mayHide && usage?.output === maxOutputTokens && parseJson(text) === undefined;
}

/** Throws unless the model read the whole prompt and finished normally. */
export function requireNormalEnd(request: ModelRequest, reply: PartialReply): void {
  const { model, inputTokens } = request;
  const { usage, toolCalls } = reply;
  const stop = reply.stop === null ? null : String(reply.stop).toLowerCase();
  const overflow = (cause: string): Failure =>
    new Failure("context_overflow", `${model.ref} ${cause}.`, overflowFix(model));

  if (stop === null && !reply.ended) throw cutOff(model);
  if (stop === null) throw malformed(model, "a reply that does not say why it stopped");
  if (REFUSED.test(stop)) {
    const message = `${model.ref} refused to answer (${reply.refusal || stop}).`;
    throw new Failure("model_refused", message, REWORD);
  }
  if (OUT_OF_CONTEXT.includes(stop)) throw overflow("ran out of context while answering");
  // After a look-up, the next call sends this prompt again with more, and its count settles a doubt.
  const mayCutPrompt = model.mayCutPrompt && toolCalls.length === 0;
  if (usage && wasShortened(usage.input, inputTokens, { ...model, mayCutPrompt })) {
    const read = `${usage.input} tokens of about ${inputTokens}`;
    if (wasShortened(usage.input, inputTokens, { ...model, mayCutPrompt: false }))
      throw overflow(`read only ${read}: the server cut the prompt`);
    const message = `${model.ref} read ${read}. That is a window's size, so it may have cut the prompt.`;
    const fix = `${overflowFix(model)} If the window is larger, add a sentence to the task or question.`;
    throw new Failure("context_overflow", message, fix);
  }
  if (AT_CAP.includes(stop) || hidesCap(request, reply)) throw atCap(request, reply);
  if (!NORMAL.test(stop) && !(TOOL_TURN.test(stop) && toolCalls.length > 0)) {
    const code = UNFINISHED.includes(stop) ? "truncated" : "malformed_response";
    const message = `${model.ref} did not end normally: its stop reason is "${stop}".`;
    throw new Failure(code, message, ASK_AGAIN);
  }
  if (toolCalls.some(({ id, name }) => typeof id !== "string" || typeof name !== "string"))
    throw malformed(model, "a tool call that has no name or id");
  if (toolCalls.length === 0 && !reply.text.trim()) throw emptyReply(model);
}

/** No server cuts a prompt with fewer tokens than this. */
const SMALLEST_CUT = 1600;

/** Our estimate may exceed a server's count by this much: the schema, dropped tools, and error. */
const SLACK = 2000;

/** A cut prompt fills the window or half of it, give or take this many special tokens. */
const SPECIAL_TOKENS = 4;

/**
 * Whether the server cut the prompt, judged by its token count (cached tokens included) and our
 * estimate. Tokenizers differ, so the count must be far too low or equal to a window size. An
 * honest count can be that too, so it takes more to suspect a vendor's own server.
 */
export function wasShortened(
  counted: number,
  estimate: number,
  { window, mayCutPrompt }: Pick<Model, "window" | "mayCutPrompt">,
): boolean {
  if (estimate < SMALLEST_CUT) return false;
  if (counted < estimate / 2 && estimate - counted > SLACK) return true;
  const powerOfTwo = Math.max(1024, 2 ** Math.round(Math.log2(counted)));
  return [powerOfTwo, window ?? powerOfTwo].some((size) => {
    if (Math.abs(counted - size) > SPECIAL_TOKENS) return false;
    // No window holds more than its size. So a higher count is half of a window twice as large,
    // and a prompt that was cut to it was twice as long.
    if (!mayCutPrompt || counted > size) return estimate > size * 1.4;
    return estimate > size * (counted === size ? 0.75 : 1.05);
  });
}
