import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openBoard } from "../../src/index.js";
import { run, runJson } from "../support/command.js";
import { project } from "../support/project.js";
import {
  claim,
  isHead,
  moduleText,
  PAY,
  QUERY,
  ROUNDING,
  rules,
  says,
  shop,
} from "../support/shop.js";

/** Reviews raise two findings, and each question gets a numbered answer. */
async function talking(options = {}, answer = (count) => `Answer ${count}.`) {
  let count = 0;
  const place = await shop((request) => {
    if (!request.schemaName) return { text: answer(++count) };
    return isHead(request) ? rules("revise") : says([claim(), ROUNDING]);
  }, options);
  const ask = async (...args) => (await place.advisor("ask", ...args)).json;
  return { ...place, ask, lastSent: () => place.requests.at(-1).text };
}

test("-c sends the chain in order and its code once, and skips what no model answered", async () => {
  const place = await talking();
  await place.ask("First question?", "-f", "src/pay.ts");
  const second = await place.ask("-c", "Second question?");
  await place.ask("Refused?", "-f", "absent.ts");
  await place.ask("Previewed?", "--dry-run");
  await place.advisor("check");
  place.write({ "src/pay.ts": "export {};\n" });
  const third = await place.ask("-c", "third", "question");

  expect(third).toMatchObject({ exitCode: 0, follows: { record: second.id, finding: null } });
  expect(third.calls).toHaveLength(1);
  expect(place.lastSent()).toMatch(/First q.*Answer 1.*Second q.*Answer 2.*as sent then.*third q/s);
  expect(place.lastSent().split(`2   ${QUERY}`)).toHaveLength(2);
  expect(place.lastSent()).not.toMatch(/Refused|Previewed/);
  expect((await run(place, ["show", third.id])).stdout).toContain(`record ${second.id}`);
});

test("after a board it sends the findings and the decision", async () => {
  const place = await talking();
  await place.advisor("board", "convene", "Ship it?", "--role", "reviewer");
  await place.ask("-c", "Which first?");
  for (const said of ["Ship it?", "decided: revise", claim().why, ROUNDING.fix, "as it is now"])
    expect(place.lastSent()).toContain(said);
});

test("a finding is named by number or id, and arguing does not clear it", async () => {
  const place = await talking({}, () => "You are right, it is no problem.");
  const [finding] = (await place.advisor("review")).json.findings;
  for (const name of [`${finding.number}`, finding.id.slice(0, 7)]) {
    const asked = await place.ask("--about", name, "Is id not a number?");
    expect(asked).toMatchObject({ exitCode: 0, follows: { finding: finding.id, number: 1 } });
    expect(asked.notices.join()).toContain(`advisor dismiss ${finding.number} --why`);
  }
  expect((await place.advisor("review")).code).toBe(1);

  await place.ask("--about", finding.id, "Sure?");
  place.write({ "src/pay.ts": PAY.replace(QUERY, "const order = db.byId(id);") });
  await place.ask("-c", "And now?");
  expect(place.lastSent()).toMatch(/Pass id as a.*Sure\?.*now, without the quote.*db\.byId/s);
  expect(place.lastSent()).not.toContain(ROUNDING.title);
});

test("what was looked up is sent again, without that request's remarks", async () => {
  const read = { tools: [{ name: "read", input: { path: "src/pay.ts" } }] };
  const { advisor, requests } = await shop([read, { text: "Fine." }]);
  await advisor("ask", "Is pay right?");
  await advisor("ask", "-c", "Why?");
  expect(requests[2].text).toMatch(/as looked up then.*charge\(order/s);
  expect(requests[2].text).not.toContain("look-ups left");
});

test.each([
  ["git ignores it", (place) => place.write({ ".gitignore": "pay.ts\n" })],
  ["a pattern names it", (place) => place.write({ ".advisor/config.yml": "ignore: [src/]\n" })],
  ["it is encrypted", (place) => place.write({ ".gitattributes": "pay.ts filter=git-crypt\n" })],
  [
    "it is deleted and ignored",
    (place) => {
      place.write({ ".gitignore": "src/\n" });
      rmSync(join(place.cwd, "src"), { recursive: true });
    },
  ],
])("a file is not sent again, nor quoted, once %s", async (_, hide) => {
  const place = await talking({}, () => `Look at ${QUERY} again.`);
  const [finding] = (await place.advisor("review")).json.findings;
  await place.ask("-c", "Why?");
  hide(place);
  const asked = await place.ask("-c", "Really?");
  expect(asked.notices.join()).toContain("ignored or private: src/pay.ts");
  expect(place.lastSent()).not.toMatch(/Look at|SELECT|charge\(|A caller controls/);
  expect((await place.ask("--about", finding.id, "Why?")).error.code).toBe("missing_evidence");
});

test("the oldest turns and the code give way to the input limit", async () => {
  const settings = "limits: { maxInputTokens: 3500 }";
  const place = await talking(
    { settings },
    (count) => `Answer ${count}. ${"It depends. ".repeat(150)}`,
  );
  place.write({ "big.ts": moduleText("big", 90) });
  await place.ask("Question 1?", "-f", "big.ts");
  for (const count of [2, 3, 4, 5]) await place.ask("-c", `Question ${count}?`);
  const { requests, notices } = await place.ask("-c", "Last?", "--dry-run");
  expect(requests[0].inputTokens).toBeLessThanOrEqual(3500);
  expect(requests[0].text).toContain("Answer 5.");
  expect(requests[0].text).not.toContain("Answer 1.");
  expect(notices.join()).toMatch(/input limit: the oldest \d turns.*big\.ts/);
});

test("nothing to follow, and another repository's record, cost no call", async () => {
  const place = await talking();
  const other = { ...project(), env: place.env };
  const { id } = (await runJson(other, ["ask", "Elsewhere?"])).json;
  const refused = await place.ask("-c", "Why?");
  expect(refused.error.code).toBe("missing_evidence");
  expect((await place.ask("--about", refused.id, "Why?")).error.code).toBe("missing_evidence");
  for (const args of [
    ["--about", id],
    ["--about", "7"],
    ["--about", ""],
    ["-c", "--about", id],
  ])
    expect((await place.ask(...args, "Why?")).error.code).toBe("bad_usage");
  expect(place.requests).toHaveLength(1);
});

test("a confined caller does not get what only the command line could name", async () => {
  const place = await talking();
  place.write({ "notes.txt": "The merger is planned for May.\n" }, place.home);
  const { id } = await place.ask("Wise?", "-f", join(place.home, "notes.txt"));
  for (const confined of [false, true]) {
    const board = openBoard({ cwd: place.cwd, env: place.env, confined });
    expect((await board.ask("Why?", { about: id })).status).toBe("answered");
    board.close();
    expect(place.lastSent().includes("merger")).toBe(!confined);
  }
});
