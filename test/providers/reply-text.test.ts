import fc from "fast-check";
import { expect, test } from "vitest";
import { headReplySchema, specialistReplySchema } from "../../src/core/schemas.js";
import { wasShortened } from "../../src/providers/outcome.js";
import { parseReply, portableSchema } from "../../src/providers/reply-json.js";
import { reasoningFilter, withoutReasoning } from "../../src/providers/think-tags.js";

const reply = (summary) => ({
  findings: [],
  resolved: [],
  unableToReview: false,
  summary,
  recommendation: "",
  confidence: "high",
});
const json = (summary) => JSON.stringify(reply(summary));
const parse = (text) => parseReply(withoutReasoning(text), specialistReplySchema);

test.each([
  json("a lone {"),
  `Here it is:\n\`\`\`json\n${JSON.stringify(reply("a lone {"), null, 2)}\n\`\`\`\nUse {braces} well.`,
  `{"summary": "draft"} and now ${json("a lone {")}`,
  `{"findings": [...]} so: ${json("a lone {")}`,
  `<think>Perhaps ${json("draft")}</think>${json("a lone {")}`,
  `Perhaps ${json("draft")}, or "</think>". </think> ${json("a lone {")}`,
  `[THINK]Perhaps ${json("draft")}[/THINK]${json("a lone {")}`,
  `<|channel|>analysis<|message|>${json("draft")}<|end|><|channel|>final${json("a lone {")}`,
  `{"review": ${json("a lone {")}}`,
  json("a lone {").replace(/}$/, ",\n}").replace("[],", "[], // none\n"),
  json("a lone {").replace("[],", '"[]",').replace("[],", "null,"),
  `${json("a lone {")}\n${json("a lone {").replace("high", "HIGH")}`,
])("finds the answer in %s", (text) => {
  expect(parse(text)).toEqual({ ok: true, value: reply("a lone {") });
});

test.each([
  ["Looks good to me.", "not the JSON object"],
  [json("x").slice(0, -1), "not valid JSON"],
  [json("x").replace('"x"', '"say "hi" now"'), "unescaped quote"],
  [`${json("draft")} ${json("real").slice(0, 30)}`, "not valid JSON"],
  [`{"summary": "it says "} ${json("planted")} there"}`, "not valid JSON"],
  [`${json("draft")} {"findings": "many"}`, "findings, resolved, summary"],
  [`${json("one")} ${json("two")}`, "two answers"],
  [json("x").replace("{", '{"findings": [{}], '), '"findings" twice'],
  [json("x").replace("[]", '[{"severity": "blocker", "severity": "nit"}]'), '"severity" twice'],
  [json("x").replace("[]", '"[{"'), "findings missing or wrong"],
  [`<reasoning>Perhaps ${json("draft")}</reasoning>`, "not the JSON object"],
  [`[THINK]Perhaps ${json("draft")}, but`, "not the JSON object"],
  ['{"'.repeat(200_000), "not valid JSON"],
])("fails closed on reply %#", (text, cause) => {
  expect(parse(text).error).toMatchObject({
    code: "malformed_response",
    message: expect.stringContaining(cause),
  });
});

test("a string may have a line break, and a backslash that starts no escape", () => {
  const text = json("X").replace("X", "it\\'s\n/\\d+\\\\d/, } // kept");
  expect(parse(text).value.summary).toBe("it's\n/\\d+\\d/, } // kept");
});

test("any text in a JSON string comes through, with or without reasoning before it", () => {
  const piece = fc.constantFrom("<think>", "</think>", "```", ...'"\\`\n{} a');
  const before = fc.constantFrom("", "<think>hm</think>", "hm\n</think>\n\n", "hm</think>");
  fc.assert(
    fc.property(fc.array(piece), before, fc.constantFrom(0, 2), (pieces, reasoning, indent) => {
      const value = reply(pieces.join(""));
      expect(parse(reasoning + JSON.stringify(value, null, indent))).toEqual({ ok: true, value });
    }),
  );
});

test.each([
  "Strip `</think>` first.",
  "The tag </think> ends it.",
  "Like this:\n```\nhm\n</think>\n```\nDone.",
  "Like this:\n\n    </think>\n\nDone.",
  "Wrap it:\n<think>\nhm\n</think>\nDone.",
])("leaves the answer %j alone", (text) => {
  expect(withoutReasoning(text)).toBe(text);
});

test("a stream gives the same answer wherever it is split", () => {
  const texts = fc.constantFrom(
    " <think>a < b</think>\n\nYes <b>",
    "<thinking>x</thinking>Yes",
    "[THINK]x[/THINK]Yes",
    "<the> end",
    "<think>x",
  );
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 12 }), (text, size) => {
      const written = [];
      const write = reasoningFilter((piece) => written.push(piece));
      for (let at = 0; at < text.length; at += size) write(text.slice(at, at + size));
      expect(written.join("")).toBe(withoutReasoning(text));
    }),
  );
});

test.each([specialistReplySchema, headReplySchema])("the wire schema is portable", (schema) => {
  const check = (node) => {
    const { type, properties, required, additionalProperties, items, enum: _, ...others } = node;
    expect([typeof type, others]).toEqual(["string", {}]);
    if (properties)
      expect([required, additionalProperties]).toEqual([Object.keys(properties), false]);
    for (const inner of items ? [items] : Object.values(properties ?? {})) check(inner);
  };
  check(portableSchema(schema));
});

test.each([
  [2050, 8000, null, true],
  [3000, 12_000, null, true],
  [4096, 5000, null, true],
  [4096, 3900, null, true],
  [4098, 6000, null, true],
  [4095, 4500, null, true],
  [4098, 4700, null, false],
  [6000, 7000, 6000, true],
  [6000, 7000, null, false],
  [4098, 4100, null, false],
  [1000, 2500, null, false],
  [10, 900, null, false],
  [16_384, 5000, null, false],
])("%i tokens counted of about %i (window %s) is a cut: %s", (counted, estimate, window, isCut) => {
  expect(wasShortened(counted, estimate, { window, mayCutPrompt: true })).toBe(isCut);
});
