import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { putOnPath, run, runJson } from "../support/command.js";
import { git, key, leak, STOPPED, withRemote } from "./pushing.js";
import { claim, reply } from "./scene.js";

const REFUSED = { code: 1, output: expect.stringMatching(/unchecked\s+commits\s+of\s+draft/) };

/** `main` has a harmless commit to push, and `draft` a secret. The hook gets no list of refs. */
async function hidden(command = 'advisor hook pre-push "$@"') {
  const made = await withRemote();
  putOnPath(made);
  made.git("branch", "-u", "origin/main");
  made.git("switch", "-qc", "draft");
  made.commit(leak);
  made.git("switch", "-q", "main");
  made.commit({ "notes.txt": "harmless\n" });
  made.write({ ".git/hooks/pre-push": `#!/bin/sh\n${command} </dev/null\n` });
  chmodSync(join(made.cwd, ".git/hooks/pre-push"), 0o755);
  return { ...made, push: (line) => git(made, ...line.split(" ")) };
}

describe.skipIf(process.platform === "win32")("a hook that gets no list of refs", () => {
  test("checks the refs that the push names, and no others", async () => {
    const { home, push, git: sync } = await hidden();
    sync("-C", join(home, "remote.git"), "config", "receive.advertisePushOptions", "true");
    sync("config", "alias.up", "push origin");
    sync("tag", "v1", "draft");
    for (const line of [
      "push origin draft",
      "push origin main +draft:other",
      "push -o ci.skip origin draft",
      "push origin tag v1",
      "up draft",
      "-c remote.origin.push=draft:refs/heads/x push",
    ])
      expect(await push(`${line} --dry-run`), line).toMatchObject(STOPPED);
    for (const line of ["push", "push -u origin HEAD", "push --follow-tags"])
      expect(await push(`${line} --dry-run`), line).toMatchObject({ code: 0 });
    // With --dry-run, git may die of a broken pipe while it sends the option.
    expect(await push("push -o ci.skip")).toMatchObject({ code: 0 });
  });

  test("refuses a push that may hold commits which it does not name", async () => {
    const { push, git: sync } = await hidden();
    for (const line of [
      "push --all",
      "push --mirror",
      "push origin refs/heads/*:refs/heads/*",
      "-c push.default=matching push",
    ])
      expect(await push(line), line).toMatchObject(REFUSED);
    sync("tag", "v1");
    expect(await push("push --tags")).toMatchObject({ code: 0 });
    sync("tag", "-am", "Not ready", "draft-1", "draft");
    expect(await push("push --tags")).toMatchObject(REFUSED);
    sync("branch", "-D", "draft");
    expect(await push("push --all")).toMatchObject({ code: 0 });
  });

  test("checks the message of a tag that goes along", async () => {
    const { push, git: sync } = await hidden();
    sync("tag", "-am", `Release\n\nDeploy with ${key}`, "v1");
    expect(await push("push --follow-tags")).toMatchObject(STOPPED);
    expect(await push("push")).toMatchObject({ code: 0 });
  });

  test("reviews each ref once, where the pre-commit framework names the first", async () => {
    const first =
      "PRE_COMMIT_TO_REF=$(git rev-parse main) PRE_COMMIT_REMOTE_BRANCH=refs/heads/main";
    const made = await hidden(`${first} advisor hook pre-push --role reviewer`);
    expect((await made.push("push --dry-run")).output.match(/unpushed commit/g)).toHaveLength(1);
    made.model.says = reply(claim("blocker", 3));
    expect((await made.push("push origin main draft")).output).toContain("Card is logged");
    expect(made.server.requests).toHaveLength(2);
  });

  test("assumes any ref where no `git push` can be seen", async () => {
    const made = await hidden();
    const hook = () => runJson(made, ["hook", "pre-push"], { input: "" });
    expect(await hook()).toMatchObject({ code: 3, json: { error: { code: "missing_evidence" } } });
    made.git("branch", "-D", "draft");
    expect(await hook()).toMatchObject({ code: 0 });
  });

  test("advisor's own script lets a push with nothing new through", async () => {
    const made = await hidden("true");
    made.git("tag", "v1", "draft");
    made.git("push", "-q", "--tags");
    await run(made, ["install", "pre-push", "--checks-only"]);
    expect(await made.push("push --tags")).toMatchObject({ code: 0 });
  });
});
