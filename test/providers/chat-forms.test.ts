import { describe, expect, test } from "vitest";
import { send } from "../../src/providers/send.js";
import { writtenCalls } from "../../src/providers/written-calls.js";
import { served } from "../support/served.js";
import { APIS, exchange, modelAt, requestOf, SCHEMA, turnAfter } from "./request.js";

const properties = { path: { type: "string" }, from: { type: "integer" } };
const tools = [{ name: "read", description: "Reads.", parameters: { type: "object", properties } }];
const input = { path: "a.ts", from: 3 };
const ARGS = JSON.stringify(input);
const CALL = `{"name": "read", "arguments": ${ARGS}}`;

async function streamed(deltas, finish_reason = "tool_calls") {
  const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason }];
  const raw = choices
    .map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`)
    .join("");
  return (await exchange("chat", { raw })).reply;
}

const piece = (name, args, id = undefined) => ({
  tool_calls: [{ index: 0, id, function: { name, arguments: args } }],
});

test("only reasoning and signatures go back to the server", async () => {
  const call = { id: "c", position: 1, function: { name: "read", arguments: ARGS } };
  const { replay } = await streamed([
    { reasoning: "Let me ", channel: "analysis", padding: "xx" },
    { reasoning: "look", annotations: [], tool_calls: [call] },
  ]);
  expect(replay).toEqual({
    role: "assistant",
    content: "",
    reasoning: "Let me look",
    tool_calls: [{ id: "c", type: "function", function: call.function }],
  });
});

test("pieces of reasoning are joined into signed blocks, and encrypted ones stay apart", async () => {
  const text = (fields) => ({ type: "reasoning.text", index: 0, ...fields });
  const sealed = (data) => ({ type: "reasoning.encrypted", index: 0, data });
  const pieces = [
    ...[{ text: "ha", signature: "" }, { text: "ha" }, { signature: "one" }].map(text),
    ...[{ text: "next" }, { text: "", signature: "two" }].map(text),
    ...["x", "y"].map(sealed),
  ];
  const deltas = pieces.map((each) => ({ reasoning_details: [each] }));
  expect((await streamed([...deltas, piece("read", ARGS)])).replay.reasoning_details).toEqual([
    text({ text: "haha", signature: "one" }),
    text({ text: "next", signature: "two" }),
    sealed("x"),
    sealed("y"),
  ]);
});

const [HEAD, TAIL] = [ARGS.slice(0, 9), ARGS.slice(9)];

test.each([
  ["whole, without ids", 2, [piece("read", ARGS), piece("read", ARGS)]],
  ["in pieces, without ids", 2, [piece("read", ARGS), piece("read", ""), piece(null, ARGS)]],
  ["with the name in each piece", 1, [piece("read", HEAD), piece("read", TAIL), piece("read", "")]],
  ["with a late id", 1, [piece("read", HEAD), piece("read", TAIL, "c")]],
  ["sent twice", 1, [piece("read", ARGS, "c"), piece("read", ARGS, "c")]],
  ["with the same id", 2, [piece("read", ARGS, "c"), piece("read", `${ARGS} `, "c")]],
])("calls with one index, %s", async (_, count, deltas) => {
  const { toolCalls } = await streamed(deltas);
  expect(toolCalls.map((call) => call.input)).toEqual(Array(count).fill(input));
  expect(new Set(toolCalls.map(({ id }) => id)).size).toBe(count);
});

test.each([
  ["eos", undefined],
  ["eos_token", undefined],
  ["STOP", undefined],
  ["COMPLETE", undefined],
  ["MAX_TOKENS", "truncated"],
  ["model_length", "context_overflow"],
  ["SAFETY", "model_refused"],
  ["abort", "malformed_response"],
])("the stop reason %s gives %s", async (stop, code) => {
  expect((await streamed([{ content: "Fine." }], stop)).error?.code).toBe(code);
});

describe("tool calls that are written as text", () => {
  const read = (text, schema = SCHEMA) => writtenCalls(text, { tools, schema } as never);

  test.each([
    CALL,
    `I will look.\n<tool_call>\n${CALL}\n</tool_call>`,
    `\`\`\`json\n${CALL}\n\`\`\``,
    `[TOOL_CALLS][${CALL}]`,
    `[TOOL_CALLS]read[ARGS]${ARGS}`,
    `<|python_tag|>{"name": "read", "parameters": ${ARGS}}`,
    JSON.stringify({ type: "function", function: { name: "read", arguments: ARGS } }),
    `<function=read>${ARGS}</function>`,
    `<｜tool▁call▁begin｜>read<｜tool▁sep｜>${ARGS}<｜tool▁call▁end｜>`,
    `<|tool_call_begin|>functions.read:0<|tool_call_argument_begin|>${ARGS}<|tool_call_end|>`,
    `[read(path="a.ts", from=3)]`,
    `{"tool": "read", "args": ${ARGS}}`,
    "<tool_call>\n<function=read>\n<parameter=path>\na.ts\n</parameter>\n<parameter=from>\n3\n</parameter>\n</function>\n</tool_call>",
    '<invoke name="read"><parameter name="path">a.ts</parameter><parameter name="from">3</parameter></invoke>',
    "<tool_call>read\n<arg_key>path</arg_key><arg_value>a.ts</arg_value><arg_key>from</arg_key><arg_value>3</arg_value></tool_call>",
  ])("are read from %j", (text) => {
    expect(read(text)).toMatchObject([{ name: "read", input }]);
    expect(read(`${text}\n${text.replace("I will look.", "")}`)).toHaveLength(2);
  });

  test.each([
    [JSON.stringify({ summary: `<tool_call>${CALL}</tool_call>` }), SCHEMA],
    [`<tool_call>${CALL}</tool_call>\n{"summary": "Fine."}`, SCHEMA],
    [CALL.replace("read", "write"), SCHEMA],
    [`Call read(path="a.ts")`, null],
    [`Send this:\n${CALL}`, null],
    [`It looks like this:\n\`\`\`\n<tool_call>${CALL}</tool_call>\n\`\`\``, null],
  ])("are not read from %j", (text, schema) => {
    expect(read(text, schema)).toEqual([]);
  });

  test.each(APIS)("get their results as text from %s", async (api) => {
    const server = await served([{ text: `<tool_call>${CALL}</tool_call>` }, { text: "Fine." }]);
    const model = modelAt(server.url, api);
    const turns = [turnAfter(await send(requestOf(model, { tools }), {}))];
    await send(requestOf(model, { tools, turns }), {});
    const { messages, input: items } = server.requests[1].body;
    expect((messages ?? items).slice(-2)).toMatchObject([
      { role: "assistant" },
      { role: "user", content: expect.stringContaining("the result") },
    ]);
  });
});

test("a cut counts although the reply as a whole claims a normal end", async () => {
  const message = { content: "Fine" };
  const choices = [{ message, finish_reason: "stop", native_finish_reason: "MAX_TOKENS" }];
  const content = [{ type: "output_text", text: "Fine" }];
  const output = [{ type: "message", status: "incomplete", content }];
  for (const [api, body] of Object.entries({
    chat: { choices },
    responses: { status: "completed", output },
  })) {
    const { reply } = await exchange(api, { raw: JSON.stringify(body) });
    expect(reply.error.code).toBe("truncated");
  }
});

test("a whole reply that also has an empty delta is read", async () => {
  const choice = { delta: { content: "" }, message: { content: "Fine." }, finish_reason: "stop" };
  const { reply } = await exchange("chat", { raw: JSON.stringify({ choices: [choice] }) });
  expect(reply).toMatchObject({ ok: true, text: "Fine." });
});

test("the last event needs no empty line after it", async () => {
  const choices = [{ delta: { content: "Fine." }, finish_reason: "stop" }];
  const { reply } = await exchange("chat", { raw: `data: ${JSON.stringify({ choices })}\n` });
  expect(reply).toMatchObject({ ok: true, text: "Fine." });
});
