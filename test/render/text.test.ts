import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { renderResult } from "../../src/render/result.js";
import {
  board,
  call,
  coloured,
  finding,
  plain,
  problem,
  render,
  request,
  result,
  seat,
} from "./results.js";

function expectInOrder(output, parts) {
  let rest = output;
  for (const part of parts) {
    expect(rest).toContain(part);
    rest = rest.slice(rest.indexOf(part) + part.length);
  }
}

test("a clean result is one line", async () => {
  expect(await render(result())).toBe(
    "✓ ok · no findings · uncommitted work · lab/big · 4,200 tokens in, 310 out · $0.0115 · next: advisor show r7k2m9",
  );
});

test("the one line lists dismissals, summaries, redactions and look-ups", async () => {
  const { coverage, redactions, calls } = board();
  const output = await render(
    result({
      coverage,
      redactions,
      calls,
      withheld: 2,
      findings: [finding({ state: "dismissed" })],
    }),
  );
  expect(output).not.toContain("\n");
  expectInOrder(output, [
    "1 dismissed",
    "2 withheld",
    "yarn.lock (lockfile)",
    "stripe-key at .env:2",
    "read src/order.ts",
  ]);
});

test.each([
  ["input_limit", "Review all of it with --split"],
  ["ignored_by_change", "Merge the change's ignore pattern"],
  [undefined, "Remove the cause"],
])("a gap with the code %s gets its own fix", async (code, fix) => {
  const coverage = [
    { source: "a.ts", state: "omitted", reason: "input limit.ts is private", code },
  ];
  expect(await render(result({ coverage, verdict: "inconclusive", exitCode: 4 }))).toContain(fix);
});

test.each([
  [{ record: "r1", finding: "eff86476", number: 3 }, "finding 3 (eff86476)"],
  [{ record: "r1", finding: "eff86476" }, "finding eff86476"],
  [{ record: "r1", finding: null }, "record r1"],
])("a follow-up names what it follows: %j", async (follows, name) => {
  expect(await render(result({ command: "ask", answer: "No.", follows }))).toContain(name);
});

test("a long answer to the user's own question is never cut", async () => {
  const summary = "The test fails because the clock is read twice. ".repeat(6).trim();
  expect(
    await render(result({ question: "Why does it fail?", seats: [seat({ summary })] })),
  ).toContain(summary);
});

test("a board's report has everything, the failed seat first", async () => {
  const output = await render(board());
  expectInOrder(output, [
    "2 new, 1 still open · uncommitted work",
    "debugger (lab/big) failed: rate_limited",
    "Fix: Wait a minute",
    "blocker  A refund can exceed",
    "src/pay.ts:12 · f3a91c2e · reviewer, security",
    "│ return send(amount);",
    "Fix: Reject an amount",
    "Unverified",
    "An invented call",
    "Still open\n  n1  nit      A vague name  src/pay.ts:12\n",
    "Overruled by the Head: One worker runs it.",
    "Refuted: The caller closes it.",
    "Head of Board: revise",
    "Dissent: security would stop.",
    "2. Add a test.",
    "yarn.lock (lockfile)",
    "stripe-key at .env:2",
    "read src/order.ts:1-80",
    "reviewer used lab/small after lab/big gave model_unavailable",
    "security's answer in r1b4x0",
    "The change edits WATCHDOG.md.",
    "✗ Head: revise · 2 findings, 1 unverified, 2 set aside, 1 dismissed, 3 withheld",
  ]);
  expect(output).not.toContain("A settled matter");
  expect(output.split(problem.message)).toHaveLength(2);
});

test.each([40, 80, 120])("it fits %i columns, and colour changes nothing else", async (width) => {
  const output = await render(board(), "text", plain(width));
  expect(output.split("\n").filter((row) => row.length > width)).toEqual([]);
  const painted = await render(board(), "text", coloured(width));
  expect(painted).not.toBe(output);
  expect(stripVTControlCharacters(painted)).toBe(output);
});

test("an unknown cost is never 0", async () => {
  const unknown = call({ usd: null, usage: null });
  expect(await render(result({ calls: [unknown] }))).toContain("tokens unknown · cost unknown");
  expect(await render(result({ calls: [call(), unknown] }))).toContain(
    "$0.0115 (1 call of unknown cost)",
  );
  expect(await render(result({ calls: [call({ usd: 0.00001 })] }))).toContain("<$0.0001");
});

test("an answer is printed once", async () => {
  const asked = result({
    command: "ask",
    verdict: null,
    scope: null,
    seats: [],
    answer: "Use a **queue**.",
  });
  expect(await render(asked)).toMatch(/^Use a \*\*queue\*\*\.\n\n✓ answered · lab\/big/);
  expect(await renderResult(asked, "text", { terminal: plain(), streamed: true })).toMatch(
    /^✓ answered/,
  );
});

test("a dry run has the exact text, then the figures, and ends with the next step", async () => {
  const { redactions } = board();
  const preview = result({
    status: "previewed",
    verdict: null,
    calls: [],
    requests: [request()],
    redactions,
    notices: ["Set a key."],
  });
  expect(await render(preview, "text", plain(40))).toContain(`\n${request().text}\n`);
  const output = await render(preview);
  expectInOrder(output, [
    "at most $0.0920",
    "300  src/pay.ts",
    "8,900",
    "8,000 are for reasoning",
    "stripe-key",
    "at most $0.12",
  ]);
  expect(output).toMatch(/Set a key\.$/);
});

const lastLine = (output) => output.split("\n").at(-1);
const numbered = (count, rest) =>
  Array.from({ length: count }, (_, at) => finding({ id: `f${at}`, number: at + 1, ...rest }));

test("a review opens with its news, and findings that were seen take a line each", async () => {
  const seen = numbered(3, {
    state: "open",
    title: "A long title ".repeat(9),
    why: "Seen before.",
  });
  const review = result({
    verdict: "blocker",
    exitCode: 1,
    findings: [...seen, finding({ number: 9 })],
    fixed: [{ id: "x1", number: 7, title: "A lost update", how: "its code was edited" }],
  });
  const output = await render(review, "text", plain(80));
  expect(output).toMatch(/^1 new, 1 fixed, 3 still open · .*\n\n {2}7 {2}fixed +A lost update/);
  expect(output).toMatch(/Still open\n( {2}\d {2}blocker {2}A long.*… {2}src\/pay.ts:12\n){3}\n/);
  expect(output).not.toContain("Seen before.");
  expect(lastLine(output)).toBe("✗ blocker · 4 findings · next: advisor show 1");
  const full = await renderResult(review, "text", { terminal: plain(80), length: "full" });
  expect(full).toContain("Seen before.");
});

test("a push that passes takes a few lines, however many findings it has", async () => {
  const findings = numbered(12, { severity: "concern" });
  const pushed = result({ verdict: "concern", findings, calls: [call({ fallback: true })] });
  const output = await renderResult(pushed, "text", { terminal: plain(80), length: "brief" });
  expect(output.split("\n").length).toBeLessThanOrEqual(7);
  expectInOrder(output, ["and 9 more", "fallback: reviewer used lab/big"]);
  expect(lastLine(output)).toBe("✓ concern · 12 findings · next: advisor show r7k2m9");
});

test("the Head's choice is in the last line, which also says if it is no pass", async () => {
  const decision = {
    ...board().decision,
    decision: "proceed",
    choice: "A jobs table",
    wouldChangeMind: "Ten times the load.",
  };
  const chosen = result({ command: "convene", decision });
  expect(lastLine(await render(chosen, "text", plain(80)))).toMatch(
    /^✓ Head chose A jobs table · next/,
  );
  expect(lastLine(await render(board({ decision }), "text", plain(120)))).toMatch(
    /^✗ Head chose A jobs table, but blocker/,
  );
  for (const format of ["text", "markdown", "sarif", "github", "rdjson", "advisory"])
    expectInOrder(await render(chosen, format), ["A jobs table", "Ten times the load."]);
});

test.each(["text", "markdown", "sarif", "github", "rdjson", "advisory"])(
  "%s names the models of a panel that raised a finding",
  async (format) => {
    const seats = [seat(), seat({ model: "lab/small" })];
    const findings = [finding({ models: ["lab/third"] })];
    expect(await render(result({ seats, findings }), format)).toContain("lab/third");
    expect(await render(result({ findings }), format)).not.toContain("lab/third");
  },
);
