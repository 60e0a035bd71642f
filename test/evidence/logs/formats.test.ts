import { describe, expect, test } from "vitest";
import { sourceText } from "../../../src/core/source-text.js";
import { reduceLog } from "../../../src/evidence/logs/reduce.js";
import { context } from "./context.js";

async function reduce(content) {
  const [log] = await reduceLog("run.log", content.match(/.{1,5000}/gs), context);
  return { ...log, sent: sourceText(log) };
}
const word = (n) => [...`${n * 7919}`].map((digit) => "bcdfghklmn"[digit]).join("a");
const list = (count, item) => Array.from({ length: count }, (_, n) => item(word(n + 1), n));
const around = (pass, failure) => [...list(150, pass), failure, ...list(150, pass)];
const inActions = (log) =>
  [
    ...list(200, (name, n) => `${name} ${"=:/+"[n % 4]} ${word(n + 900)} ${"#".repeat(n % 3)}`),
    log,
    "##[error]Process completed with exit code 1.",
    ...list(10, (name) => `Cleaning up ${name}`),
  ]
    .join("\n")
    .replace(/^|\n/g, "$&2027-01-02T09:15:22.1234567Z ");

const junit = (failure, separator = "") =>
  `<?xml version="1.0"?><testsuite failures="1">${around(
    (name) => `<testcase name="${name}"/>`,
    `<testcase name="sums">${failure}</testcase>`,
  ).join(separator)}</testsuite>`;
const jest = {
  testResults: [
    {
      status: "failed",
      assertionResults: around((title) => ({ title, status: "passed", failureMessages: [] }), {
        title: "sums",
        status: "failed",
        failureMessages: ["Error:\n4 < 5"],
      }),
    },
  ],
};
const goRecord = (Output) => JSON.stringify({ Time: "1", Action: "output", Package: "p", Output });

const remark = { severity: "major", description: "4 < 5", location: { path: "sums.py" } };
/** The signs in its versions give nearly every line a form of its own. */
const installed = (name, n) =>
  `Unpacking ${name} (${[...`${n * 31}`].map((digit) => `1${"+~:_=#@,;!"[digit]}`).join("")}) ${"over the old one ".repeat(4)}`;

const LOGS = {
  ctest: around(
    (name, n) => `  Start ${n}: ${name}\n${n}/301 Test #${n}: ${name} ....   Passed    0.01 sec`,
    "7/301 Test #7: sums ....***Failed    0.01 sec\n4 < 5",
  ).join("\n"),
  eslint: `/ci/sums.js\n${list(9, (name) => `  1:7  warning  ${name} is unused`).join("\n")}\n  6:1  error  4 < 5`,
  ruff: "B015 Pointless comparison\n --> sums.py:3:1\n  |\n3 | 4 < 5",
  dotnet: around(
    (name) => `  Passed Cart.${name}(a: 1) [< 1 ms]`,
    "  Failed Cart.sums(a: 1) [< 1 ms]\n  Error Message:\n   4 < 5",
  ).join("\n"),
  "an unknown runner in German": around(
    (name) => `Prüfung ${name} ... bestanden (3 ms)`,
    "Prüfung sums ... misslungen (3 ms)\n  4 < 5",
  ).join("\n"),
  "an unknown runner after a known failure": `FAIL lint\n${around((name) => `${name} 成功`, "sums 失敗 4 < 5").join("\n")}`,
  sbt: around((name) => `[info] - ${name}`, "[info] - sums *** FAILED ***\n[info]   4 < 5").join(
    "\n",
  ),
  "an unknown failure after a handled error": `FAIL lint\n${around((name) => ` ✓ ${name}`, "Error: retrying\nsums 失敗 4 < 5").join("\n")}\nError: closed`,
  "a remark among lines of many forms": around(installed, "sums.sh:2: warning: 4 < 5").join("\n"),
  "a block among lines of many forms": around(installed, "sums\nSumme\n4 < 5").join("\n"),
  "a small report in a long log": around(installed, JSON.stringify([remark], null, 2)).join("\n"),
  "a report behind a task's name": JSON.stringify(jest, null, 2).replace(/^/gm, "web-1  | "),
  "a record with a long trace": around(
    installed,
    JSON.stringify({
      level: 50,
      stack: `${"a ".repeat(200)}\nError: sums 4 < 5\n${"b ".repeat(200)}`,
    }),
  ).join("\n"),
  "SARIF whose levels are in its rules": JSON.stringify({
    tool: { rules: list(2000, (name) => ({ name, defaultConfiguration: { level: "error" } })) },
    results: [{ message: { text: "4 < 5" }, locations: [{ uri: "sums.js" }] }],
  }),
  "a linter's line among lines that all differ": around(
    (name, n) => `${name} ${n.toString(2).replaceAll("0", "a,").replaceAll("1", "b;")} ${word(n)}`,
    "sums.py:3:1: 4 < 5",
  ).join("\n"),
  "a stream of test events": around(
    (name) => JSON.stringify({ name: `${name} handles an error`, result: "success" }),
    '{"name":"sums","message":"4 < 5"}\n{"result":"failure"}',
  ).join("\n"),
  "JUnit on one line": junit('<failure message="4 &lt; 5"/>'),
  "JUnit with CDATA": junit("<error><![CDATA[4 < 5]]></error>", "\r\n"),
  "JUnit with the cause in the output": junit("<failure/><system-out>4 &lt; 5</system-out>"),
  "JSON on one line": JSON.stringify(jest),
  "indented JSON": JSON.stringify(jest, null, 2),
  "go test -json": around(
    (name) => goRecord(`--- PASS: ${name} (0.00s)\n`),
    `${goRecord("    a_test.go:3: 4 < 5\n")}\n${goRecord("--- FAIL: sums (0.00s)\n")}`,
  ).join("\n"),
};

describe.each(Object.entries(LOGS))("%s", (_, log) => {
  test.each([
    ["alone", log],
    ["in GitHub Actions", inActions(log)],
  ])("keeps the failure %s", async (_, content) => {
    const { sent, state } = await reduce(content);
    expect(sent).toContain("sums");
    expect(sent).toContain("4 < 5");
    expect(sent.length).toBeLessThan(13_000);
    expect(state).not.toBe("partial");
  });
});

test("a runner's exit code is no failure, and the lines before it are kept", async () => {
  const { reason, sent } = await reduce(inActions("the disk is full"));
  expect(reason).toContain("no failure that we recognize");
  expect(sent).toContain("the disk is full");
});

test("a runner's own notes do not hide the lines before its exit code", async () => {
  const steps = list(300, (name) => `step ${name}`).join("\n");
  const notes = `WARNING: no artifacts\nERROR: Job failed: exit code 1`;
  expect((await reduce(`${steps}\nstep broke\n${steps.slice(0, 60)}\n${notes}`)).sent).toContain(
    "step broke",
  );
});

test("a report that breaks off in a long line is partial", async () => {
  expect((await reduce(JSON.stringify(jest).slice(0, -50))).state).toBe("partial");
});

test("lines after a report keep their numbers, and a secret in it is redacted", async () => {
  const key = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
  const failure = `<failure>first&#10;${key.replace("_", "&#95;")}</failure>`;
  const { lines, hits, sent } = await reduce(`start\n${junit(failure)}\nend`);
  expect(sent).not.toContain(key.slice(4));
  expect(hits.map(({ line }) => line)).toEqual([2]);
  expect(lines.at(-1)).toMatchObject({ number: 3, text: "end" });
});
