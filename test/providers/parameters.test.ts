import { describe, expect, test } from "vitest";
import { send } from "../../src/providers/send.js";
import { served } from "../support/served.js";
import {
  exchange,
  LONG_EVIDENCE,
  modelOf,
  READ,
  requestOf,
  SCHEMA,
  TOOLS,
  turnAfter,
} from "./request.js";

/** A built-in provider, pointed at a scripted server. */
async function builtIn(ref, script: object[] = [{ text: "x" }]) {
  const server = await served(script, { models: [] });
  const model = modelOf(ref, { [ref.split("/")[0]]: { baseUrl: server.url, apiKeyEnv: "KEY" } });
  return {
    server,
    ask: (changes) => send(requestOf(model, { schema: SCHEMA, ...changes }), { KEY: "k" }),
  };
}

test.each([
  [
    "anthropic/claude-sonnet-5-6",
    { output_config: { effort: "low", format: { type: "json_schema" } } },
  ],
  ["anthropic/claude-haiku-5-5", { thinking: { type: "disabled" }, max_tokens: 900 }, ["effort"]],
  ["anthropic/claude-haiku-4-5", {}, ["thinking", "effort"]],
  ["anthropic/claude-sonnet-4-6:low", { thinking: { type: "adaptive" } }],
  ["openai/gpt-6.2-sol", { prompt_cache_key: expect.any(String) }],
  ["gemini/gemini-7-next", { reasoning_effort: "low" }],
  [
    "openai/gpt-6.2-sol:high",
    { reasoning: { effort: "high" }, store: false, service_tier: "default" },
  ],
  [
    "openai/gpt-6-luna",
    { reasoning: { effort: "none" }, text: { format: { strict: true, name: "reply" } } },
  ],
  ["openai/gpt-5.5", { max_output_tokens: 900 }, ["prompt_cache_options"]],
  [
    "deepseek/deepseek-flash",
    { thinking: { type: "disabled" }, response_format: { type: "json_object" } },
  ],
  [
    "openrouter/a/b:low",
    { provider: { allow_fallbacks: false }, reasoning: { effort: "low" } },
    ["store"],
  ],
  [
    "groq/openai/gpt-oss-20b",
    { max_completion_tokens: 900, reasoning_effort: "low" },
    ["max_tokens"],
  ],
  [
    "llamacpp/any",
    { max_tokens: 900 },
    ["max_completion_tokens", "store", "service_tier", "reasoning_effort"],
  ],
  [
    "ollama/qwen3:8b",
    { think: false, truncate: false, shift: false, options: { num_predict: 900 } },
  ],
  ["ollama/qwen3:8b:high", { model: "qwen3:8b", think: true }],
  ["ollama/gpt-oss:20b", { think: "low" }],
])("%s gets its own parameters", async (ref, present, absent = []) => {
  const { server, ask } = await builtIn(ref);
  expect((await ask({})).ok).toBe(true);
  const { body } = server.requests[0];
  expect(body).toMatchObject(present);
  for (const field of absent) expect(JSON.stringify(body)).not.toContain(`"${field}"`);
});

test.each(["claude-haiku-4-5", "claude-opus-4-5-20251101", "claude-sonnet-4-20250514"])(
  "%s gets a budget for thinking, and no effort",
  async (id) => {
    const { server, ask } = await builtIn(`anthropic/${id}:low`);
    await ask({ maxOutputTokens: 8000 });
    const { thinking, output_config } = server.requests[0].body;
    expect([thinking, output_config.effort]).toEqual([
      { type: "enabled", budget_tokens: 2000 },
      undefined,
    ]);
  },
);

test("a model's family decides what it gets where the catalogue does not", () => {
  const refs = [
    "gemini/gemini-flash-lite-latest",
    "openrouter/google/gemini-2.5-flash",
    "openai/o4-mini",
  ];
  const traits = refs
    .map((ref) => modelOf(ref))
    .map(({ thinks, endpoint }) => [thinks, endpoint.toolsWithSchema]);
  expect(traits).toEqual([
    [true, true],
    [true, false],
    [true, true],
  ]);
});

test.each([
  ["/openai/v1", {}, "max_completion_tokens"],
  ["/openai/deployments/mine?api-version=1", {}, "max_completion_tokens"],
  ["/openai/v1", { capField: "max_tokens" }, "max_tokens"],
])("a deployment at %s with %j gets %s", async (path, settings, field) => {
  const server = await served([{ text: "x" }]);
  await send(
    requestOf(modelOf("lab/mine", { lab: { baseUrl: server.url + path, ...settings } })),
    {},
  );
  expect(server.requests[0].body[field]).toBe(900);
});

test("only Claude gets cache marks at OpenRouter, and only where a read can follow", async () => {
  const marks = async (id, changes) => {
    const { server, ask } = await builtIn(`openrouter/${id}`, [{ tools: [READ] }]);
    await ask({ ...changes, turns: [turnAfter(await ask(changes))] });
    return server.requests.map(
      ({ body }) => JSON.stringify(body).split("cache_control").length - 1,
    );
  };
  expect(await marks("anthropic/claude-sonnet-5.6", {})).toEqual([0, 0]);
  expect(await marks("anthropic/claude-sonnet-5.6", { tools: TOOLS })).toEqual([1, 1]);
  const shared = { tools: TOOLS, shareCache: true };
  expect(await marks("anthropic/claude-sonnet-5.6", shared)).toEqual([2, 2]);
  expect(await marks("a/b", { shareCache: true })).toEqual([0, 0]);
});

test("other seats are not released before OpenAI has read the prompt", async () => {
  const raw = `data: ${JSON.stringify({ type: "response.created", response: {} })}\n\n`;
  const starts = [];
  await exchange("responses", { raw }, { onStart: () => starts.push("early") });
  await exchange("responses", { text: "x" }, { onStart: () => starts.push("output") });
  expect(starts).toEqual(["output"]);
});

test.each([
  ["deepseek/deepseek-flash", 4300, undefined],
  ["openai/gpt-6-luna", 4096, undefined],
  ["openai/gpt-6-luna", 7000, "context_overflow"],
  ["openai/llama3", 4300, "context_overflow"],
])("%s counts 4,096 tokens of about %i, which gives %s", async (ref, inputTokens, code) => {
  const { ask } = await builtIn(ref, [{ text: "x", usage: { input: 4096 } }]);
  expect((await ask({ inputTokens })).error?.code).toBe(code);
});

test("a doubtful count in a look-up is left to the next call, but a clear cut is not", async () => {
  const lookUp = { tools: [{ name: "read", input: { path: "a.js" } }], usage: { input: 4096 } };
  const { ask } = await builtIn("openai/llama3", [
    lookUp,
    { text: "x", usage: { input: 4096 } },
    lookUp,
  ]);
  expect(await ask({ inputTokens: 4300 })).toMatchObject({
    ok: true,
    toolCalls: [{ name: "read" }],
  });
  expect((await ask({ inputTokens: 4400 })).error?.code).toBe("context_overflow");
  expect((await ask({ inputTokens: 7000 })).error?.code).toBe("context_overflow");
});

test("another Responses server gets no OpenAI-only parameter, and stores nothing", async () => {
  const { body } = await exchange("responses", { text: "x" }, { shareCache: true });
  expect(body.store).toBe(false);
  expect(JSON.stringify(body)).not.toMatch(/prompt_cache|service_tier/);
});

test.each([
  [500, 16_384],
  [9000, 16_384],
  [12_000, 32_768],
  [48_000, 81_920],
])("Ollama's window for %i tokens is %i", async (inputTokens, window) => {
  const { body } = await exchange("ollama", { text: "x" }, { inputTokens });
  expect(body.options.num_ctx).toBe(window);
});

describe.each(["anthropic/claude-sonnet-5-6", "openai/gpt-6.2-sol"])("the cache of %s", (ref) => {
  const long = { shared: LONG_EVIDENCE, tools: TOOLS };

  test("adds no cost to a call with no tools", async () => {
    const { ask } = await builtIn(ref);
    expect((await ask({ ...long, tools: [] })).usage).toMatchObject({
      cacheRead: 0,
      cacheWrite: 0,
    });
  });

  test("is read by a seat that starts after the first seat's first event", async () => {
    const { ask } = await builtIn(ref, [{ text: "x", gapMs: 20 }]);
    const seat = (brief, onStart = () => {}) =>
      ask({ shared: LONG_EVIDENCE, shareCache: true, brief, onStart });
    let second: ReturnType<typeof seat>;
    const first = await seat("security", () => {
      second = seat("architecture");
    });
    expect(first.usage.cacheWrite / first.usage.input).toBeGreaterThan(0.99);
    expect((await second).usage).toMatchObject({
      cacheRead: first.usage.cacheWrite,
      cacheWrite: 0,
    });
  });

  test("is read by the next tool turn", async () => {
    const { ask } = await builtIn(ref, [{ tools: [READ] }]);
    const first = await ask(long);
    const turns = [turnAfter(first)];
    const second = await ask({ ...long, turns });
    expect(second.usage.cacheRead).toBe(first.usage.input);
    const third = await ask({ ...long, turns: [...turns, turnAfter(second)] });
    expect(third.usage.cacheRead).toBe(second.usage.input);
    expect((await ask({ ...long, turns, finish: true })).usage.cacheWrite).toBe(0);
  });
});
