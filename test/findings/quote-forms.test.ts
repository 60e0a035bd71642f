import { expect, test } from "vitest";
import { findQuote } from "../../src/findings/quotes.js";
import { diff } from "../support/sources.js";

const LINES = [
  "function notify(user, ...rest) {",
  "  say(`It’s “late” – wait…`, 'cafe\u0301');",
  "  const delay = user.tries * 2;",
  '  if (delay < 9) log("soon");',
  "  return retry(user, delay);",
  "}",
];
const code = diff("a.js", ["@1", ...LINES.map((line) => `+${line}`), "@90", "+  close(queue);"]);
const find = (quote, rest = {}, source = code) =>
  findQuote(quote, [source], { source: "a.js", line: 1, ...rest });

test.each([
  ["say(`It's \"late\" - wait...`, 'caf\u00e9');", 2, 2],
  ["log(“soon”)", 4, 4],
  ['if (delay &lt; 9) log(\\"soon\\");\\n  return', 4, 5],
  ["```js\nconst delay = user.tries * 2;\n```", 3, 3],
  ["`user.tries * 2`", 3, 3],
  ["const delay = user.tries * 2;\n...\nreturn retry(user, delay);", 3, 5],
  ["+function notify(user, ...rest) {\n+  // …\n+  return retry(user, delay);\n+}", 1, 6],
  ["const delay = user.tries * 2; ... return retry(user, delay);", 3, 5],
  ["function notify(user, ...rest) { ... }", 1, 6],
  ["return retry(..., delay);", 5, 5],
  ["It\\u2019s \\u201clate", 2, 2],
  ["**user.tries * 2**", 3, 3],
  ["a.js:3: const delay = user.tries * 2;", 3, 3],
  ["Line 3: const delay = user.tries * 2;", 3, 3],
  ["> const delay = user.tries * 2;", 3, 3],
  ["const delay = user.tries * 2;\n// ... rest unchanged ...\nreturn retry(user, delay);", 3, 5],
  ["const delay = user.tr...", 3, 3],
  ["const delay = user.tries * 2;\n[...]\nclose(queue);", 3, 3],
])("finds %j, and stores text that is found again", (quote, line, lastLine) => {
  const found = find(quote);
  expect(found).toMatchObject({ line, lastLine });
  expect(LINES.join("\n")).toContain(found.quote);
  expect(find(found.quote, { verified: true })).toMatchObject({ line, lastLine, shortened: false });
});

test.each([
  "return retry(user, delay);\n...\nconst delay = user.tries * 2;",
  "const delay = user.tries * 2;\n...\nreturn retry(admin, delay);",
  "const delay = user.tries * 2;\n...\nconst delay = user.tries * 2;",
  "const delay = ... retry(user, delay);",
  "return retry(...delay);",
  "const delay = user.tries * 2;\n// ... drop(table) ...\nreturn retry(user, delay);",
  'say(`It\'s "early"',
  "{ ... }",
  "...",
])("does not find %j", (quote) => {
  expect(find(quote)).toBeNull();
});

test("says that a quote left text out", () => {
  expect(find("return retry(..., delay);").shortened).toBe(true);
});

test("a stored quote is gone once its typography or its dots are edited", () => {
  const edited = diff("a.js", ["@1", '+say("late");', "+run(1, 2);"]);
  expect(find("say(“late”);", { verified: true }, edited)).toBeNull();
  expect(find("run(...);", { verified: true }, edited)).toBeNull();
});
