import { expect, test } from "vitest";
import { claim, moduleText, says, shop } from "../support/shop.js";

const steps = (word, count) =>
  Array.from({ length: count }, (_, n) => `  ${word}(${n});\n`).join("");
const BANK = `export function chargeCard(card, amount) {\n  checkLimit(card);\n${steps("audit", 12)}  return sendPayment(card, amount);\n}\n`;
const FILES = {
  "src/bank.ts": BANK,
  "src/wire.ts":
    "/** Takes whole cents. */\nexport function sendPayment(card, cents) {\n  post(card, cents);\n}\n",
  "web/shop.ts": `export function checkout(order) {\n  chargeCard(order.card, order.dollars);\n}\n`,
  "web/other.ts": moduleText("other", 20),
};

async function edited(files = {}, options = {}) {
  const place = await shop([says()], { files: { ...FILES, ...files }, ...options });
  place.commit();
  place.write({ "src/bank.ts": BANK.replace("card, amount);", "card, amount / 100);") });
  const preview = async (...args) => (await place.advisor("review", "--dry-run", ...args)).json;
  return { ...place, preview, sent: async (...args) => (await preview(...args)).requests[0].text };
}

test("a change comes with its whole function, its callers and what it calls", async () => {
  const { preview, sent } = await edited();
  const { requests, context } = await preview();
  for (const part of ["checkLimit(card);", "order.dollars", "Takes whole cents."]) {
    expect(requests[0].text).toContain(part);
    expect(await sent("--no-context")).not.toContain(part);
  }
  expect(requests[0].text).not.toContain("otherTotal");
  expect(context.map(({ source }) => source).sort()).toEqual([
    "src/bank.ts",
    "src/wire.ts",
    "web/shop.ts",
  ]);
});

test("the users of a deleted function are shown", async () => {
  const { git, sent } = await edited();
  git("rm", "-qf", "src/bank.ts");
  expect(await sent()).toContain("order.dollars");
});

test.each([
  [
    "a.py",
    "class Bank:\n    def charge_card(self, n):\n        first_step()\n",
    "        ",
    "",
    "b.py",
    "bank.charge_card(7)\n",
  ],
  [
    "a.go",
    "package a\n\nfunc (b *Bank) ChargeCard(n int) {\n\tfirst_step()\n",
    "\t",
    "}\n",
    "b.go",
    "func f() {\n\tb.ChargeCard(7)\n}\n",
  ],
  [
    "a.c",
    "static int\ncharge_card(int n)\n{\n  first_step();\n",
    "  ",
    "}\n",
    "b.h",
    "#define PAY charge_card(7)\n",
  ],
  [
    "card.c",
    "int charge_card(struct card *card)\n{\n  first_step();\n",
    "  ",
    "}\n",
    "b.c",
    "int f(void)\n{\n  charge_card(7);\n}\n",
  ],
  [
    "a.cc",
    "namespace pay {\nstd::string Bank::chargeCard(int n) {\n  first_step();\n",
    "  ",
    "}\n}\n",
    "b.cc",
    "int f() {\n  bank.chargeCard(7);\n}\n",
  ],
  [
    "A.cs",
    "class A\n{\n    T ChargeCard<T>(T n)\n    {\n        first_step();\n",
    "        ",
    "    }\n}\n",
    "B.cs",
    "var paid = a.ChargeCard(7);\n",
  ],
  ["a.sh", "charge_card() {\n  first_step\n", "  ", "}\n", "b.sh", "charge_card '(7)'\n"],
  [
    "A.java",
    "class A {\n  void chargeCard(int n) {\n    first_step();\n",
    "    ",
    "  }\n}\n",
    "B.kt",
    "val paid = a.chargeCard(7)\n",
  ],
  [
    "a.rs",
    "impl Bank {\n  pub fn charge_card(&self) {\n    first_step();\n",
    "    ",
    "  }\n}\n",
    "b.rs",
    "fn f() {\n  b.charge_card(7);\n}\n",
  ],
  [
    "a.lua",
    "function charge_card(n)\n  first_step()\n",
    "  ",
    "end\n",
    "b.lua",
    "charge_card(7)\n",
  ],
])("in %s too", async (path, start, indent, end, other, caller) => {
  const version = (last) => `${start + `${indent}step();\n`.repeat(9)}${indent}${last}();\n${end}`;
  const { write, git, sent } = await edited({ [path]: version("before"), [other]: caller });
  git("checkout", "src");
  write({ [path]: version("after") });
  expect(await sent()).toMatch(/first_step[\s\S]*\(7\)/);
});

test("context is redacted, and comes from no ignored file", async () => {
  const token = ["ghp", "Zx81kQm2Vb7Lp0Rt5Yw9Hs3Nd6Cf4Jg8Ae2U"].join("_");
  const { preview } = await edited(
    {
      "web/shop.ts": `export function checkout() {\n  chargeCard("${token}", 1);\n}\n`,
      "private/deal.ts": "chargeCard(keptPrivate, 1);\n",
    },
    { settings: "ignore: [private/]" },
  );
  const { requests, redactions } = await preview();
  expect(requests[0].text).toContain('chargeCard("[REDACTED');
  expect(requests[0].text).not.toMatch(new RegExp(`${token}|keptPrivate`));
  expect(redactions).toMatchObject([{ source: "web/shop.ts", line: 2 }]);
});

test("context is bounded, and gives way to the change", async () => {
  const callers = Array.from({ length: 60 }, (_, n) => [
    `src/caller${n}.ts`,
    `export function caller${n}() {\n${steps("prepare", 20)}  chargeCard(card, ${n});\n}\n`,
  ]);
  const { preview, settings, server } = await edited(Object.fromEntries(callers));
  const tokens = async (...args) => (await preview(...args)).requests[0].inputTokens;
  const alone = await tokens("--no-context");
  expect((await tokens()) - alone).toBeLessThan(3300);
  settings(`${server.settings()}limits: { maxInputTokens: ${alone + 30} }`);
  expect(await tokens()).toBe(alone);
});

test("a commit's context is that commit's code", async () => {
  const { commit, sent } = await edited();
  const reviewed = commit();
  commit({ "web/shop.ts": "chargeCard(laterCode);\n" });
  expect(await sent("--commit", reviewed)).toMatch(/^(?![\s\S]*laterCode)[\s\S]*order\.dollars/);
});

test("a quote from the context is verified, and a change to the context voids the answer", async () => {
  const found = claim({ source: "web/shop.ts", quote: "order.dollars", severity: "concern" });
  const place = await shop([says([found])], { files: FILES });
  place.write({ "src/bank.ts": BANK.replace("amount);", "amount / 100);") });
  const review = async () => (await place.advisor("review", "--staged")).json;
  place.git("add", "src/bank.ts");
  expect((await review()).findings).toMatchObject([{ verified: true, line: 2 }]);
  expect((await review()).calls).toHaveLength(0);
  place.write({ "src/wire.ts": FILES["src/wire.ts"].replace("cents.", "dollars.") });
  place.git("commit", "-qm", "other", "src/wire.ts");
  expect((await review()).calls).toHaveLength(1);
});

test("a hunk's heading names the function, not a local variable", async () => {
  const inner = `  const listener = () => {\n${steps("    inner", 200)}  };\n`;
  const text = `export function outerFunction() {\n  const options = {\n${"    key: 1,\n".repeat(200)}    last: 1,\n  };\n${inner}}\n`;
  const { write, sent } = await edited({ "src/long.ts": text });
  write({ "src/long.ts": text.replace("last: 1", "last: 2") });
  for (const args of [[], ["--no-context"]]) {
    expect(await sent(...args)).toMatch(/## src\/long\.ts\n(@ |1 )export function outerFunction/);
  }
});
