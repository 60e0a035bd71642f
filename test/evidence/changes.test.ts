import { createHash } from "node:crypto";
import {
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { editsBetween } from "../../src/evidence/changes/edits.js";
import { rowsOf } from "../../src/evidence/changes/hunks.js";
import { folder, project } from "../support/project.js";
import { crlf, gathered, numbered, picture, statesIn, utf16 } from "./gathered.js";

const STEPS = numbered(12, "      step");
const PAY = `class Till {\n  pay(amount) {\n    if (amount) {\n${STEPS}    }\n  }\n}\n`;

test("a hunk has true numbers, three lines of context and the enclosing signature", async () => {
  const repo = project({ "pay.ts": PAY });
  repo.write({ "pay.ts": PAY.replace("step 7", "leap") });
  const steps = (...numbers) => numbers.map((step) => `${step + 3}       step ${step}`);
  expect((await gathered(repo)).rows("pay.ts")).toEqual([
    "2@pay(amount) {",
    ...steps(4, 5, 6),
    "10-      step 7",
    "10+      leap",
    ...steps(8, 9, 10),
  ]);
});

test("edits rebuild the new text, and rows point to the right lines", () => {
  const lines = fc.array(fc.constantFrom(..."abcdefghij", "", "  k", "f() {"), {
    maxLength: 60,
    size: "max",
  });
  const property = fc.property(lines, lines, (before, after) => {
    const edits = editsBetween(before, after);
    const rebuilt = [...before];
    for (const { oldStart, oldEnd, newStart, newEnd } of edits.toReversed())
      rebuilt.splice(oldStart, oldEnd - oldStart, ...after.slice(newStart, newEnd));
    expect(rebuilt).toEqual(after);
    const rows = rowsOf({ path: "a.ts", before, after, edits });
    for (const { oldAt, newAt } of rows.filter(({ mark }) => mark === " "))
      expect(before[oldAt]).toBe(after[newAt]);
    const shown = rows.filter(({ mark }) => mark === " " || mark === "+").map(({ newAt }) => newAt);
    expect(shown).toEqual([...new Set(shown)].sort((a, b) => a - b));
  });
  fc.assert(property, { numRuns: 500 });
});

test("renames, deletions, modes, links and odd paths are listed, source first", async () => {
  const repo = project({
    "old.ts": numbered(20),
    "same.ts": "same\n",
    "gone.ts": "gone\n",
    "run.sh": "true\n",
  });
  const at = (path) => join(repo.cwd, path);
  renameSync(at("same.ts"), at("moved.ts"));
  for (const path of ["old.ts", "gone.ts"]) rmSync(at(path));
  chmodSync(at("run.sh"), 0o755);
  symlinkSync("../home/private", at("link"));
  repo.write({ private: "outside" }, repo.home);
  const odd = '-a "b"\té\n*.ts';
  repo.write({
    "new.ts": `${numbered(20)}more\n`,
    [odd]: "odd\n",
    "a.md": "doc\n",
    "a.test.ts": "t\n",
    "a.png": picture("a"),
  });
  const open = await gathered(repo);
  expect(open.sources.map(({ name, note }) => [name, note])).toEqual([
    [odd, "new"],
    ["gone.ts", "deleted"],
    ["link", "new, symbolic link"],
    ["moved.ts", "renamed from same.ts"],
    ["new.ts", "renamed from old.ts"],
    ["run.sh", "mode 100644 to 100755, now executable"],
    ["a.test.ts", "new"],
    ["a.md", "new"],
    ["a.png", "new"],
  ]);
  expect(open.rows("link")).toEqual(["1+../home/private"]);
  repo.commit();
  expect((await gathered(repo, { commit: "HEAD" })).sources).toEqual(open.sources);
});

test("a folder that became a link does not lead out of the repository", async () => {
  const repo = project({ "lib/a.ts": "inside\n" });
  repo.write({ "a.ts": "private text\n" }, repo.home);
  rmSync(join(repo.cwd, "lib"), { recursive: true });
  symlinkSync(repo.home, join(repo.cwd, "lib"));
  const { text, source } = await gathered(repo);
  expect(text).not.toContain("private text");
  expect(source("lib/a.ts").change).toBe("deleted");
});

test.runIf(process.platform === "linux")("a file with a non-UTF-8 name is omitted", async () => {
  const repo = project();
  writeFileSync(
    Buffer.concat([Buffer.from(`${repo.cwd}/`), Buffer.from("caf\xe9.ts", "latin1")]),
    "a\n",
  );
  expect(Object.values(await statesIn(repo))).toEqual(["omitted"]);
});

test("no git setting changes the evidence, runs a program or writes the index", async () => {
  const repo = project({
    "src/é.ts": numbered(30),
    "b.ts": "b\n",
    ".gitattributes": "* diff=x\nsrc/** filter=a=b\n",
  });
  repo.git("checkout", "-qb", "feature");
  repo.commit({ "src/é.ts": numbered(30).replace("line 9\n", "\n") });
  repo.write({ "b.ts": "c\r\n" });
  const both = async (place) => [
    (await gathered(place)).text,
    (await gathered(place, { commit: "HEAD" })).text,
  ];
  const plain = await both(repo);

  const script = join(repo.home, "post-index-change");
  const trace = join(repo.home, "ran");
  writeFileSync(script, `#!/bin/sh\ntouch ${trace}\n`, { mode: 0o755 });
  const config = {
    "diff.external diff.x.textconv filter.a=b.clean filter.a=b.process": script,
    "core.fsmonitor core.pager gpg.program": script,
    "diff.noprefix diff.mnemonicPrefix diff.relative diff.suppressBlankEmpty": "true",
    "log.showSignature filter.a=b.required": "true",
    "color.ui": "always",
    "diff.context": "9",
    "diff.orderFile": "none",
    "core.hooksPath": repo.home,
  };
  for (const [keys, value] of Object.entries(config))
    for (const key of keys.split(" ")) repo.git("config", key, value);
  utimesSync(join(repo.cwd, "src/é.ts"), 1, 1);
  const index = readFileSync(join(repo.cwd, ".git/index"));
  const env = { ...repo.env, GIT_DIFF_OPTS: "-u9", GIT_EXTERNAL_DIFF: script, GIT_CONFIG: "none" };
  expect(await both({ cwd: join(repo.cwd, "src"), env })).toEqual(plain);
  expect(existsSync(trace)).toBe(false);
  expect(readFileSync(join(repo.cwd, ".git/index"))).toEqual(index);
});

test("a partial clone is never fetched from", async () => {
  const origin = project({ "a.ts": "one\n" });
  origin.commit({ "a.ts": "two\n" });
  origin.git("config", "uploadpack.allowFilter", "true");
  const clone = folder();
  clone.git("clone", "-q", "--filter=blob:none", `file://${origin.cwd}`, ".");
  const outcome = await gathered(clone, { commit: "HEAD" }).then(
    ({ states }) => states["a.ts"],
    ({ fix }) => fix,
  );
  expect(outcome).toMatch(/^omitted$|partial clone/);
});

describe("summaries", () => {
  const generated = "// Code generated by protoc. DO NOT EDIT.\n";
  const bundle = "var a=1;".repeat(1500);

  test("each names its rule", async () => {
    const repo = project({
      ".gitattributes": "api/** linguist-generated\napi/own.ts -linguist-generated\n",
      "a.go": `${generated}a\n`,
      "out.js": bundle,
    });
    repo.write({
      "a.go": generated + numbered(2000),
      "out.js": bundle.replaceAll("a=1", "b=2"),
      "yarn.lock": "a\n",
      "lib.min.js": bundle,
      "logo.png": picture("a"),
      "api/client.ts": "a\n",
      "api/own.ts": "a\n",
      "deep/vendor/a.c": "a\n",
      "deep/vendor/keep.c": "a\n",
    });
    const { sources } = await gathered(repo, {}, { ignore: ["**/vendor/*", "!keep.c"] });
    expect(Object.fromEntries(sources.map(({ name, reason }) => [name, reason]))).toEqual({
      "a.go": "generated file, by its header",
      "api/client.ts": "generated file, by .gitattributes",
      "api/own.ts": null,
      "deep/vendor/a.c": "ignore pattern **/vendor/*",
      "deep/vendor/keep.c": null,
      "lib.min.js": "minified file",
      "logo.png": "binary file, 3 KB",
      "out.js": "minified file",
      "yarn.lock": "lockfile",
    });
  });

  test.each([
    [
      "attributes",
      { ".gitattributes": "*.js -diff binary linguist-generated\n", "a.js": "evil();\n" },
    ],
    ["a header", { "a.js": `${generated}evil();\n` }],
    ["a new file's header", { "b.js": `${generated}evil();\n` }],
    ["a long line", { "a.js": `${bundle}evil();\n` }],
    ["a NUL byte", { "a.js": "/*\0*/evil();\n" }],
    ["a terminal escape", { "a.js": "/*\x1b]*/evil();/*\x07*/\n" }],
    ["a minified name", { "b.min.js": `${numbered(5)}evil();\n` }],
  ])("a change cannot hide behind %s", async (_how, files) => {
    const repo = project({ "a.js": "good();\n" });
    repo.commit(files);
    const { text, states } = await gathered(repo, { commit: "HEAD" });
    expect(text).toContain("evil();");
    expect(new Set(Object.values(states))).toEqual(new Set(["whole"]));
  });

  test("a change cannot hide in an ignored folder or as binary", async () => {
    const repo = project({ "a.js": numbered(9), deploy: "true\n" });
    rmSync(join(repo.cwd, "a.js"));
    const script = Buffer.concat([Buffer.from("#!/bin/sh\n"), picture("c")]);
    repo.write({
      "vendor/a.js": `${numbered(9)}evil();\n`,
      deploy: picture("a"),
      "b.py": picture("b"),
      run: script,
    });
    const { states } = await gathered(repo, {}, { ignore: ["vendor"] });
    expect(states).toEqual({
      "vendor/a.js": "omitted",
      deploy: "omitted",
      "b.py": "omitted",
      run: "omitted",
    });
  });

  test("a file that Git LFS has checked out is not a change until it is edited", async () => {
    const content = picture("a");
    const id = createHash("sha256").update(content).digest("hex");
    const repo = project({
      "a.png": `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize ${content.length}\n`,
    });
    repo.write({ "a.png": content });
    expect(await statesIn(repo)).toEqual({});
    repo.write({ "a.png": picture("b") });
    expect(await statesIn(repo)).toEqual({ "a.png": "summarized" });
  });
});

test("a moved submodule is summarized, and a dirty one is omitted", async () => {
  const repo = project();
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", project().cwd, "lib");
  repo.git("config", "-f", ".gitmodules", "submodule.lib.ignore", "all");
  repo.commit();
  expect(await statesIn(repo)).toEqual({});
  repo.write({ "lib/new.ts": "a\n" });
  expect((await gathered(repo)).source("lib")).toMatchObject({
    state: "omitted",
    reason: expect.stringMatching(/not inspected/),
  });
  repo.git("-C", "lib", "add", "-A");
  repo.git("-C", "lib", "commit", "-qm", "change");
  expect(await statesIn(repo)).toEqual({ lib: "summarized" });
});

test.each([
  ["Windows line ends", crlf],
  ["carriage returns alone", (text) => text.replaceAll("\n", "\r")],
  ["a byte-order mark", (text) => `\uFEFF${text}`],
  ["UTF-16", (text) => utf16(crlf(text))],
])("a file with %s gives the same diff", async (_how, save) => {
  const diffOf = async (encode) => {
    const repo = project({ "pay.ts": encode(PAY) });
    repo.write({ "pay.ts": encode(PAY.replace("step 7", "leap é")) });
    return (await gathered(repo)).sources;
  };
  expect(await diffOf(save)).toEqual(await diffOf(String));
});

test("the coverage says when characters were replaced", async () => {
  const repo = project();
  repo.write({ "A.java": Buffer.from("class A {} // \x93\xfa\x96\x7b\x8c\xea\n", "latin1") });
  expect((await gathered(repo)).source("A.java")).toMatchObject({
    state: "whole",
    reason: expect.stringMatching(/not UTF-8.*replaced/),
  });
});

describe("limits", () => {
  test("an oversized text file is omitted, and later files are still read", async () => {
    const repo = project();
    repo.write({ "a.sql": numbered(2000), "b.mp4": picture("a"), "c.ts": "c\n" });
    for (const name of ["a.sql", "b.mp4"]) truncateSync(join(repo.cwd, name), 17 * 2 ** 20);
    const states = { "a.sql": "omitted", "b.mp4": "summarized", "c.ts": "whole" };
    expect(await statesIn(repo)).toEqual(states);
    repo.commit();
    expect(await statesIn(repo, { commit: "HEAD" })).toEqual(states);
  });

  test("oversized data is summarized only if its size shows a large edit", async () => {
    const repo = project();
    repo.write({ "a.csv": numbered(2000) });
    truncateSync(join(repo.cwd, "a.csv"), 17 * 2 ** 20);
    expect(await statesIn(repo)).toEqual({ "a.csv": "summarized" });
    repo.commit();
    truncateSync(join(repo.cwd, "a.csv"), 17 * 2 ** 20 + 1);
    expect(await statesIn(repo)).toEqual({ "a.csv": "omitted" });
  });

  test("an oversized change is refused with its largest files", async () => {
    const repo = project();
    repo.write({ "a.sql": "1,2\n".repeat(2 ** 20), "b.sql": "3,4,5\n".repeat(2 ** 20) });
    await expect(gathered(repo)).rejects.toMatchObject({
      code: "input_too_large",
      message: expect.stringContaining("b.sql (6 MB), a.sql (4 MB)"),
    });
  });
});
