import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { applyChanges } from "../../src/install/changes.js";
import { addGitHook, removeGitHook } from "../../src/install/git-script.js";
import { run } from "../support/command.js";
import { folder, project } from "../support/project.js";

/** A hooks folder, with a program in advisor's place that prints what it was given. */
function hooks(existing, mode = 0o750) {
  const made = folder(existing ? { "pre-push": existing } : {});
  const path = join(made.cwd, "pre-push");
  if (existing) chmodSync(path, mode);
  made.write({ "it's $HOME/advisor.cjs": 'echo "advisor $* <$(cat)>"' }, made.home);
  const self = ["/bin/sh", join(made.home, "it's $HOME/advisor.cjs")];
  return {
    ...made,
    path,
    install: async (launch = self) =>
      applyChanges(await addGitHook(path, "pre-push", launch, ["hook", "pre-push"])),
    uninstall: async () => applyChanges(await removeGitHook(path)),
    push: (env = made.env) =>
      spawnSync(path, ["origin", "a url"], { input: "refs\n", encoding: "utf8", env }),
  };
}

const OURS = "advisor hook pre-push -- origin <refs>\n";
const SHELL =
  '#!/usr/bin/env bash\nwords=("$@")\necho "${0##*/} ${words[1]} $(cat)"\nexit ${CODE:-0}';
const NODE = `#!/usr/bin/env node
console.log("pre-push", process.argv[3], String(require("fs").readFileSync(0)).trim());
process.exitCode = Number(process.env.CODE ?? 0);`;

test.each([SHELL, NODE])("an existing hook still works, and is restored", async (script) => {
  const made = hooks(script);
  await made.install();
  await made.install();
  const theirs = "pre-push a url refs\n";
  expect(made.push()).toMatchObject({ status: 0, stdout: theirs + OURS });
  expect(made.push({ ...made.env, CODE: "7" })).toMatchObject({ status: 7, stdout: theirs });
  await made.uninstall();
  expect(readdirSync(made.cwd)).toEqual(["pre-push"]);
  expect(made.read("pre-push")).toBe(script);
  expect(lstatSync(made.path).mode & 0o777).toBe(0o750);
});

test("a hook that was turned off stays off", async () => {
  const made = hooks(SHELL, 0o644);
  await made.install();
  expect(made.push().stdout).toBe(OURS);
  await made.uninstall();
  expect(lstatSync(made.path).mode & 0o777).toBe(0o644);
});

test("a linked hook is kept as a link, and its target is not written", async () => {
  const made = hooks();
  made.write({ shared: "#!/bin/sh\necho shared\n" }, made.home);
  chmodSync(join(made.home, "shared"), 0o755);
  symlinkSync("../home/shared", made.path);
  await made.install();
  expect(made.push().stdout).toBe(`shared\n${OURS}`);
  await made.uninstall();
  expect(readlinkSync(made.path)).toBe("../home/shared");
});

test("a hook that could not work under another name is refused", async () => {
  await expect(hooks("#!/usr/bin/env ruby\nrun File.basename($0)\n").install()).rejects.toThrow(
    "its own name",
  );
});

test("the hook fails closed when advisor is missing", async () => {
  const made = hooks();
  await made.install(["/gone/node", "/gone/advisor.cjs"]);
  const { status, stderr } = made.push({ PATH: "/usr/bin:/bin" });
  expect([status, stderr]).toEqual([1, expect.stringContaining("no-verify")]);
  await made.uninstall();
  expect(readdirSync(made.cwd)).toEqual([]);
});

test("core.hooksPath is respected, but not through a link out of the repository", async () => {
  const made = project();
  made.git("config", "core.hooksPath", "tools/hooks");
  expect((await run(made, ["install", "pre-push"])).stdout).toContain("paid review by reviewer");
  expect(made.read("tools/hooks/pre-push")).toContain("hook pre-push --role reviewer");
  symlinkSync(made.home, join(made.cwd, "away"));
  made.git("config", "core.hooksPath", "away");
  expect((await run(made, ["install", "pre-push"])).code).toBe(2);
  expect(readdirSync(made.home)).not.toContain("pre-push");
});

test("on Windows, a shell hook with no execute bit stays in its place", async () => {
  vi.resetModules();
  vi.doMock("node:process", () => ({ platform: "win32" }));
  const windows = await import("../../src/install/git-script.js");
  vi.doUnmock("node:process");
  const { path } = hooks('#!/usr/bin/env sh\n. "$(dirname "$0")/h"\n', 0o644);
  const steps = await windows.addGitHook(path, "pre-push", ["advisor"], ["hook", "pre-push"]);
  expect(steps).toMatchObject([{ action: "update" }]);
});
