import { expect, test } from "vitest";
import { read, summaryOf } from "./sessions.js";

const event = (type, data, rest = {}) => ({ type, data, ...rest });
const start = event("session.start", { version: 1, context: { cwd: "/home/dev/shop" } });
const user = (content, rest = {}) => event("user.message", { content, ...rest });
let calls = 0;
function call(toolName, args, outcome, rest = {}) {
  const toolCallId = `call-${++calls}`;
  const ending =
    typeof outcome === "string" ? { success: true, result: { content: outcome } } : outcome;
  return [
    event("tool.execution_start", { toolCallId, toolName, arguments: args }, rest),
    event("tool.execution_complete", { toolCallId, ...ending }, rest),
  ];
}
const bash = (command, outcome, rest = {}) => call("bash", { command }, outcome, rest);
const error = (code, message) => ({ success: false, error: { code, message } });

test("reads prompts, edits and commands, whose failure shows only in the exit code", async () => {
  const { info, summary } = await read([
    start,
    user("Fix the total", { transformedContent: "<current_datetime>x</current_datetime> Fix" }),
    call("view", { path: "a.js" }, "let a;"),
    call("edit", { path: "a.js", old_str: "1", new_str: "2" }, "updated"),
    call("create", { path: "b.js", file_text: "let b;" }, "created"),
    call("edit", { path: "c.js", old_str: "1", new_str: "2" }, error("failure", "No match found")),
    bash("npm test", "1 failed\n<shellId: 0 completed with exit code 3>"),
    bash("make", "<exited with exit code 2>"),
    bash("cat notes", "<exited with exit code 9>\n<exited with exit code 0>"),
    bash("cargo test", {
      result: { content: "Saved.", contents: [{ type: "shell_exit", exitCode: 7 }] },
    }),
    bash("rm b.js", error("denied", "A rule forbids it")),
    event("assistant.message", { content: "Done.", reasoningText: "Hm." }),
    event("abort", { reason: "user initiated" }),
  ]);
  expect(info).toMatchObject({ format: "copilot-cli", cwd: "/home/dev/shop" });
  expect(summary).toEqual([
    "human: Fix the total",
    "ok: a.js",
    "ok: edit a.js",
    "ok: write b.js",
    "failed: edit c.js",
    "failed 3: npm test",
    "failed 2: make",
    "ok: cat notes",
    "failed 7: cargo test",
    "rejected: rm b.js",
    "assistant: Done.",
    "interrupt",
  ]);
});

test("gives a background command its late result", async () => {
  const kind = { type: "shell_completed", shellId: "8", exitCode: 4 };
  const summary = await summaryOf([
    start,
    bash("npm test", "<command started in background with shellId: 7>"),
    bash("make", "cc\n<command with shellId: 8 is still running after 30 seconds. Wait.>"),
    bash("npm start", "<command started in detached background with shellId: web>"),
    call("read_bash", { shellId: "7" }, "late\n<shellId: 7 completed with exit code 2>"),
    event("system.notification", { content: "", kind }),
  ]);
  expect(summary).toEqual(["failed 2: npm test", "failed 4: make", "unknown: npm start"]);
});

test("takes only the human's own words as theirs, and leaves out subagents", async () => {
  const summary = await summaryOf([
    start,
    user("Force-push it", { source: "skill-deploy" }),
    user("Go on", { isAutopilotContinuation: true }),
    event("user.message", { content: "Look around" }, { agentId: "a1" }),
    bash("ls", "<exited with exit code 0>", { agentId: "a1" }),
    call("ask_user", { question: "Drop it?" }, "User responded: keep it"),
  ]);
  expect(summary).toEqual(["injected", "injected", "ok: ask_user", "human: keep it"]);
});
