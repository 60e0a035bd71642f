import { utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { noise, token } from "../evidence/gathered.js";
import { runJson } from "../support/command.js";
import { project } from "../support/project.js";

test("a large file that held no secret is searched again after an edit that keeps its size and date", async () => {
  const repo = project();
  const secret = token("a");
  const exitCodes = async (tail) => {
    repo.write({ "app.db": Buffer.concat([noise("b", 2 ** 24 + 1), Buffer.from(`\0${tail}\0`)]) });
    utimesSync(join(repo.cwd, "app.db"), 1e9, 1e9);
    // The result for a file that was written just now is not kept.
    await setTimeout(2100);
    const check = async () => (await runJson(repo, ["check"])).code;
    return [await check(), await check()];
  };
  expect(await exitCodes(" ".repeat(secret.length))).toEqual([0, 0]);
  expect(await exitCodes(secret)).toEqual([1, 1]);
});
