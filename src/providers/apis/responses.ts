import type * as Api from "openai/resources/responses/responses";
import type { ReasoningEffort } from "openai/resources/shared";
import type { LookupRound, ModelRequest } from "../../core/model.js";
import {
  mayContinue,
  nextCallNumber,
  type PartialReply,
  type ReplyReader,
  roundParts,
  statedCost,
  toolCall,
  toolsAndSchema,
  usageOf,
} from "./adapter.js";
import { cacheKey, openAiOnly, reasoningEffort, takesCacheOptions } from "./openai-only.js";

export const path = "/responses";

function turnItems(turn: LookupRound): Api.ResponseInputItem[] {
  const { replay, results, userText } = roundParts(turn);
  const items = replay as Api.ResponseInputItem[];
  if (results.length === 0) return [...items, { role: "user", content: userText }];
  const outputs = results.map(({ id, text }) => ({
    type: "function_call_output" as const,
    call_id: id,
    output: text,
  }));
  return [...items, ...outputs];
}

export function body(request: ModelRequest): Api.ResponseCreateParamsStreaming {
  const { model, prompt, turns, finish } = request;
  const { tools, schema } = toolsAndSchema(request, true);
  const setsCache = takesCacheOptions(model);
  const breakpoint = setsCache &&
    request.shareCache && { prompt_cache_breakpoint: { mode: "explicit" as const } };
  // Implicit caching costs extra. It pays off only if another turn reads or wrote the cache.
  const cachesLoop = turns.length > 0 || mayContinue(request);
  const content: Api.ResponseInputText[] = [
    { type: "input_text", text: prompt.shared, ...breakpoint },
    { type: "input_text", text: prompt.brief },
  ];
  return {
    model: model.id,
    max_output_tokens: request.maxOutputTokens,
    stream: true,
    store: false,
    ...openAiOnly(model),
    ...cacheKey(request),
    instructions: prompt.system,
    input: [
      { role: "user", content: content.filter(({ text }) => text) },
      ...turns.flatMap(turnItems),
    ],
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({ type: "function", ...tool, strict: false })),
      ...(finish && { tool_choice: "none" }),
    }),
    ...(schema && { text: { format: { type: "json_schema", ...schema, strict: true } } }),
    ...(model.effort && {
      reasoning: { effort: reasoningEffort(model.effort) as ReasoningEffort },
    }),
    ...(setsCache && { prompt_cache_options: { mode: cachesLoop ? "implicit" : "explicit" } }),
  };
}

/** Commentary is text that a model writes before its answer. */
function isAnswer(item: Api.ResponseOutputItem): item is Api.ResponseOutputMessage {
  return item.type === "message" && item.phase !== "commentary";
}

export function reader(
  reply: PartialReply,
  request: ModelRequest,
): ReplyReader<Api.ResponseStreamEvent, Api.Response> {
  const skipped = new Set<number>();
  const streamed: Api.ResponseOutputItem[] = [];

  function whole({ model, output, usage, status, incomplete_details }: Api.Response): void {
    // Some servers do not repeat in the final event what they have streamed.
    const items = output?.length ? output : streamed;
    const parts = items.filter(isAnswer).flatMap((message) => message.content);
    const refusal = parts.find((part) => part.type === "refusal");
    if (items.length > 0)
      reply.text = parts.map((part) => (part.type === "output_text" ? part.text : "")).join("");
    reply.toolCalls = items
      .filter((item) => item.type === "function_call")
      .map((call, index) => {
        call.call_id ||= `call_${nextCallNumber(request) + index}`;
        return toolCall(call.call_id, call.name, call.arguments);
      });
    reply.replay = items;
    reply.answeredBy = model;
    reply.usage = usageOf({
      input: usage?.input_tokens,
      cacheRead: usage?.input_tokens_details?.cached_tokens,
      cacheWrite: usage?.input_tokens_details?.cache_write_tokens,
      output: usage?.output_tokens,
      reasoning: usage?.output_tokens_details?.reasoning_tokens,
    });
    reply.statedUsd = statedCost(usage);
    reply.refusal = refusal?.refusal ?? null;
    const cut = items.filter(isAnswer).find((message) => message.status === "incomplete");
    reply.stop = refusal
      ? "refusal"
      : (incomplete_details?.reason ?? cut?.status ?? status ?? null);
    reply.ended = true;
  }

  return {
    whole,
    isEarly: ({ type }) => /^(response\.(created|queued|in_progress)|keepalive)$/.test(type),
    event(event) {
      switch (event.type) {
        case "response.created":
          reply.answeredBy = event.response.model;
          break;
        case "response.output_item.added":
          if (!isAnswer(event.item)) skipped.add(event.output_index);
          break;
        case "response.output_item.done":
          streamed.push(event.item);
          break;
        case "response.output_text.delta":
          // llama.cpp sends no index, so its deltas always belong to the answer.
          if (event.output_index !== undefined && skipped.has(event.output_index)) break;
          return event.delta;
        case "response.completed":
        case "response.incomplete":
        case "response.failed":
          whole(event.response);
      }
      return "";
    },
  };
}
