import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { GIT_EVENTS, type GitEvent } from "../core/host.js";
import { hooksFolder, type Repository } from "../git/repository.js";
import type { Diagnosis } from "../render/reports/doctor.js";
import { installedArgs } from "./git-script.js";
import { earlierFiles, lastingFile, textOf, whyNotLasting } from "./hook-managers.js";

const LEFTHOOK_SETTINGS = /^\.?lefthook(-local)?\.(ya?ml|toml|jsonc?)$/;

function problem(name: GitEvent, message: string, fix: string): Diagnosis {
  return { name, status: "problem", message, fix, code: "bad_config" };
}

async function checkHook(
  repository: Repository,
  folder: string,
  name: GitEvent,
): Promise<Diagnosis[]> {
  const { path: lasting } = await lastingFile(folder, name);
  const script = join(folder, name);
  const forHusky = join(repository.root, ".husky", name);
  for (const path of [lasting, ...earlierFiles(repository, folder, name), forHusky]) {
    const args = installedArgs(await textOf(path));
    if (args === null) continue;
    if ((path === lasting || path === forHusky) && (path !== lasting || !existsSync(script))) {
      const message = `git does not run ${path}, because husky is not set up here`;
      return [{ name, status: "note", message, fix: "Run `npx husky`.", code: null }];
    }
    const fault = await whyNotLasting(repository, folder, name, ["advisor", ...args.split(" ")]);
    const first = `First run \`advisor uninstall ${name}\`.`;
    if (fault) return [problem(name, fault.message, `${first} ${fault.fix}`)];
    if (path === lasting)
      return [{ name, status: "ok", message: `advisor ${args} (${path})`, fix: null, code: null }];
    const message =
      path === script
        ? `advisor's hook is in ${path}, which a hook manager rewrites.`
        : `advisor's hook is in ${path}, which git no longer runs.`;
    return [problem(name, message, `Run \`advisor install ${name}\` again, with its options.`)];
  }
  return [];
}

/** Only lefthook's `commands` and `jobs` hold a command line. Its `scripts` are files. */
async function checkLefthook({ root }: Repository): Promise<Diagnosis[]> {
  for (const name of (await readdir(root)).filter((each) => LEFTHOOK_SETTINGS.test(each))) {
    if (!/^[^#\n]*\badvisor hook pre-push\b/m.test(await textOf(join(root, name)))) continue;
    const message = `${name} runs advisor as a command, which lefthook skips for some pushes.`;
    const fix = "Run it as a script. `advisor install pre-push` prints the lines.";
    return [problem("pre-push", message, fix)];
  }
  return [];
}

/** For `doctor`: the installed git hooks, and whether git runs each and will go on doing so. */
export async function checkGitHooks(repository: Repository): Promise<Diagnosis[]> {
  const folder = await hooksFolder(repository);
  const hooks = GIT_EVENTS.map((event) => checkHook(repository, folder, event));
  return (await Promise.all([...hooks, checkLefthook(repository)])).flat();
}
