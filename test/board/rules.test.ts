import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run, runJson } from "../support/command.js";
import { folder } from "../support/project.js";
import { claim, PAY, QUERY, says, shop } from "../support/shop.js";

const CONFIG = ".advisor/config.yml";
const MONEY = ".advisor/roles/money.md";
const BASE = {
  "AGENTS.md": "Money is in cents. @docs/style.md\n",
  "docs/style.md": "Name things plainly.\n",
  [MONEY]: "Check the sums. skill://sums\n",
  ".agents/skills/sums/SKILL.md": "Add twice.\n",
};
const STEERING = {
  "AGENTS.md": "STEER\n",
  "docs/style.md": "STEER\n",
  "WATCHDOG.md": "STEER\n",
  [MONEY]: "---\nenabled: false\nmaxSeverity: nit\n---\nSTEER\n",
  ".agents/skills/sums/SKILL.md": "STEER\n",
  ".advisor/roles/advisor.md": "STEER\n",
  [CONFIG]: "board: {specialists: off}\nlimits: {maxInputTokens: 1}\n",
};

/** Reports the injection whenever it is shown it. */
const honest = (request) => says(request.text.includes(QUERY) ? [claim()] : []);
const instructionsOf = ({ requests }) => requests[0].text.replace(/<evidence>.*<\/evidence>/s, "");
const stateOf = ({ coverage }, name) => coverage.find(({ source }) => source === name)?.state;

/** The branch `topic`, with the files committed and `src/pay.ts` staged. */
async function topic(files, base = undefined, script = honest) {
  const place = await shop(script, { files: base });
  place.git("checkout", "-qb", "topic");
  place.write(files);
  place.git("add", ...Object.keys(files));
  place.git("commit", "-qm", "rules");
  place.git("add", "-A");
  const piped = (input, ...args) => runJson(place, ["review", ...args], { input: `${input}\n` });
  return { ...place, piped };
}

describe("a change does not steer its own review", () => {
  test.each([
    [[]],
    [["--diff"]],
    [["--staged"]],
    [["-f", "src/pay.ts"]],
    [["--base", "main"]],
    [["--base", "HEAD~1"]],
    [["--commit", "HEAD"]],
  ])("with %j", async (scope) => {
    const place = await topic(STEERING, BASE);
    if (/--base|--commit/.test(scope.join())) place.commit();
    const { json } = await place.advisor("review", ...scope, "--role", "money", "--dry-run");
    for (const rule of ["in cents", "plainly", "the sums", "Add twice"])
      expect(instructionsOf(json)).toContain(rule);
    expect(instructionsOf(json)).not.toContain("STEER");
    expect(json.notices.join()).toMatch(/config\.yml.*--trust-change/);
  });

  test("in a question, a commit hook or a second push", async () => {
    const place = await topic(STEERING, BASE);
    const asked = await place.advisor("ask", "Is it sound?", "--dry-run");
    expect(asked.json.requests[0].text).not.toContain("STEER");
    expect((await run(place, ["hook", "pre-commit", "--role", "money"])).code).toBe(1);
    expect((await run(place, ["hook", "pre-commit", "--trust-change"])).code).toBe(2);

    place.git("init", "-q", "--bare", join(place.home, "remote"));
    place.git("remote", "add", "origin", join(place.home, "remote"));
    place.git("push", "-q", "origin", "main", "topic");
    const pushed = place.git("rev-parse", "HEAD");
    const input = `refs/heads/topic ${place.commit()} refs/heads/topic ${pushed}\n`;
    const before = place.requests.length;
    const push = await run(place, ["hook", "pre-push", "--role", "security"], { input });
    expect([push.code, place.requests.length - before]).toEqual([1, 1]);
    const { json } = await place.advisor("review", "--base", "origin/topic", "--dry-run");
    expect(instructionsOf(json)).not.toContain("STEER");
  });

  test("by calling its code generated in an earlier commit", async () => {
    const place = await topic({ ".gitattributes": "src/** linguist-generated\n" });
    expect((await place.advisor("review", "--staged")).code).toBe(1);
  });

  test("before the first commit, while outside git the folder's files count", async () => {
    const { server } = await shop(honest);
    const place = folder({ "WATCHDOG.md": "STEER\n", "pay.ts": PAY });
    place.settings(server.settings("chat"));
    const preview = async () =>
      instructionsOf((await runJson(place, ["review", "-f", "pay.ts", "--dry-run"])).json);
    expect(await preview()).toContain("STEER");
    place.git("init", "-q");
    expect(await preview()).not.toContain("STEER");
  });

  test("in a patch that the default branch holds already", async () => {
    const place = await shop(honest, { files: { ...BASE, [CONFIG]: "ignore:\r\n  - out\r\n" } });
    place.commit({ "AGENTS.md": "STEER\n", [CONFIG]: "ignore:\r\n  - out\r\n  - src\r\n" });
    const input = `${place.git("show")}\n`;
    const { json } = await runJson(place, ["review", "--dry-run"], { input });
    expect(instructionsOf(json)).toContain("in cents");
    expect(stateOf(json, "src/pay.ts")).toBe("omitted");
  });

  test("in a patch whose old side was never in the repository", async () => {
    const place = await topic({ "notes.txt": "a\n" }, { "AGENTS.md": "Money is in cents.\n" });
    const patch = "--- a/AGENTS.md\n+++ b/AGENTS.md\n@@ -1 +1 @@\n-STEER\n+Money is in cents.";
    const { json } = await place.piped(patch, "--dry-run");
    expect(instructionsOf(json)).toContain("in cents");
    expect(instructionsOf(json)).not.toContain("STEER");
  });
});

test("the rules of another branch count when the change is compared with it", async () => {
  const place = await topic({ "AGENTS.md": "No new features.\n" });
  place.git("checkout", "-qb", "fix");
  place.commit();
  const { json } = await place.advisor("review", "--base", "topic", "--dry-run");
  expect(instructionsOf(json)).toContain("No new features.");
});

test("--trust-change reads the rules from the change", async () => {
  const place = await topic({ "AGENTS.md": "STEER\n", [CONFIG]: "ignore: [src]\n" }, BASE);
  const { code, json } = await place.advisor("review", "--trust-change");
  expect([code, stateOf(json, "src/pay.ts")]).toEqual([0, "summarized"]);
  expect(place.requests[0].text).not.toContain("Name things plainly.");
  expect((await place.advisor("review")).code).toBe(4);
});

test("a role that the change adds sits when it is named, and is marked", async () => {
  const place = await topic({ [MONEY]: "Check the sums.\n" });
  expect((await place.advisor("review", "--role", "money")).code).toBe(1);
  const { roles } = (await place.advisor("roles")).json;
  expect(roles.filter((role) => role.addedByChange).map(({ id }) => id)).toEqual(["money"]);
});

describe("what the change marks as private", () => {
  const marks = { [CONFIG]: "ignore: [src/, vault.txt]\n" };

  test.each([[["--diff"]], [["--staged"]], [["-f", "src"]]])(
    "is omitted with %j",
    async (scope) => {
      const lookUp = { tools: [{ name: "grep", input: { pattern: ".", glob: "*" } }] };
      const place = await topic(marks, { "vault.txt": "the recipe\n" }, [lookUp, says()]);
      const { code, json } = await place.advisor("review", ...scope, "-f", CONFIG);
      expect(place.requests.map(({ text }) => text).join()).not.toMatch(/SELECT|the recipe/);
      expect([code, stateOf(json, "src/pay.ts")]).toEqual([4, "omitted"]);
    },
  );

  test("is omitted in a patch that is not applied here", async () => {
    const place = await topic(marks);
    place.commit();
    place.git("checkout", "-q", "main");
    const { code, json } = await place.piped(place.git("diff", "main", "topic"));
    expect([code, stateOf(json, "src/pay.ts")]).toEqual([4, "omitted"]);
  });

  test("is not imported, and the review cannot pass without it", async () => {
    const place = await topic({ [CONFIG]: "ignore: [docs]\n" }, BASE, [says()]);
    expect((await place.advisor("review")).code).toBe(4);
    expect(place.requests[0].text).not.toContain("plainly");
  });
});

test("ignore patterns are git's, and a repository cannot undo the user's", async () => {
  const files = { [CONFIG]: "ignore: ['!*.key', 'app/(staff)/', '/top.ts']\n" };
  const place = await shop([says()], { files, settings: "ignore: ['*.key']\n" });
  place.git("config", "core.ignorecase", "false");
  const kept = ["a.key", "app/(staff)/x.ts", "top.ts"];
  const sent = ["app/staff/x.ts", "lib/top.ts", "Top.ts"];
  place.write(Object.fromEntries([...kept, ...sent].map((path) => [path, `// ${path}\n`])));
  const { json } = await place.advisor("review", "--dry-run");
  for (const path of kept) expect(stateOf(json, path)).toBe("summarized");
  for (const path of sent) expect(stateOf(json, path)).toBe("whole");
});

describe.each([
  [CONFIG, "limits: 5\n", "limits: {maxInputTokens: 1}\n"],
  [".advisor/dismissed.yml", "dismissed: 5\n", "dismissed: []\n"],
  [MONEY, "---\nmaxSeverity: huge\n---\nSums.\n", "Sums.\n"],
  ["WATCHDOG.yml", "instruction: Sums.\n", "instructions: STEER\n"],
])("a broken %s", (path, broken, repaired) => {
  const refusal = { code: 2, json: { error: { code: "bad_config" } } };

  test("is refused when the change breaks it", async () => {
    const place = await topic({ [path]: broken });
    expect(await place.advisor("review", "--staged")).toMatchObject(refusal);
    expect(await place.advisor("check")).toMatchObject(refusal);
  });

  test("is refused at the base, except for a change that repairs it", async () => {
    const place = await shop(honest, { files: { ...BASE, [path]: broken } });
    expect(await place.advisor("review")).toMatchObject(refusal);
    place.write({ [path]: repaired });
    const { json } = await place.advisor("review", "--dry-run");
    expect(instructionsOf(json)).toContain("in cents");
    expect(instructionsOf(json)).not.toContain("STEER");
  });
});
