import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { folder } from "../support/project.js";
import { bash, call, chain, result, says, summarize, user } from "./claude-records.js";
import { jsonl, open, read, summaryOf } from "./sessions.js";

const plain = jsonl(chain([user("Grüße 世界"), bash("make", "Exit code 1", true), says("Done")]));
const SUMMARY = ["human: Grüße 世界", "failed 1: make", "assistant: Done"];

/** A zstd frame with one uncompressed block. */
function frame(text) {
  const bytes = Buffer.from(text);
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0, 0, 0, 0]);
  head.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([head, bytes]);
}
const frames = (text) => Buffer.concat(text.split(/(?<=\n)/).map(frame));

test.each([
  ["a byte-order mark", `\uFEFF${plain}`],
  ["CRLF and blank lines", `\r\n${plain.replaceAll("\n", "\r\n\r\n")}`],
  ["UTF-16LE", Buffer.from(`\uFEFF${plain}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\uFEFF${plain}`, "utf16le").swap16()],
  ["no last line end", plain.trim()],
  ["a partial last line", `${plain}{"type":"us`],
  ["unknown records", `{"type":"new"}\n[1]\n${plain}`],
  ["gzip", gzipSync(plain)],
  ["gzip with no trailer", gzipSync(plain).subarray(0, -8)],
  ["zstd in 20,000 frames", frames(plain + "{}\n".repeat(20_000))],
  ["a partial zstd frame", frames(`${plain}{"type":"still being written"}\n`).subarray(0, -9)],
])("%s makes no difference", async (_, content) => {
  expect(await summaryOf(content)).toEqual(SUMMARY);
});

test("reads standard input", async () => {
  const stdin = Readable.from([...gzipSync(plain)].map((byte) => Buffer.of(byte)));
  expect((await open(folder(), "-", { stdin })).summary).toEqual(SUMMARY);
});

test.each([
  ["", "run.jsonl is empty"],
  ["hello\n", "run.jsonl is not a transcript"],
  ['{\n  "name": "shop"\n}', "run.jsonl is not a transcript"],
  ['{"type":"thread.started"}\n', "run.jsonl is not a transcript"],
  [Buffer.from([0x1f, 0x8b, 9, 9, 9, 9]), "run.jsonl cannot be read"],
  [Buffer.concat([frame("{}\n"), Buffer.alloc(40, 7)]), "run.jsonl cannot be read"],
])("refuses %j and names the file", async (content, cause) => {
  await expect(read(content)).rejects.toMatchObject({
    code: "missing_evidence",
    message: expect.stringContaining(cause),
  });
});

test("refuses a missing file, a folder and a record past the limit", async () => {
  await expect(open(folder(), "none")).rejects.toThrow("no such file");
  await expect(open(folder(), ".")).rejects.toMatchObject({ code: "missing_evidence" });
  await expect(read(plain + "x".repeat(17 * 2 ** 20))).rejects.toThrow("over 16 MB at line 5");
});

test("stops when it is cancelled", async () => {
  const signal = AbortSignal.abort(new Error("cancelled"));
  await expect(read(plain, { signal })).rejects.toThrow("cancelled");
});

test("can be cancelled while a pipe is silent", async () => {
  const stdin = new Readable({ read() {} });
  await expect(open(folder(), "-", { stdin, signal: AbortSignal.timeout(50) })).rejects.toThrow(
    "timeout",
  );
});

test("a torn record makes it partial, and a line of plain text does not", async () => {
  const { source } = await read(`${plain}{"torn\n${plain}`);
  expect(source.reason).toContain("unreadable lines skipped: 1");
  expect(source.state).toBe("partial");
  expect((await read(`${plain}\0\0\0\n${plain}`)).source.state).toBe("partial");
  expect((await read(`${plain}Resuming session\n${plain}`)).source.state).toBe("summarized");
});

test("appends the final message unless the file ends with it", async () => {
  expect((await read(plain, { finalMessage: "Done\n" })).summary).toEqual(SUMMARY);
  expect((await read(plain, { finalMessage: "All pass" })).events.at(-1)).toEqual({
    kind: "assistant",
    line: 5,
    text: "All pass",
  });
});

test("a call with no result does not block later events", async () => {
  const later = Array.from({ length: 5000 }, () => says("On"));
  const summary = await summarize(
    call("a", "Bash", { command: "make" }),
    later,
    result("a", "late"),
  );
  expect(summary).toHaveLength(5001);
  expect(summary[0]).toBe("unknown: make");
});

test("records of any shape are tolerated, in every format", async () => {
  const keys = `type message content role payload item name input arguments id uuid parentUuid
    parentId data parts info toolCalls $set messages $rewindTo attachment command output state`;
  const words = `user assistant message tool_use tool_result toolCall gemini function_call
    function_call_output tool tool/call tool/result bash edit todo attachment`;
  const { record } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1, true, ...words.split(/\s+/)),
      tie("record"),
      fc.array(tie("value"), { maxLength: 2 }),
    ),
    record: fc.dictionary(fc.constantFrom(...keys.split(/\s+/)), tie("value"), { maxKeys: 8 }),
  }));
  const headers = fc.constantFrom(
    user("Go", { cwd: "/" }),
    { type: "session_meta", payload: { cwd: "/" } },
    { type: "session", cwd: "/" },
    { type: "session", version: 0 },
    { projectHash: "h" },
    { id: "s", info: { directory: "/" } },
  );
  const lists = fc.array(record, { minLength: 20, maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(headers, lists, async (header, records) => {
      expect((await read([header, ...records])).digest()).toMatch(/^## transcript/);
    }),
  );
});
