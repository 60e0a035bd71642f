import { join } from "node:path";
import { expect, test } from "vitest";
import { readPush } from "../../src/hooks/git-hook.js";
import { run, runJson } from "../support/command.js";
import { git, key, leak, published, STOPPED } from "./pushing.js";
import { claim, reply, scene } from "./scene.js";

test("a push is stopped by a blocker, and let through once that is fixed", async () => {
  const made = await published();
  made.commit();
  made.model.says = reply(claim("blocker", 3));
  const stopped = await git(made, "push", "origin", "main");
  expect(stopped.code).not.toBe(0);
  expect(stopped.output).toMatch(/--no-verify[\s\S]*Card is logged[\s\S]*advisor dismiss/);
  expect(stopped.output).toMatch(/✗ blocker.*\nerror: failed to push/);

  const fixed = made.commit({ "pay.js": "charge(card, total);\n" });
  made.model.says = reply();
  expect((await git(made, "push", "origin", "main")).code).toBe(0);
  expect(made.git("ls-remote", "origin", "main")).toContain(fixed);
});

test.each([
  ["a failed call", { status: 401 }],
  ["an unverified blocker", reply({ ...claim("blocker"), quote: "nothing like this was sent" })],
])("%s stops the push", async (_, says) => {
  const made = await published();
  made.commit();
  made.model.says = says;
  const { code, output } = await git(made, "push", "origin", "main");
  expect(code).not.toBe(0);
  expect(output).toMatch(/check is incomplete[\s\S]*--no-verify/);
});

test("a tag, an old branch and a deletion pass with no call", async () => {
  const made = await published();
  made.git("tag", "-am", "one", "v1");
  for (const ref of ["v1", "main:other", ":other"]) {
    expect(await git(made, "push", "origin", ref)).toMatchObject({ code: 0 });
  }
  expect(made.server.requests).toHaveLength(0);
  expect((await runJson(made, ["hook", "pre-push"], { input: "" })).json).toMatchObject({
    verdict: "ok",
  });
});

test("every pushed ref is reviewed, checked out or not", async () => {
  const made = await published();
  made.git("switch", "-qc", "feature");
  made.commit();
  made.git("switch", "-q", "main");
  made.commit({ "notes.txt": "harmless\n" });
  made.model.says = reply(claim("blocker", 3));
  expect((await git(made, "push", "origin", "feature")).output).toContain("advisor dismiss");
  made.model.says = reply();
  expect((await git(made, "push", "origin", "main", "feature")).code).not.toBe(0);
});

test("the free commit hook sees what `commit -a` takes, in a worktree too", async () => {
  const made = await scene();
  await run(made, ["install", "pre-commit", "--checks-only"]);
  const other = { cwd: join(made.home, "tree"), env: made.env };
  made.git("worktree", "add", "-q", other.cwd);
  made.write({ "README.md": `token = "${key}"\n` }, other.cwd);
  const { code, output } = await git(other, "commit", "-am", "leak");
  expect(code).not.toBe(0);
  expect(output).toContain("advisor stopped the commit");
  expect(output).not.toContain(key);
  expect((await git(other, "commit", "--allow-empty", "-m", "nothing")).code).toBe(0);
  expect(made.server.requests).toHaveLength(0);
});

test("a hook with no role does not speak of a model that missed a file", async () => {
  const made = await scene();
  made.write({ ".advisor/config.yml": "ignore: [notes.txt]\n", "notes.txt": "private\n" });
  made.git("add", "-A");
  const { code, stdout } = await run(made, ["hook", "pre-commit"]);
  expect([code, stdout]).toEqual([4, expect.stringContaining("could not be checked in full")]);
});

test("a finding whose code was edited is named by its number", async () => {
  const made = await published();
  made.commit();
  made.model.says = reply(claim("blocker", 3));
  await git(made, "push", "origin", "main");
  made.write({ "pay.js": "charge(card, total);\n" });
  const { json } = await runJson(made, ["findings"]);
  expect(json.notices).toContainEqual(expect.stringContaining("The code of finding 1 ("));
});

test("the refs of a push come from git's list", async () => {
  const [a, none] = ["a".repeat(40), "0".repeat(40)];
  const list = `HEAD@{1 day ago} ${a} refs/heads/x ${none}\r\n(delete) ${none} refs/heads/y ${a}\n`;
  expect((await readPush(list, "origin", { env: { PRE_COMMIT_TO_REF: "b" } })).refs).toEqual([
    { tip: a, ref: "refs/heads/x", remoteId: null },
    { tip: null, ref: "refs/heads/y", remoteId: a },
  ]);
  await expect(readPush("something else", "origin", {})).rejects.toThrow("not git's list");
});

function bare(made, name) {
  made.git("init", "-q", "--bare", join(made.home, name));
  return join(made.home, name);
}

test.each([
  ["another remote", (made) => [bare(made, "private.git"), "main"]],
  ["another branch", (made) => [join(made.home, "remote.git"), "main:draft"]],
])("what only %s has is checked, but not paid for", async (_, destination) => {
  const made = await published();
  made.commit(leak);
  const [url, ref] = destination(made);
  made.git("remote", "add", "second", url);
  made.git("push", "-q", "--no-verify", "second", ref);
  made.git("fetch", "-q", "origin");
  expect(await git(made, "push", "origin", "main")).toMatchObject(STOPPED);
  expect(made.server.requests).toHaveLength(0);
});

test("what a branch takes from the remote's main branch is not its own", async () => {
  const made = await published();
  made.git("push", "-q", "origin", "main:feature");
  made.commit(leak);
  made.git("push", "-q", "--no-verify", "origin", "main");
  expect((await git(made, "push", "origin", "main:feature")).code).toBe(0);
});

test("a push to a URL is compared with what git says is there", async () => {
  const made = await published();
  const url = bare(made, "mirror.git");
  made.commit(leak);
  made.git("push", "-q", "--no-verify", url, "main");
  made.commit({ "notes.txt": "harmless\n" });
  made.model.says = reply();
  expect((await git(made, "push", url, "main")).code).toBe(0);
  expect(made.server.requests[0].text).not.toContain("config.js");
  made.git("push", "-q", "--no-verify", "origin", "main");
  expect(await git(made, "push", bare(made, "public.git"), "main:new")).toMatchObject(STOPPED);
});

test("a new branch on a second remote is checked, even if the hook is not told which", async () => {
  const made = await published();
  const tip = made.commit(leak);
  made.git("push", "-q", "--no-verify", "origin", "main");
  made.git("remote", "add", "public", bare(made, "public.git"));
  expect(await git(made, "push", "public", "main:new")).toMatchObject(STOPPED);
  const input = `refs/heads/main ${tip} refs/heads/new ${"0".repeat(40)}\n`;
  expect((await run(made, ["hook", "pre-push"], { input })).code).toBe(1);
  expect((await git(made, "push", "origin", "main:new")).code).toBe(0);
});

test("a secret in a tag's message or a file's name stops the push", async () => {
  const made = await published();
  made.git("tag", "-am", `Deploy with ${key}`, "inner");
  made.git("tag", "-am", "Release", "outer", "inner");
  expect(await git(made, "push", "origin", "outer")).toMatchObject(STOPPED);
  made.model.says = reply();
  made.commit({ [`cache/${key}.json`]: "{}\n" });
  expect(await git(made, "push", "origin", "main")).toMatchObject(STOPPED);
  made.git("rm", "-qr", "cache");
  made.commit();
  const removed = await git(made, "push", "origin", "main");
  expect(removed).toMatchObject(STOPPED);
  expect(removed.output).not.toContain(key);
});

test("a key at the end of a very large file in an earlier commit stops the push", async () => {
  const made = await published();
  made.commit({ "dump.txt": "row\n".repeat(4_300_000) + Object.values(leak).join("") });
  made.git("rm", "-q", "dump.txt");
  made.commit();
  const { code, json } = await runJson(made, ["hook", "pre-push"], { input: "" });
  expect([code, json.findings[0].source]).toEqual([1, "dump.txt"]);
});

test("with no list of refs, the commits beyond the upstream are looked at", async () => {
  const made = await published();
  made.commit(leak);
  const hook = async () => (await run(made, ["hook", "pre-push"], { input: "" })).code;
  expect(await hook()).toBe(1);
  made.git("push", "-qu", "--no-verify", "origin", "main");
  expect(await hook()).toBe(0);
});

test("the commit hook judges a merge by its resolution", async () => {
  const made = await scene();
  made.commit({ "notes.txt": "first\n" });
  made.git("branch", "feature");
  made.commit({ "notes.txt": "theirs\n", ...leak });
  made.git("switch", "-q", "feature");
  made.commit({ "notes.txt": "mine\n" });
  expect(() => made.git("merge", "main")).toThrow();
  made.write({ "notes.txt": "both\n", "extra.txt": "added in the merge\n" });
  made.git("add", "-A");
  const { code, json } = await runJson(made, ["hook", "pre-commit"]);
  expect(code).toBe(0);
  expect(json.coverage.map(({ source }) => source).sort()).toEqual(["extra.txt", "notes.txt"]);
});
