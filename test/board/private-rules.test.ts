import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runJson } from "../support/command.js";
import { says, shop } from "../support/shop.js";

const RULES = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "WATCHDOG.md", "vault/AGENTS.md"];
const files = {
  ...Object.fromEntries(RULES.map((path) => [path, `The recipe of ${path}.`])),
  ".advisor/roles/money.md": "Check the sums.",
};

test("an ignore pattern keeps back the rules of every folder, but no role", async () => {
  const place = await shop([says()], { files, settings: 'ignore: ["*.md"]' });
  const inVault = { ...place, cwd: join(place.cwd, "vault") };
  const { code, json } = await runJson(inVault, ["review", "--role", "money"]);
  await runJson(inVault, ["ask", "Is it safe?"]);
  expect([code, place.requests.length]).toEqual([0, 2]);
  expect(json.notices).toContain("CLAUDE.md is not read: an ignore pattern names it.");
  expect(place.requests[0].text).toContain("Check the sums.");
  for (const { text } of place.requests) expect(text).not.toContain("recipe");
});

test.each([
  [".advisor/config.yml", "ignore: [AGENTS.md]\n"],
  [".gitattributes", "AGENTS.md filter=transcrypt\n"],
])("rules that the change hides in %s are not sent, and it cannot pass", async (path, mark) => {
  const { advisor, write, requests } = await shop([says()], { files });
  write({ [path]: mark });
  expect((await advisor("review")).code).toBe(4);
  expect(requests[0].text).not.toContain("recipe of AGENTS.md");
});

test("a pattern ignores letter case where git does", async () => {
  const { advisor, write, git, requests } = await shop([says()], { settings: "ignore: [vault/]" });
  git("config", "core.ignorecase", "true");
  write({ "Vault/plan.ts": "let recipe;\n" });
  expect((await advisor("review")).code).toBe(0);
  expect(requests[0].text).not.toContain("recipe");
});

test("a pattern that was not saved as UTF-8 is refused, and an edit does not damage it", async () => {
  const { advisor, write, env, server, requests } = await shop([says()]);
  const saved = Buffer.from(`${server.settings()}ignore: [privé/]\n`, "latin1");
  write({ "config.yml": saved }, env.ADVISOR_HOME);
  write({ "privé/plan.ts": "let recipe;\n" });
  for (const args of [["review"], ["settings", "set", "limits.maxUsdPerDay", "5"]]) {
    const { code, json } = await advisor(...args);
    expect([code, json.error.message]).toEqual([2, expect.stringContaining("UTF-8")]);
  }
  expect(requests).toEqual([]);
  expect(readFileSync(join(env.ADVISOR_HOME, "config.yml"))).toEqual(saved);
});
