import fc from "fast-check";
import { expect, it } from "vitest";
import { createRedactor } from "../../src/redact/redactor.js";
import { STATEMENTS, TEMPLATES } from "./cases.js";
import { fakes } from "./fakes.js";

const PHRASE = "maple river 7 stone";
const redactor = createRedactor({ VAULT_PASSWORD: PHRASE });
const fake = fakes("stream");

/** Values of several words, and plain words, are the ones that could be released too early. */
const values = [
  ...[fake.password(), fake.symbols(), fake.hex(32), fake.github(), fake.alnum(40)],
  ...["marmalade", "ab1!x", "purple otter lamp cloud", "Blue Horse 42", PHRASE, "秋天abc落叶12"],
  ...[
    "walnut4821",
    "copper-falcon-07",
    "Cand1e.Wick",
    "Ferry:dock:17",
    "0xc3, 0x1e, 0x77, 0xa0, 0x5b, 0xe9, 0x42, 0x8d",
  ],
  "canyon piano violin harbor maple rocket puzzle walnut engine meadow tiger copper",
];
/** In these, what comes later makes an earlier word a secret. */
const LATE_CUES = [
  '"§" is the password',
  "use § to log in",
  "run it with -p § through sshpass or docker login",
  "then auth § in redis-cli",
  "echo deploy:§ | chpasswd",
  "- value: §\n  name: DB_PASSWORD",
  '"default: §\\nname: DB_PASSWORD"',
  '{"data": {"a": "§"}, "kind": "Secret"}',
  "(1, '§') after INSERT INTO users (id, password)",
  "(§, 1) after INSERT INTO users (password, id)",
  "name | password\nann | §",
  "passphrase: § and more",
  "my wallet has § in it",
  "the key is § today",
  "key = {\n  § }",
  "password: |\n  § too",
  "数据库的密码是§，请修改",
];
const filled = fc
  .tuple(
    fc.oneof(fc.constantFrom(...TEMPLATES, ...STATEMENTS), fc.constantFrom(...LATE_CUES, "§")),
    fc.constantFrom(...values),
  )
  .map(([template, value]) => template.replace("§", () => value));
const word = fc.constantFrom(
  ..."the a is password token key secret auth login it's ( ) , : = ' \" ` ** 1. - -p 中文 \\n".split(
    " ",
  ),
  ...fake.pem("PRIVATE KEY"),
);
const texts = fc
  .array(fc.tuple(fc.oneof(filled, word, word), fc.constantFrom(" ", " ", " ", "", "\n", "\r")), {
    maxLength: 8,
  })
  .map((parts) => parts.flat().join(""));

it("never shows what is hidden in the whole text, wherever the pieces are cut", () => {
  const lengths = fc.infiniteStream(fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 25 })));
  const property = fc.property(texts, lengths, (raw, cuts) => {
    const whole = redactor.text(raw);
    const stream = redactor.stream();
    let shown = "";
    for (let at = 0; at < raw.length; ) {
      const piece = raw.slice(at, at + cuts.next().value);
      shown += stream.push(piece);
      at += piece.length;
    }
    // Nothing is taken back, so at every moment the screen had a start of the redacted text.
    expect(shown + stream.end()).toBe(whole);
  });
  fc.assert(property, { numRuns: 1500, seed: 15 });
});

it.each([
  "Keep the session token short and rotate the key, because the server doesn't. ",
  "1. **Use a queue**: see src/flask/app.py:120 (it retries 3 times) for the reason. ",
  "这个函数在并发时会丢失更新，应该加锁。",
])("releases ordinary words before their line ends: %s", (prose) => {
  const stream = redactor.stream();
  expect([...prose].map((character) => stream.push(character)).join("")).toBe(prose);
});
