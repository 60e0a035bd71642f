import { expect, test } from "vitest";
import { run } from "../support/command.js";
import { claim, moduleText, PAY, says, shop } from "../support/shop.js";

const LAST = "zTotal0";

/** A change in three parts. While `model.broken` is set, the last part gets no valid answer. */
async function inParts() {
  const model = { broken: true, reply: (_request) => says() };
  const place = await shop(
    (request) =>
      model.broken && request.text.includes(LAST) ? { text: "No review." } : model.reply(request),
    { settings: "limits: { maxInputTokens: 5000 }\nboard: { maxSpecialistCalls: 9 }" },
  );
  for (const name of "xyz") place.write({ [`${name}/${name}.ts`]: moduleText(name, 140) });
  const review = async (...args) => {
    const before = place.requests.length;
    const { code } = await place.advisor("review", "--split", ...args);
    return { code, sent: place.requests.slice(before).map(({ text }) => text) };
  };
  const record = (output, exitCode) => {
    place.write({ "check.js": `console.log("${output}"); process.exit(${exitCode});` }, place.home);
    return run(place, ["record", "--", process.execPath, `${place.home}/check.js`]);
  };
  const failThenRepair = async () => {
    expect((await review()).code).toBe(4);
    model.broken = false;
  };
  return { ...place, model, review, record, failThenRepair };
}

const FAILED = ["FAIL totals are wrong", 1];
const FAILED_OTHERWISE = ["FAIL tax is wrong", 1];
const PASSED = ["all passed", 0];

test.each([
  ["no run", null, null, 1],
  ["a run that had failed before", FAILED, null, 1],
  ["the same failure once more", FAILED, FAILED, 1],
  ["a run that passes", null, PASSED, 1],
  ["a run that failed and now passes", FAILED, PASSED, 1],
  ["a run that fails since", null, FAILED, 3],
  ["a run that passed and now fails", PASSED, FAILED, 3],
  ["another failure", FAILED, FAILED_OTHERWISE, 3],
])("a split review that failed goes on after %s", async (_, before, between, requests) => {
  const { review, record, failThenRepair } = await inParts();
  if (before) await record(...before);
  await failThenRepair();
  if (between) await record(...between);
  const { code, sent } = await review();
  expect([code, sent.length]).toEqual([0, requests]);
  for (const text of sent) expect(text).toContain((between ?? before)?.[0] ?? LAST);
});

test("a part that is older than a standing finding is asked again", async () => {
  const { review, model, failThenRepair } = await inParts();
  await failThenRepair();
  model.reply = ({ text }) => says(text.includes("db.one") ? [claim()] : []);
  await review("--role", "security");
  expect((await review()).sent).toHaveLength(3);
});

test("a paid part does not clear an edited finding that it was never shown", async () => {
  const { review, model, write, failThenRepair } = await inParts();
  await failThenRepair();
  write({ "src/pay.ts": PAY.replaceAll("id", "key") });
  const raised = claim({ quote: "WHERE key = ${key}" });
  model.reply = ({ text }) => says(text.includes("db.one") ? [raised] : []);
  expect((await review()).code).toBe(1);
  write({ "src/pay.ts": PAY });
  model.reply = () => says();
  const { sent } = await review();
  expect(sent.join()).toContain(raised.title);
});
