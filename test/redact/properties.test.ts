import fc from "fast-check";
import { expect, it } from "vitest";
import { createRedactor } from "../../src/redact/redactor.js";
import { ORDINARY, POSITIONS, STATEMENTS, TEMPLATES } from "./cases.js";
import { fakes, leaks } from "./fakes.js";

const env = { LAB_KEY: "test-key-1234" };
const redactor = createRedactor(env);
const fake = fakes("properties");
const check = (...args) => fc.assert(fc.property(...args), { numRuns: 500 });
const paths = fc.constantFrom(undefined, "a.ts", "a.yml");

const secrets = [
  fake.password(),
  fake.symbols(),
  fake.hex(32),
  fake.github(),
  fake.alnum(40),
  env.LAB_KEY,
];
const secretLines = TEMPLATES.flatMap((template, index) =>
  template.replace("§", secrets[index % secrets.length]).split("\n"),
);
const lines = [
  ...secretLines,
  ...[...POSITIONS, ...STATEMENTS].flatMap((template) =>
    template.replace("§", "walnut4821").split("\n"),
  ),
  ...["key = {", "0xc3, 0x1e, 0x77, 0xa0, 0x5b, 0xe9, 0x42, 0x8d,", "Cand1e.Wick", "Seed phrase:"],
  "canyon piano violin harbor maple rocket",
  ...ORDINARY,
  ...secrets,
  ...fake.pem("PRIVATE KEY"),
  ...fake.pem("CERTIFICATE"),
];
const separators = [
  "\n",
  "\n",
  "\n",
  "\r\n",
  "\n  ",
  "\n+",
  " ",
  "",
  "\r",
  "\\n",
  '"',
  "\x1b[0m",
  "\x1b]",
  "\u202e",
  "[REDACTED:secret]",
];

/** A secret, an ordinary line or random characters. */
const part = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...lines) },
  fc.string({ unit: "binary-ascii" }),
);
const texts = fc
  .array(fc.tuple(part, fc.constantFrom(...separators)), { maxLength: 12 })
  .map((parts) => parts.flat().join(""));

it("changes nothing the second time", () => {
  check(texts, paths, (raw, path) => {
    const { text } = redactor.scan(raw, path);
    expect(redactor.scan(text, path)).toEqual({ text, hits: [] });
  });
});

it("does not depend on earlier scans", () => {
  check(texts, paths, (raw, path) => {
    for (const line of raw.split("\n")) redactor.scan(line, path);
    expect(redactor.scan(raw, path)).toEqual(createRedactor(env).scan(raw, path));
  });
});

it("keeps the line count and leaves no control character", () => {
  check(texts, (raw) => {
    const text = redactor.text(raw);
    expect(text.split("\n")).toHaveLength(raw.split("\n").length);
    expect(text).not.toMatch(/(?![\t\n])\p{Cc}/u);
  });
});

it("gives the same result for a stream, wherever it is split", () => {
  check(texts, fc.infiniteStream(fc.integer({ min: 1, max: 60 })), (raw, lengths) => {
    const stream = redactor.stream();
    let output = "";
    for (let at = 0; at < raw.length; ) {
      const piece = raw.slice(at, at + lengths.next().value);
      output += stream.push(piece);
      at += piece.length;
    }
    expect(output + stream.end()).toBe(redactor.text(raw));
  });
});

it("redacts a vendor's token in any context", () => {
  const token = fake.github();
  check(texts, texts, (before, after) => {
    expect(leaks(redactor.text(`${before}\n${token} ${after}`), token)).toBe(false);
  });
});
