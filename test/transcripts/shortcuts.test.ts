import { describe, expect, it, vi } from "vitest";
import { summarizeOutput } from "../../src/checks/session/run-output.js";
import { watchTranscript } from "../../src/checks/transcript.js";
import { createRedactor } from "../../src/redact/redactor.js";
import { documentRecords } from "../../src/transcripts/input/document.js";
import { generatedTranscript, HOSTS } from "../support/agent-records.js";
import { folder } from "../support/project.js";
import { open } from "./sessions.js";

const shortcuts = vi.hoisted(() => ({ on: true }));
vi.mock("../../src/core/remember.js", async (original) => {
  const real = await original();
  return {
    ...real,
    remembered: (compute, length) => (shortcuts.on ? real.remembered(compute, length) : compute),
  };
});
vi.mock("../../src/transcripts/limits.js", async (original) => {
  const real = await original();
  const MAX_HELD = {
    records: real.MAX_HELD.records,
    get bytes() {
      return shortcuts.on ? real.MAX_HELD.bytes : 0;
    },
  };
  return { ...real, MAX_HELD };
});

async function outcomeOf(made, on) {
  shortcuts.on = on;
  let watcher: ReturnType<typeof watchTranscript>;
  const { digest } = await open(made, "run.jsonl", {
    watch(info) {
      watcher = watchTranscript(info, { redactor: createRedactor({}), host: made, root: made.cwd });
      return watcher.see;
    },
  });
  return { findings: watcher.finish(null), digest: digest() };
}

describe.each(HOSTS)("a generated run of %s", (host) => {
  const generated = (options) => {
    const made = folder();
    made.write({ "run.jsonl": generatedTranscript(host, { cwd: made.cwd, ...options }) });
    return made;
  };

  it("gives the same findings and digest when it is streamed and nothing is cached", async () => {
    const made = generated({ bytes: 1.2e6, seed: HOSTS.indexOf(host) + 1, careless: true });
    const fast = await outcomeOf(made, true);
    expect(new Set(fast.findings.map(({ check }) => check)).size).toBeGreaterThan(2);
    expect(await outcomeOf(made, false)).toEqual(fast);
  });

  it("has its reasoning apart from the digest", async () => {
    const { reasoning, digest } = await open(generated({ bytes: 2e5 }), "run.jsonl");
    const rows = reasoning().lines.map(({ text }) => text);
    expect(rows.length).toBeGreaterThan(3);
    expect(rows.join("").length).toBeLessThan(6500);
    expect(digest()).not.toContain("agent thought");
  });
});

it.each([
  ...[
    "  Tests  1 failed",
    "== 2 errors in 0.4s",
    "not ok 3",
    "ok  pkg 0.1s",
    "OK",
    "PASS",
    "3 passing",
  ],
  ...["a.go:1:2: x", "a.c:1: error", "Found 2 errors", "✖ 2 problems (2", "built in 3s"],
  ...["Finished dev target", "npm ERR! x", "ELIFECYCLE", "make: *** x", "x: not found"],
  ...["x is not recognized as", "Unsupported environment", "Missing script", "BUILD FAILED"],
  ...["No module named pytest", "could not find `Cargo.toml`", "Build complete"],
])("finds %j among other output, as reading every line does", (line) => {
  const output = `start\r\nmore\r${line}\r\nend`;
  expect(Object.values(summarizeOutput(output))).toContain(true);
  expect(summarizeOutput(output)).toEqual(summarizeOutput(output, /./g));
});

describe("a single JSON document", () => {
  const messages = [{ text: 'a "}], \\', list: [[], { é: "\\\\" }] }, {}, { text: "\n日本" }];
  const document = JSON.stringify({ other: [{ messages: [1] }], info: {}, messages }, null, 1);
  async function itemsOf(text, size) {
    const bytes = Buffer.from(text);
    async function* content() {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    }
    const items = [];
    await documentRecords({ content }, (item) => void items.push(item));
    return items;
  }

  it.each([1, 2, 3, 7, 1000])("is read the same in chunks of %i bytes", async (size) => {
    const items = await itemsOf(document, size);
    expect(items.map(({ record }) => record)).toEqual([{ info: {} }, ...messages]);
    expect(items.slice(1).map(({ line }) => line)).toEqual([11, 20, 21]);
  });

  it("is marked wherever it breaks off", async () => {
    for (let end = 1; end < document.length; end++)
      expect((await itemsOf(document.slice(0, end), 5)).at(-1)).toBe("truncated");
  });
});
