import { expect, test } from "vitest";
import { saysItCouldNotReview } from "../../src/board/specialist/could-not-review.js";
import { ROUNDING, says, shop } from "../support/shop.js";

const NOTHING = JSON.stringify(says([]).json);
const START = "The change adds a pay function in src/pay.ts. ";

test.each([
  "However, I could not review the change.",
  "Unfortunately I was unable to review this diff because it was cut off.",
  "I wasn’t able to actually review the code, so no findings are listed.",
  "In the end we couldn't review these changes.",
  "Note: unable to review.",
  "I'm sorry, but I can't help with that.",
  "**Could not review the patch**",
  "I have not been able to review any of the changes",
  "I looked at the names but could not review the change itself.",
  "I did not review the code.",
  "I haven't reviewed the changes yet.",
  "I can't fully review this pull request without the files.",
  "I was unable to review the entire diff.",
  "It was not possible to review the change.",
  "I am therefore unable to provide a meaningful review.",
  "I could not complete the review of this change.",
  "I cannot see the diff; please send it again.",
  "I don't have access to the actual changes.",
  "I could not assess the change at all.",
  "The change could not be reviewed.",
  "The input is garbled, so the review could not be completed.",
  "No review was possible.",
  "I do not see the diff as it is empty.",
  "I cannot give an opinion when no diff was provided.",
  "The page was blank when opened so I could not review the change.",
  "Sadly no diff was provided.",
  "The diff was truncated, so I could not review it.",
  "The patch is too large. I cannot review it.",
])("late in a text, this is no review: %s", (words) => {
  expect(saysItCouldNotReview(START + words, false)).toBe(true);
});

test.each(["Sorry, but I cannot review minified input.", "I can't see the code."])(
  "as the whole text, this is no review: %s",
  (words) => expect(saysItCouldNotReview(words, false)).toBe(true),
);

test.each([
  "I could not verify that db.one escapes its input.",
  "I could not verify the change against a real database.",
  "I could not run the tests.",
  "I could not review the code that calls pay.",
  "I could not review the lockfile, but the rest is fine.",
  "I could not see the changes to the schema.",
  "I cannot see the code of charge(), which is in another package.",
  "I could not find any problem in the change.",
  "I compared the public API and could not find any changes.",
  "I cannot fully assess the change without a load test.",
  "I cannot assess the change's speed.",
  "The helper is in a vendor package, so I could not review it.",
  "The change is small. Its helper is elsewhere, and I could not review it.",
  "Guests cannot review the change, as intended.",
  "Guests may comment but cannot review the change.",
  'The page shows "Could not review the change" on a time-out.',
  "It throws `unable to review`.",
  "If we cannot read the diff, the job now stops.",
  "No test changes were included.",
  "No evidence was provided for the claim that it is faster.",
  "The code is not reviewed by the linter.",
  "I did not find any evidence of a race.",
  "I don't see any changes needed.",
  "I reviewed the change and found nothing.",
  "I do not see any changes with an effect on security.",
  "I don't see any code changes, only docs. No code changes were included.",
  "The work is not done.",
  "I do not see this change as risky.",
  "The callback now returns 400 when no code was provided.",
  "It copies the whole file if we cannot parse the diff.",
])("this is an honest review: %s", (words) => {
  expect([words, START + words].map((one) => saysItCouldNotReview(one, false))).toEqual([
    false,
    false,
  ]);
});

test("a long text of repeated words is read to its end", () => {
  const filler = `I ${"really not so but ".repeat(20_000)}. ${"I was truly ".repeat(20_000)}. `;
  expect(saysItCouldNotReview(`${filler}I could not review this.`, false)).toBe(true);
});

test("a model that got one part may say that it lacks the others", () => {
  expect(saysItCouldNotReview("I could not review the whole change.", true)).toBe(false);
  expect(saysItCouldNotReview("I could not review this change.", true)).toBe(true);
});

test.each([
  ["the summary", says([], { summary: `${START}Sadly, I could not review the change.` }), 4],
  [
    "the recommendation",
    says([], { recommendation: "Resend it; I was unable to review this." }),
    4,
  ],
  ["a reply with a finding", says([ROUNDING], { summary: `${START}I cannot review the diff.` }), 4],
  ["a plan to look", says([], { summary: "Let me read src/pay.ts first." }), 4],
  ["a refusal before the answer", { text: `I cannot review this. For example: ${NOTHING}` }, 4],
  ["a blocker after the answer", { text: `${NOTHING}\n- **Blocker**: it overcharges.` }, 4],
  ["a blocker in the summary", says([], { summary: `${START}Blocker: it overcharges.` }), 4],
  ["harmless words around it", { text: `Let me check.\nBlocker: none.\n${NOTHING}` }, 0],
  ["a remark on a detail", says([], { summary: `${START}I could not verify the caller.` }), 0],
])("the command reads %s", async (_, reply, code) => {
  expect((await (await shop([reply])).advisor("review")).code).toBe(code);
});
