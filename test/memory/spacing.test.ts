import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sameBeyondSpacing } from "../../src/memory/spacing.js";
import { opened } from "../board/opened.js";
import { claim, idsIn, PAY, QUERY, says } from "../support/shop.js";

const same = (path, before, after) =>
  sameBeyondSpacing(path, before.split("\n"), after.split("\n"));

test.each([
  ["a.ts", "if (a) {\n  b(1,2);\n}", "\uFEFFif(a){\r\n\r\n\tb(\r\n1, 2\r\n);  \r\n}\r\n"],
  ["a.ts", "  // it's so\n  a = `\n  x\n    y\n  `;", "//  it's so\na = `\nx\n  y\n`;"],
  ["a.rs", "fn a<'b>(c: &'b str) {\n  d();\n}", "fn a<'b>(c: &'b str)\n{ d(); }"],
  ["a.py", "def a():\n  if b:\n    c(d, e)\n  f", "def a():\n\n\tif b :\n\t\tc(d,\n e)\n\tf"],
  ["a.py", 'def a():\n  """Doc.\n\n  More.\n  """', 'def a():\n    """Doc.\n    More.\n    """'],
  ["a.yml", "a:\n  b: 1\nc: 2", "a:\n    b:   1\n\nc: 2 "],
  ["a.sh", "if a; then\nb\nfi", "if a ; then\n    b\nfi"],
  ["a.css", "a{color:red}", "a {\n  color: red\n}"],
  ["README.md", "One two\nthree.", "One\ntwo three."],
  ["Dockerfile", "RUN a \\\n b", "RUN a \\\n      b"],
])("white space means nothing in %s: %j", (path, before, after) => {
  expect(same(path, before, after)).toBe(true);
});

test.each([
  ["a.ts", 'a = "SELECT *" + b;', 'a = "SELECT * " + b;'],
  ["a.ts", "// check(); run();", "// check();\nrun();"],
  ["a.ts", "return\n{ a };", "return { a };"],
  ["a.ts", "a = `\nx:\ny\n`;", "a = `\nx:\n  y\n`;"],
  ["a.py", "for a in b:\n  c()\n  return d", "for a in b:\n  c()\nreturn d"],
  ["a.py", "if a:\n    b\n  c", "if a:\n    b\n    c"],
  ["a.yml", "a:\nb: 1", "a:\n  b: 1"],
  ["Makefile", "a:\n    b", "a:\n\tb"],
  ["a.sh", "rm -rf / tmp", "rm -rf /tmp"],
  ["a.sh", "a = 1", "a=1"],
  ["a.css", "a { width: calc(9%-1px) }", "a { width: calc(9% - 1px) }"],
])("white space has a meaning in %s: %j", (path, before, after) => {
  expect(same(path, before, after)).toBe(false);
});

/** The model raises one finding, and afterwards calls resolved whatever it is asked about. */
async function afterFinding(options = {}, finding = claim()) {
  const steps = [says([finding])];
  return opened(({ text }) => steps.shift() ?? says([], { resolved: idsIn(text) }), options);
}

const RESPACED = {
  "a re-indent": (text) => text.replace(/^ +/gm, "\t\t"),
  "empty lines and trailing spaces": (text) => `\n${text.replaceAll("\n", "  \n\n")}`,
  "CRLF and a byte-order mark": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "a call on several lines": (text) => text.replace("one(", "one(\n    ").replace("`)", "`\n  )"),
  "spaces around signs": (text) => text.replace(" * 100", "*100").replace("id, a", "id,a"),
};
const WITHOUT_QUERY = { files: { "src/pay.ts": PAY.replace(`  ${QUERY}\n`, "") } };
const added = (path, text) => {
  const lines = text.replace(/\n$/, "").split("\n");
  return `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@\n+${lines.join("\n+")}\n`;
};
const leaveGit = ({ cwd }) => rmSync(join(cwd, ".git"), { recursive: true });
async function reviewPatch({ board, home }, diff) {
  writeFileSync(join(home, "change.diff"), diff);
  return (await board.review("", { patch: join(home, "change.diff") })).exitCode;
}

describe.each(Object.entries(RESPACED))("%s resolves nothing", (_, respace) => {
  test.each([
    ["a new file", {}, {}],
    ["an edited file", WITHOUT_QUERY, {}],
    ["a named file", {}, { files: ["src/pay.ts"] }],
  ])("in %s", async (_, options, evidence) => {
    const { board, write } = await afterFinding(options);
    expect((await board.review("", evidence)).exitCode).toBe(1);
    write({ "src/pay.ts": respace(PAY) });
    expect(await board.review("", evidence)).toMatchObject({ exitCode: 1, fixed: [] });
  });

  test("in a patch with no checkout", async () => {
    const place = await afterFinding();
    leaveGit(place);
    expect(await reviewPatch(place, added("src/pay.ts", PAY))).toBe(1);
    expect(await reviewPatch(place, added("src/pay.ts", respace(PAY)))).toBe(1);
  });
});

test("white space in other files resolves nothing, committed or not", async () => {
  const files = { "a.ts": "{\n  a();\n}\n", "b.py": "if b:\n  c()\n", "README.md": "# Shop\n" };
  const { board, write, git, commit } = await afterFinding({ files });
  git("checkout", "-qb", "pay");
  await board.review("");
  write({ "a.ts": "{\n    a();\n}\n", "b.py": "if b:\n    c()\n", "README.md": "# Shop\n\n" });
  expect((await board.review("")).exitCode).toBe(1);
  commit();
  expect((await board.review("", { fresh: true })).exitCode).toBe(1);
});

test("white space resolves nothing in a lockfile, or around a secret", async () => {
  const token = `ghp_${"a1B2c3D4e".repeat(4)}`;
  const login = (indent) => `def login():\n${indent}token = "${token}"\n${"pass\n".repeat(20)}`;
  const lock = (indent) => JSON.stringify({ packages: { db: "1" } }, null, indent);
  const files = { "a.py": login("  "), "b.py": login("  "), "package-lock.json": lock(2) };
  const { board, write } = await afterFinding({ files });
  write({ "a.py": `${login("  ")}login()\n` });
  await board.review("");
  write({ "a.py": `${login("\t")}login()\n`, "b.py": login("\t"), "package-lock.json": lock(4) });
  expect((await board.review("")).fixed).toEqual([]);
});

test("white space resolves nothing between a patch and the work in hand", async () => {
  const start = "let a;\nlet b;\n".repeat(20);
  const place = await afterFinding({ files: { "src/pay.ts": start } });
  place.write({ "src/pay.ts": start + PAY });
  expect(await reviewPatch(place, `${place.git("diff")}\n`)).toBe(1);
  place.write({ "src/pay.ts": start + RESPACED["a re-indent"](PAY) });
  expect((await place.board.review("")).exitCode).toBe(1);
});

test("a quote that only breaks elsewhere is not edited, though its file is", async () => {
  const { board, write } = await opened([says([claim()]), says()], WITHOUT_QUERY);
  await board.review("");
  write({ "src/pay.ts": `${RESPACED["a call on several lines"](PAY)}let other;\n` });
  expect((await board.review("")).exitCode).toBe(1);
});

test("a text with other line breaks resolves nothing", async () => {
  const finding = claim({ source: "plan", quote: "drop the orders table" });
  const { board } = await afterFinding({}, finding);
  const review = async (plan) => (await board.review("", { texts: { plan } })).exitCode;
  expect(await review("First drop the orders table.\nThen copy it.")).toBe(1);
  expect(await review("First drop the orders table. Then\n\n  copy it.")).toBe(1);
  expect(await review("First copy it. Then drop the orders table.")).toBe(0);
});

describe("a real fix is still resolved", () => {
  const loop = (indent) =>
    `def total(rows):\n    for row in rows:\n        add(row)\n${indent}return sum\n`;
  const early = claim({ source: "a.py", quote: "return sum" });

  test("if it is indentation in Python", async () => {
    const { board, write } = await afterFinding({}, early);
    write({ "a.py": loop("        ") });
    expect((await board.review("")).exitCode).toBe(1);
    write({ "a.py": loop("    ") });
    expect((await board.review("")).exitCode).toBe(0);
    write({ "a.py": `\n${loop("        ")}` });
    expect((await board.review("")).exitCode).toBe(1);
  });

  test("if it is indentation in a patch", async () => {
    const place = await afterFinding({}, early);
    leaveGit(place);
    expect(await reviewPatch(place, added("a.py", loop("        ")))).toBe(1);
    expect(await reviewPatch(place, added("a.py", loop("    ")))).toBe(0);
  });

  test.each([
    ["an empty file", ({ write }) => write({ "src/__init__.py": "" })],
    ["a lockfile", ({ write }) => write({ "yarn.lock": "db@2\nescape@1\n" })],
    ["a reverted lockfile", ({ write }) => write({ "yarn.lock": "db@1\n" })],
    ...(process.platform === "win32"
      ? []
      : [["a file's mode", ({ cwd }) => chmodSync(join(cwd, "src/pay.ts"), 0o755)]]),
  ])("if it is %s", async (_, fix) => {
    const place = await afterFinding({ files: { "yarn.lock": "db@1\n" } });
    place.write({ "yarn.lock": "db@2\n" });
    await place.board.review("");
    fix(place);
    expect((await place.board.review("")).exitCode).toBe(0);
  });
});

describe.each([
  ["no checkout", leaveGit],
  ["a checkout that lacks the patch", ({ cwd }) => rmSync(join(cwd, "src/pay.ts"))],
])("with %s, a patch", (_, prepare) => {
  const own = added("src/pay.ts", PAY);

  test.each([
    ["an unrelated file", added("src/menu.ts", "export const menu = (id) => items[id];\n"), 1],
    ["a page", added("NOTES.md", "We pay each order.\n"), 1],
    ["a deletion", "--- a/old.ts\n+++ /dev/null\n@@ -1 +0,0 @@\n-let old;\n", 1],
    ["a caller", added("src/route.ts", "post((request) => pay(Number(request.id)));\n"), 0],
    ["a definition", added("src/db.ts", "export const db = escaping(pool);\n"), 0],
  ])("that gains %s", async (_, gained, exitCode) => {
    const place = await afterFinding();
    prepare(place);
    expect(await reviewPatch(place, own)).toBe(1);
    expect(await reviewPatch(place, own + gained)).toBe(exitCode);
  });

  test("that shows fewer unchanged lines keeps its finding", async () => {
    const place = await afterFinding();
    prepare(place);
    const head = "--- a/src/pay.ts\n+++ b/src/pay.ts\n";
    expect(
      await reviewPatch(place, `${head}@@ -1,2 +1,2 @@\n-parse(id);\n+log(id);\n ${QUERY}\n`),
    ).toBe(1);
    expect(await reviewPatch(place, `${head}@@ -1 +1 @@\n-parse(id);\n+log(id);\n`)).toBe(1);
  });
});
