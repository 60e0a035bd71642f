import type { CompletionUsage } from "openai/resources/completions";
import type { Model, ModelRequest } from "../../core/model.js";
import {
  count,
  nextCallNumber,
  type PartialReply,
  type ReplyReader,
  statedCost,
  toolCall,
  toolsAndSchema,
  usageOf,
} from "./adapter.js";
import { CallCollector, type CallDelta } from "./chat-calls.js";
import { chatMessages, chatTools, withCacheMarks } from "./chat-messages.js";
import { addReasoning } from "./chat-reasoning.js";
import { cacheKey, isAzure, openAiOnly, reasoningEffort } from "./openai-only.js";

export const path = "/chat/completions";

/** Any other server may be one that ignores `tool_choice`, as Ollama's does. */
const OBEYS_TOOL_CHOICE = ["openai", "openrouter", "gemini", "xai", "deepseek", "groq"];

/** Ollama ignores the newer field, and OpenAI's reasoning models reject the older one. */
function capField({ endpoint, id }: Model): string {
  const isNewer =
    ["openai", "groq", "xai"].includes(endpoint.provider) ||
    isAzure(endpoint) ||
    /^(gpt-[5-9]|o\d)/.test(id);
  return endpoint.capField ?? (isNewer ? "max_completion_tokens" : "max_tokens");
}

function providerFields(model: Model): object {
  const effort = model.effort && reasoningEffort(model.effort);
  switch (model.endpoint.provider) {
    case "openrouter":
      // Otherwise it reroutes a failed call, and drops the parameters that a route does not know.
      return {
        provider: { allow_fallbacks: false, require_parameters: true },
        ...(effort && { reasoning: { effort } }),
      };
    case "deepseek":
      if (!model.thinks) return { thinking: { type: "disabled" } };
      return { thinking: { type: "enabled" }, ...(effort && { reasoning_effort: effort }) };
    default:
      return { ...openAiOnly(model), ...(effort && { reasoning_effort: effort }) };
  }
}

export function body(request: ModelRequest): object {
  const { model } = request;
  const { provider } = model.endpoint;
  const { tools, schema } = toolsAndSchema(request, OBEYS_TOOL_CHOICE.includes(provider));
  // DeepSeek's JSON mode takes no schema, and relies on the prompt to describe the JSON.
  const format =
    provider === "deepseek"
      ? { type: "json_object" }
      : { type: "json_schema", json_schema: { ...schema, strict: true } };
  const messages = chatMessages(request);
  const needsCacheMarks = provider === "openrouter" && model.id.includes("anthropic/");
  return {
    model: model.id,
    [capField(model)]: request.maxOutputTokens,
    stream: true,
    stream_options: { include_usage: true },
    messages: needsCacheMarks ? withCacheMarks(messages, request) : messages,
    ...chatTools(tools),
    ...(tools.length > 0 && request.finish && { tool_choice: "none" }),
    ...(schema && { response_format: format }),
    ...providerFields(model),
    ...cacheKey(request),
  };
}

/** A message or a delta. Servers add their own fields, and some require them in the next turn. */
interface ChatMessage {
  role?: string;
  content?: string | { type: string; text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: CallDelta[] | null;
  [field: string]: unknown;
}

interface ChatChunk {
  model?: string;
  choices?: {
    delta?: ChatMessage;
    message?: ChatMessage;
    finish_reason?: string | null;
    /** OpenRouter passes on the reason that the model's own server gave. */
    native_finish_reason?: string | null;
  }[];
  usage?: CompletionUsage | null;
}

export function reader(
  reply: PartialReply,
  request: ModelRequest,
): ReplyReader<ChatChunk, ChatChunk> {
  const collector = new CallCollector();
  const reasoning: Record<string, unknown> = {};
  let text = "";

  function addMessage(message: ChatMessage, isWhole: boolean): string {
    const { content, refusal, tool_calls } = message;
    for (const call of tool_calls ?? []) collector.add(call, isWhole);
    if (refusal) reply.refusal = (reply.refusal ?? "") + refusal;
    addReasoning(reasoning, message, isWhole);
    if (!Array.isArray(content)) return content ?? "";
    return content.map((part) => (part.type === "text" ? part.text : "")).join("");
  }

  function event({ model, choices, usage }: ChatChunk, isWhole = false): string {
    const choice = choices?.[0];
    // Perplexity sends both: an empty delta in a whole reply, and all of the text in a stream.
    const delta = isWhole && choice?.message ? undefined : choice?.delta;
    const piece = addMessage(delta ?? choice?.message ?? {}, !delta);
    text += piece;
    reply.answeredBy = model || reply.answeredBy;
    // Keep the first reason: a gateway may follow `length` with a `stop` of its own.
    if (/^(?:length|max_\w*tokens)$/i.test(choice?.native_finish_reason ?? ""))
      reply.stop = "length";
    reply.stop ||= choice?.finish_reason || null;
    if (!reply.stop) return piece;

    if (reply.refusal) reply.stop = "refusal";
    const calls = collector.complete(nextCallNumber(request));
    reply.toolCalls = calls.map(({ id, function: call }) =>
      toolCall(id, call.name, call.arguments),
    );
    reply.replay = {
      role: "assistant",
      content: text,
      ...reasoning,
      ...(calls.length > 0 && { tool_calls: calls }),
    };
    if (usage) reply.usage = chatUsage(usage);
    reply.statedUsd = statedCost(usage) ?? reply.statedUsd;
    return piece;
  }

  return {
    event,
    // Azure first reports on its content filter.
    isEarly: ({ choices }) => !choices?.length,
    whole(completion) {
      reply.text = event(completion, true);
    },
  };
}

function chatUsage(usage: CompletionUsage): PartialReply["usage"] {
  return usageOf({
    input: usage.prompt_tokens,
    cacheRead: usage.prompt_tokens_details?.cached_tokens,
    cacheWrite: usage.prompt_tokens_details?.cache_write_tokens,
    // Gemini and xAI count reasoning only in the total.
    output: Math.max(
      count(usage.completion_tokens),
      count(usage.total_tokens) - count(usage.prompt_tokens),
    ),
    reasoning: usage.completion_tokens_details?.reasoning_tokens,
  });
}
