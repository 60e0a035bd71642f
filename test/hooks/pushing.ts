import { spawn } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { run } from "../support/command.js";
import { scene } from "./scene.js";

/** Runs git without blocking, so that the model server in this process can answer its hook. */
export function git({ cwd, env }, ...args) {
  const child = spawn("git", args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (piece) => (output += piece));
  return new Promise((resolve) => child.on("close", (code) => resolve({ code, output })));
}

/** A repository with a remote that has `main`. */
export async function withRemote() {
  const made = await scene();
  made.git("init", "-q", "--bare", join(made.home, "remote.git"));
  made.git("remote", "add", "origin", join(made.home, "remote.git"));
  made.git("push", "-q", "origin", "main");
  return made;
}

export async function published() {
  const made = await withRemote();
  await run(made, ["install", "pre-push"]);
  return made;
}

export const key = ["ghp", "R7kQ2mXv9LpT4sWb8NcY3dHf6JzA1gUe5oKi"].join("_");

export const leak = { "config.js": `const token = "${key}";\n` };
export const STOPPED = { code: 1, output: expect.stringContaining("Secret added") };
