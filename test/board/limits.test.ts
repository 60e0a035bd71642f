import { expect, test } from "vitest";
import { openBoard } from "../../src/index.js";
import { isHead, moduleText, rules, says, shop } from "../support/shop.js";

const READ = { tools: [{ name: "read", input: { path: "README.md", from: 1, to: 5 } }] };
/** A model that looks things up for as long as it may. */
const curious = (request) =>
  request.body.tools && request.body.tool_choice !== "none" ? READ : says();

test.each([
  ["the round's calls", "", (n) => ["review", `Task ${n}`]],
  ["the day's calls", "limits: { maxCallsPerDay: 3 }", (n) => ["ask", `Question ${n}`]],
])(
  "twelve processes racing for three of %s on a new ledger make three",
  async (_, settings, args) => {
    const { advisor, requests } = await shop([says()], { settings });
    const runs = await Promise.all(Array.from({ length: 12 }, (_, n) => advisor(...args(n))));
    expect(runs.map(({ code }) => code).sort()).toEqual([0, 0, 0, ...Array(9).fill(3)]);
    expect(requests).toHaveLength(3);
    expect((await advisor("log")).json).toHaveLength(12);
  },
);

test("a round ends with an edit or with board new, but not with a commit", async () => {
  const place = await shop([{ status: 400 }, says()], {
    settings: "board: { maxSpecialistCalls: 1 }",
  });
  const review = async (task) =>
    (await place.advisor("review", "--task", task, "-f", "src/pay.ts")).code;
  expect([
    await review("failed"),
    await review("first"),
    await review("first"),
    await review("b"),
  ]).toEqual([4, 0, 0, 3]);
  place.commit();
  expect(await review("c")).toBe(3);
  await place.advisor("board", "new");
  expect([await review("d"), await review("e")]).toEqual([0, 3]);
  place.write({ "notes.txt": "x" });
  expect(await review("f")).toBe(0);
});

test("a board is bounded by its own run, not by the round", async () => {
  const { advisor, requests } = await shop((request) => (isHead(request) ? rules() : says()), {
    settings: "board: { maxSpecialistCalls: 1 }",
  });
  await advisor("review");
  expect((await advisor("board", "convene", "Merge?", "--role", "security,scope")).code).toBe(3);
  expect((await advisor("board", "convene", "Merge?")).code).toBe(0);
  expect(requests).toHaveLength(3);
});

test.each([
  ["maxToolRounds", "", 4],
  ["the day's calls", "limits: { maxCallsPerDay: 2 }", 2],
  ["the run's ceiling", "limits: { maxUsdPerRun: 0.03 }", 1],
])("look-ups stop at %s, and the model finishes", async (_, settings, count) => {
  const { advisor, requests } = await shop(curious, { settings });
  expect([(await advisor("review")).code, requests.length]).toEqual([0, count]);
});

test("a model that will not stop looking things up fails closed", async () => {
  const { advisor, requests } = await shop([READ]);
  expect([(await advisor("review")).code, requests.length]).toEqual([4, 4]);
});

test("a server that cannot combine tools with a schema gets the schema in a turn of its own", async () => {
  const place = await shop([READ, { text: "I have seen enough." }, says()]);
  place.settings(place.server.settings().replace("api: chat", "api: chat, toolsWithSchema: false"));
  expect((await place.advisor("review")).code).toBe(0);
  const offered = place.requests.map(({ body }) => [
    Boolean(body.tools),
    Boolean(body.response_format),
  ]);
  expect(offered).toEqual([
    [true, false],
    [true, false],
    [false, true],
  ]);
});

test("a ceiling that is reached after something was sent exits 4", async () => {
  const { advisor } = await shop([says()], { settings: "limits: { maxCallsPerDay: 1 }" });
  const { code, json } = await advisor("board", "convene", "Merge?", "--role", "reviewer");
  expect([code, json.status, json.error.code]).toEqual([4, "failed", "budget_exhausted"]);
});

test("agents get half of the day's calls, and the user keeps the rest", async () => {
  const { cwd, env, advisor } = await shop([{ text: "Yes." }], {
    settings: "limits: { maxCallsPerDay: 3 }",
  });
  const board = openBoard({ cwd, env, caller: "agent" });
  expect([(await board.ask("One?")).exitCode, (await board.ask("Two?")).exitCode]).toEqual([0, 3]);
  board.close();
  expect((await advisor("ask", "Three?")).code).toBe(0);
});

test("oversized evidence is refused, split under one verdict, or reviewed in part with no pass", async () => {
  const { advisor, write, requests } = await shop([says()], {
    settings: "limits: { maxInputTokens: 5000 }",
  });
  write(
    Object.fromEntries(["a", "b", "c"].map((name) => [`src/${name}.ts`, moduleText(name, 120)])),
  );
  expect((await advisor("review")).json.error.message).toMatch(/\d +src\/a\.ts/);

  const partial = await advisor("review", "--partial");
  expect([partial.code, partial.json.verdict]).toEqual([4, "inconclusive"]);
  expect(partial.json.coverage.map(({ code }) => code)).toContain("input_limit");
  const split = await advisor("review", "--split");
  expect([split.code, split.json.coverage.every(({ state }) => state === "whole")]).toEqual([
    0,
    true,
  ]);
  expect(split.stderr).toContain(`in ${requests.length - 1} parts`);
  for (const name of "abc")
    expect(requests.slice(1).some(({ text }) => text.includes(`${name}Total119`))).toBe(true);
  expect((await advisor("status")).json.round.specialistCalls).toBe(2);
});

test("a review in parts that the ceilings cannot hold is refused before its first part", async () => {
  const settings = "limits: { maxInputTokens: 5000, maxCallsPerDay: 2 }";
  const { advisor, write, requests } = await shop([says()], { settings });
  write({ "src/big.ts": moduleText("big", 800) });
  expect([(await advisor("review", "--split")).code, requests.length]).toEqual([3, 0]);
});
