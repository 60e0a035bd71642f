import { expect, test } from "vitest";
import { labelsBlocker } from "../../src/board/specialist/blocker-label.js";
import { says, shop } from "../support/shop.js";

test.each([
  "Blocker: no check of the user's rights.",
  "Blocker: none of the inputs are escaped.",
  "Blocker: fixed seed for the tokens.",
  "Looks tidy. **Blocker:**\n\n- it overcharges",
  "It overcharges (severity: blocker).",
  "Severity: `blocker`",
  "Severity:\n  blocker",
  "No issues, except one with severity blocker.",
  "Blocker: the earlier overflow is fixed, but the sum is wrong.",
])("this labels a blocker: %s", (words) => expect(labelsBlocker(words)).toBe(true));

test.each([
  "Blocker: none.",
  "Blocker: not found.",
  "**Blocker:**\nNone identified",
  "Blocker: the earlier overflow is now fixed.",
  "The previous finding (severity: blocker) was resolved by the new guard.",
  "No findings of severity blocker or concern.",
  "The change maps severity 'blocker' to exit code 1.",
  "It adds a rule with `severity: blocker`.",
])("this labels none: %s", (words) => expect(labelsBlocker(words)).toBe(false));

test.each([
  [{ concerns: "None identified" }, 0],
  [{ security_concerns: "There are no security concerns." }, 0],
  [{ concerns: "No check of the user's rights." }, 4],
  [{ summary: "Blocker: no check of the user's rights." }, 4],
])("a reply with %j exits %i", async (fields, code) => {
  const reply = { json: { ...says([]).json, ...fields } };
  expect((await (await shop([reply])).advisor("review")).code).toBe(code);
});
