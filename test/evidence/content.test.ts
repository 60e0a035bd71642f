import { createHash } from "node:crypto";
import { rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { slice } from "../../src/core/clean.js";
import { shortenLongEdits } from "../../src/evidence/changes/long-lines.js";
import { folder, project } from "../support/project.js";
import { crlf, gathered, gatherPiped, noise, piped, statesIn, token } from "./gathered.js";

const rows = (count, make) => Array.from({ length: count }, (_, at) => `${make(at)}\n`).join("");
const grep = async ({ lookups }, pattern) => (await lookups.run("grep", { pattern })).text;

async function edited(path, before, after) {
  const repo = project(before === null ? undefined : { [path]: before });
  repo.write({ [path]: after });
  const evidence = await gathered(repo);
  return { ...evidence, ...evidence.source(path), repo };
}

function filtered(name, pattern, command, files = {}) {
  const repo = project();
  repo.git("config", `filter.${name}.clean`, command);
  repo.commit({ ".gitattributes": `${pattern} filter=${name}\n`, ...files });
  return repo;
}

describe("filters", () => {
  test.each([
    ["git-crypt", "printf '\\000GITCRYPT\\000'; cksum"],
    ["crypt", "printf U2FsdGVk; cksum"],
    ["team", "cksum # gpg --encrypt"],
  ])("a file under %s is never sent and raises no finding", async (name, command) => {
    const repo = filtered(name, "safe/**", command, { "safe/a.yml": "pin: hush one\n" });
    const plain = `pin: hush two\nkey: ${token("a")}\n`;
    repo.write({ "safe/a.yml": plain, "safe/b.yml": plain });
    const patch = "--- a/safe/a.yml\n+++ b/safe/a.yml\n@@ -1 +1 @@\n-hush one\n+hush two\n";
    for (const options of [{}, { files: ["safe"] }, { stdin: piped(patch) }]) {
      const evidence = await gathered(repo, options);
      expect(evidence.source("safe/a.yml")).toMatchObject({ state: "summarized", lines: [] });
      expect(evidence.text + (await grep(evidence, "hush"))).not.toContain("hush");
      expect(await evidence.lookups.file("safe/b.yml")).toBeNull();
      expect(evidence.secrets).toEqual([]);
    }
    const named = gathered(repo, { files: ["safe/a.yml"] }, { confined: true });
    await expect(named).rejects.toMatchObject({ code: "missing_evidence" });

    rmSync(join(repo.cwd, ".gitattributes"));
    const unmarked = await gathered(repo);
    expect(unmarked.text + (await grep(unmarked, "hush"))).not.toContain("hush");
  });

  test.each(["git-crypt", "lfs"])("code that the change puts under %s is omitted", async (name) => {
    const repo = project({ "lib/pay.ts": "one\n" });
    repo.git("config", `filter.${name}.clean`, "cat");
    repo.write({ "lib/.gitattributes": `*.ts filter=${name}\n`, "lib/pay.ts": "two\n" });
    expect((await gathered(repo)).source("lib/pay.ts")).toMatchObject({ state: "omitted" });
  });

  test.each(["mv", "git mv"])("a file that leaves the filter by %s is omitted", async (how) => {
    const plain = `pin: hush\nkey: ${token("a")}\n`;
    const repo = filtered("git-crypt", "safe/**", "cksum", { "safe/a.yml": plain });
    const path = how === "mv" ? "a.yml" : "b.yml";
    if (how === "mv") rmSync(join(repo.cwd, "safe/a.yml"));
    else repo.git("mv", "safe/a.yml", path);
    repo.write({ [path]: plain, "c.yml": "open\n" });
    const evidence = await gathered(repo);
    expect(evidence.states).toMatchObject({ [path]: "omitted", "c.yml": "whole" });
    expect(evidence.text + (await grep(evidence, "hush"))).not.toContain("hush");
    expect(evidence.secrets).toMatchObject([{ source: path }]);
  });

  test("a pointer's content is searched on disk, or in the store that git names", async () => {
    const content = `key,${token("a")}\n`;
    const id = createHash("sha256").update(content).digest("hex");
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize ${content.length}\n`;
    const repo = project({ ".gitattributes": "*.csv filter=lfs\n" });
    repo.commit({ "a.csv": pointer });
    const count = async () => (await gathered(repo, { commit: "HEAD" })).secrets.length;
    repo.write({ "a.csv": content.replace("key", "old") });
    expect(await count()).toBe(0);
    repo.write({ "a.csv": content });
    expect(await count()).toBe(1);
    repo.git("config", "lfs.storage", "big");
    const object = `.git/big/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`;
    repo.write({ "a.csv": pointer, [object]: content });
    expect(await count()).toBe(1);
  });

  test("a secret is reported where the encrypting filter is not set up", async () => {
    const repo = project({ ".gitattributes": "*.env filter=git-crypt\n" });
    repo.commit({ "a.env": `hush=${token("a")}\n` });
    const { secrets, text } = await gathered(repo, { commit: "HEAD" });
    expect(secrets).toMatchObject([{ source: "a.env" }]);
    expect(text + secrets[0].quote).not.toContain("hush");
  });

  test("under an unknown filter, only what git has staged is sent", async () => {
    const repo = filtered("tidy", "*.ini", "grep -v local", { "a.ini": "size=1\nlocal=1\n" });
    expect(await statesIn(repo)).toEqual({});
    repo.write({ "a.ini": "size=2\nlocal=2\n" });
    expect(await statesIn(repo)).toEqual({ "a.ini": "omitted" });
    repo.git("add", "-A");
    expect((await gathered(repo)).rows("a.ini")).toEqual(["1-size=1", "1+size=2"]);
  });

  test("plain text that `git diff` shows for an unknown filter is not sent", async () => {
    const line = (word) => `export const ${word}Words = "hush, they are private";`;
    const repo = filtered("ours", "a.ts diff=ours", "base64");
    repo.git("config", "diff.ours.textconv", "cat");
    repo.commit({ "a.ts": `${line("old")}\n` });
    repo.write({ "a.ts": `${line("new")}\n`, "a.log": `a.ts:1: error\n${line("new")}\n` });
    const patch = await gatherPiped(repo, `${repo.git("diff")}\n`);
    expect(patch.states).toEqual({ "a.ts": "omitted" });
    expect(patch.text + (await gathered(repo, { log: "a.log" })).text).not.toContain("hush");
  });

  test("a log does not show a line that an unknown filter keeps out of git", async () => {
    const line = "local_greeting = hush, it stays on this machine";
    const repo = filtered("tidy", "*.ini", "grep -v local", { "a.ini": `size=1\n${line}\n` });
    repo.write({ "a.log": `error: cannot read the settings\n${line}\nin a.ini\n` });
    const { text } = await gathered(repo, { log: "a.log" });
    expect(text).toContain("cannot read the settings");
    expect(text).not.toContain("hush");
  });

  test("a file in Git LFS is summarized, on disk and as a pointer", async () => {
    const id = createHash("sha256").update("x").digest("hex");
    const pointer = `version https://git-lfs.github.com/spec/v1\\noid sha256:${id}\\nsize 2048\\n`;
    const repo = filtered("lfs", "*.sql", `cat >/dev/null; printf '${pointer}'`);
    repo.write({ "dump.sql": "x".repeat(2048) });
    const summary = { state: "summarized", reason: "stored in Git LFS, 2 KB" };
    expect((await gathered(repo)).source("dump.sql")).toMatchObject(summary);
    repo.git("add", "-A");
    expect((await gathered(repo, { staged: true })).source("dump.sql")).toMatchObject(summary);
  });
});

describe("encodings", () => {
  test.each([
    ["UTF-16LE", "é", (text) => Buffer.from(text, "utf16le")],
    ["UTF-16LE", "日本語の長い文章です".repeat(9), (text) => Buffer.from(text, "utf16le")],
    ["ISO-8859-1", "é", (text) => Buffer.from(text, "latin1")],
    ["CP932", "日", (text) => Buffer.from(text.replace("日", "\x93\xfa"), "latin1")],
  ])("working-tree-encoding=%s is applied", async (encoding, letter, save) => {
    const attributes = `*.rc working-tree-encoding=${encoding}\n`;
    const repo = project({ ".gitattributes": attributes, "a.rc": save(`${letter}\none\n`) });
    repo.write({ "a.rc": save(`${letter}\ntwo\n`) });
    expect((await gathered(repo)).rows("a.rc")).toEqual([`1 ${letter}`, "2-one", "2+two"]);
    expect((await gathered(repo, { files: ["a.rc"] })).rows("a.rc")[0]).toBe(`1 ${letter}`);
  });

  test.each(["UTF-16LE", "UTF-16BE"])("UTF-8 that is marked as %s is readable", async (name) => {
    const repo = project({ ".gitattributes": `*.ps1 working-tree-encoding=${name}\n` });
    repo.write({ "a.ps1": `Stop-Shop\n$k = "${token("a")}"\n` });
    const onDisk = await gathered(repo);
    repo.commit();
    for (const { rows, secrets } of [onDisk, await gathered(repo, { commit: "HEAD" })])
      expect([rows("a.ps1")[0], secrets.length]).toEqual(["1+Stop-Shop", 1]);
  });

  const utf32 = (text) => Buffer.from(Uint32Array.from(text, (one) => one.codePointAt(0)).buffer);
  test.each([
    ["UTF-16LE", (text) => Buffer.from(text, "utf16le")],
    ["UTF-16BE", (text) => Buffer.from(text, "utf16le").swap16()],
    ["UTF-32LE", utf32],
    ["UTF-32BE", (text) => utf32(`\uFEFF${text}`).swap32()],
  ])("an edit in %s is read with no attribute", async (_, save) => {
    const { rows } = await edited("a.vbs", save("' 😀\none\n"), save("' 😀\ntwo\n"));
    expect(rows("a.vbs")).toEqual(["1 ' 😀", "2-one", "2+two"]);
  });

  test("an edit of a byte that is not UTF-8 is visible, and U+FFFD is valid text", async () => {
    const latin = (text) => Buffer.from(text, "latin1");
    const { rows, repo } = await edited("a.c", latin("caf\xe9\n"), latin("caf\xe8\n"));
    expect(rows("a.c")).toEqual(["1-caf\uFFFDxE9", "1+caf\uFFFDxE8"]);
    const stdin = piped(Buffer.concat([Buffer.from("aé😀"), latin("\xe8\n")]), 1);
    expect((await gathered(repo, { stdin })).rows("stdin")).toEqual(["1 aé😀\uFFFDxE8"]);
    expect((await edited("a.c", null, "mark = '\uFFFD';\n")).reason).toBeNull();
  });

  test("no slice splits a character, and adjacent slices lose none", () => {
    const text = fc.string({ unit: fc.constantFrom("a", "😀") });
    const property = fc.property(text, fc.integer({ min: -12, max: 12 }), (whole, at) => {
      const parts = [slice(whole, 0, at), slice(whole, at)];
      return parts.join("") === whole && parts.every((part) => part.isWellFormed());
    });
    fc.assert(property, { seed: 1 });
  });
});

test.each(["--assume-unchanged", "--skip-worktree"])("%s hides no edit", async (flag) => {
  const repo = project({ "a.ts": "one\n", "b.ts": "same\n" });
  repo.git("update-index", flag, "a.ts", "b.ts");
  repo.write({ "a.ts": "two\n" });
  utimesSync(join(repo.cwd, "b.ts"), 1, 1);
  expect(await statesIn(repo)).toEqual({ "a.ts": "whole" });
});

test("a sparse clone without blobs is searched, and the gap is named", async () => {
  const origin = project({ "far/a.ts": "pay(1)\n", "near/b.ts": "pay(2)\n" });
  origin.git("config", "uploadpack.allowFilter", "true");
  const clone = folder();
  clone.git("clone", "-q", "--filter=blob:none", "--sparse", `file://${origin.cwd}`, ".");
  clone.git("sparse-checkout", "set", "near");
  const evidence = await gathered(clone, { diff: true });
  expect(evidence.names).toEqual([]);
  expect(await grep(evidence, "pay")).toMatch(/pay\(2\)\n@ Files not searched \(not in this.*: 1/);
});

describe("notebooks", () => {
  const notebook = (code, printed) => {
    const data = { "image/png": noise(printed, 3000).toString("base64"), "text/plain": [printed] };
    const cells = [
      { cell_type: "markdown", source: "Totals" },
      { cell_type: "code", source: ["import sums\n", code], outputs: [{ data }] },
    ];
    return `${JSON.stringify({ cells, nbformat: 4 }, null, 1)}\n`;
  };

  test("a diff, a patch, a named file and a look-up number the same lines", async () => {
    const after = notebook('add("b")', "printed 2");
    const { rows, repo, lookups } = await edited("a.ipynb", notebook('add("a")', "x"), after);
    expect(rows("a.ipynb").slice(-2)).toEqual(['5-add("a")', '5+add("b")']);
    const patch = await gatherPiped(repo, `${repo.git("diff")}\n`);
    expect(patch.rows("a.ipynb")).toEqual(rows("a.ipynb"));
    const { lines } = await lookups.file("a.ipynb");
    expect(lines.map(({ text }) => text).join("|")).toBe(
      '# %% [markdown]|Totals|# %% [code]|import sums|add("b")',
    );
    repo.write({ "a.ipynb": `\uFEFF${crlf(after)}` });
    expect((await gathered(repo, { files: ["a.ipynb"] })).source("a.ipynb").lines).toEqual(lines);
  });

  test("NaN in an output, as Python writes it, does not make it plain text", async () => {
    const saved = notebook("x = NaN", "printed").replace('"printed"', '"printed",\n NaN');
    const { text } = await edited("a.ipynb", null, saved);
    expect([text.includes("x = NaN"), text.includes("printed")]).toEqual([true, false]);
  });

  test.each([
    [{ "image/svg+xml": [`<text>${token("a")}</text>`] }],
    [{ "application/json": { [token("a")]: 1 } }],
  ])("a secret in a drawing or a key of an output is reported: %#", async (data) => {
    const saved = JSON.stringify({ cells: [{ cell_type: "code", outputs: [{ data }] }] });
    expect((await edited("a.ipynb", null, saved)).secrets).toHaveLength(1);
  });

  test("a cell's source cannot hide its input", async () => {
    const saved = (input) => JSON.stringify({ cells: [{ cell_type: "code", source: "", input }] });
    expect((await edited("a.ipynb", saved("a()"), saved("wipe()"))).text).toContain("wipe()");
  });

  test("outputs are not sent, but a secret that git would store in them is reported", async () => {
    const found = await edited("a.ipynb", notebook("run()", "x"), notebook("run()", token("a")));
    expect(found).toMatchObject({ state: "summarized", secrets: [{ source: "a.ipynb" }] });
    found.repo.git("config", "filter.nbstripout.clean", "cat");
    found.repo.write({ ".git/info/attributes": "*.ipynb filter=nbstripout\n" });
    expect(await gathered(found.repo)).toMatchObject({ names: [], secrets: [] });
  });
});

describe("large edits", () => {
  const table = rows(3000, (at) => `${at},item ${at}`);
  const records = JSON.stringify(
    Array.from({ length: 2000 }, (_, id) => ({ id })),
    null,
    1,
  );
  const drawing = (extra) => `<svg>${extra}<path d="${"M1 2 ".repeat(900)}"/></svg>\n`;

  test.each([
    ["prices.csv", "data file", table],
    ["towns.json", "data file", records],
    ["logo.svg", "drawing", drawing("")],
    ["logo.svg", null, drawing("<script>run()</script>")],
    ["config/towns.json", null, records],
    ["logo.svg", null, drawing("<text>{{ name|safe }}</text>")],
    ["host.json", null, `{ "redirects": ${records} }`],
    ["steps.json", null, records.replace('"id": 900', '"command": "make"')],
    ["data/appsettings.json", null, records],
    ["data/migrations/1.json", null, records],
    ["security/access.csv", null, table],
    ["policy.csv", null, table],
    ["data/seed.sql", null, table],
    ["data/towns.py", null, records],
  ])("a new %s has the summary %s", async (path, reason, content) => {
    expect((await edited(path, null, content)).reason).toBe(reason);
  });

  test.each([
    ["a.go", `// Code generated by protoc. DO NOT EDIT.\n${table}limit = 1\n`],
    ["a.js", `const table = [${"1234,".repeat(9000)}];\nlimit = 1\n`],
    ["a.min.js", `${"f(a);".repeat(9000)}limit = 1;${"g(b);".repeat(9000)}`],
    ["a.csv", `${table}limit = 1\n`],
  ])("a small edit to %s is sent, and costs little", async (path, content) => {
    const { text, state } = await edited(path, content, content.replace("limit = 1", "limit = 2"));
    expect(state).toBe("whole");
    expect(text).toContain("limit = 2");
    expect(text.length).toBeLessThan(1500);
  });

  test("a large edit to a scaffold is sent", async () => {
    const header = "// This file was auto-generated. Change it as you like.\n";
    expect((await edited("a.ts", header, header + table)).state).toBe("whole");
  });

  test("a shortened line and the old line give back the new line", () => {
    const edit = fc.tuple(fc.nat(599), fc.constantFrom("", "x", "7,8", "😀"));
    const property = fc.property(fc.array(edit, { maxLength: 5 }), (edits) => {
      const values = Array.from({ length: 600 }, (_, at) => `v${at}`);
      const before = values.join();
      for (const [at, value] of edits) values[at] = value;
      const after = values.join();
      const [old, now] = shortenLongEdits([
        { mark: "-", number: 1, text: before },
        { mark: "+", number: 1, text: after },
      ]).map(({ text }) => text.split(/\[… (\d+) unchanged characters …\]/));
      let at = 0;
      const rebuilt = old.map((part, index) => {
        const start = at;
        at += index % 2 ? Number(part) : part.length;
        return index % 2 ? before.slice(start, at) : now[index];
      });
      expect(rebuilt.join("")).toBe(after);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("indentation", () => {
  test("lines that were only indented anew are counted, in a patch too", async () => {
    const body = (indent) => rows(40, (at) => `${indent}step(${at});`);
    const found = await edited("a.ts", body(""), `if (ready) {\n${body("  ")}}\n`);
    expect(found.note).toBe("40 lines only indented anew, not shown");
    expect(found.rows("a.ts").filter((row) => /^\d+[+-]/.test(row))).toEqual([
      "1+if (ready) {",
      "42+}",
    ]);
    const patch = await gatherPiped(found.repo, `${found.repo.git("diff")}\n`);
    expect(patch.source("a.ts").note).toBe(found.note);
  });

  test.each([
    ["a.py", "if a:\n  b()\nmoved\n"],
    ["a.yml", "a:\n  b: 1\nmoved\n"],
    ["Makefile", "all:\nmoved\n"],
    ["a.ts", "const yaml = `\na:\nmoved\n`;\n"],
    ["a.ts", `const a = \`$\{list.map((x) => \`\nmoved\n\`).join()}\`;\n`],
    ["a.ts", "const tick = /`/, yaml = `\nmoved\n`;\n"],
    ["a.ts", `const a = \`$\{each({ a }, () => \`\nmoved\n\`)}\`;\n`],
    ["a.go", "var slash, yaml = `\\`, `\nmoved\n`\n"],
    ["a.rs", `let (mark, yaml) = ('"', "\nmoved\n");\n`],
    ["a.vue", '<template lang="pug">\nmoved\n</template>\n'],
    ["a.java", 'var yaml = """\nmoved\n""";\n'],
    ["a.rb", "yaml = <<~END\nmoved\nEND\n"],
  ])("it has meaning in %s", async (path, content) => {
    const { text } = await edited(path, content, content.replace("moved", "  moved"));
    expect(text).toContain("+  moved");
  });
});

test("a lockfile's summary names new download hosts, in a patch too", async () => {
  const entry = (address) => `{\n"resolved": "${address}/a.tgz"\n}\n`;
  const funding = '{ "funding": { "url": "https://tips.test/a" } }\n';
  const before = entry("https://packages.test");
  const after = before + entry("https://packages.test@other.test") + funding;
  const { reason, repo } = await edited("package-lock.json", before, after);
  expect(reason).toBe("lockfile; new download host: other.test");
  expect((await gatherPiped(repo, `${repo.git("diff")}\n`)).sources[0].reason).toBe(reason);
});

test("a merge's combined diff is a diff", async () => {
  const repo = project({ "a b.ts": "top\nbase\nend\n" });
  repo.git("checkout", "-qb", "side");
  repo.commit({ "a b.ts": "top\ntheirs\nend\n" });
  repo.git("checkout", "-q", "main");
  repo.commit({ "a b.ts": "top\nours\nend\n" });
  repo.git("merge", "--no-commit", "-s", "ours", "side");
  repo.commit({ "a b.ts": `top\nboth\nend\nkey = "${token("a")}"\n` });
  for (const form of ["--cc", "-c"]) {
    const { rows, secrets } = await gatherPiped(repo, `${repo.git("show", form, "--format=")}\n`);
    expect(rows("a b.ts").slice(0, 5)).toEqual(["1 top", "2-ours", "2-theirs", "2+both", "3 end"]);
    expect(secrets).toMatchObject([{ source: "a b.ts", line: 4 }]);
  }
});

test("a merge that is shown with --remerge-diff is a diff", async () => {
  const header = "diff --git a/a.ts b/a.ts\nremerge CONFLICT (content): Merge conflict in a.ts\n";
  const patch = `${header}index 1..2 100644\n--- a/a.ts\n+++ b/a.ts\n@@ -1 +1 @@\n-ours\n+both\n`;
  expect((await gatherPiped(project(), patch)).rows("a.ts")).toEqual(["1-ours", "1+both"]);
});

test("a renamed branch is not compared with its own remote copy", async () => {
  const origin = project();
  origin.git("checkout", "-qb", "draft");
  origin.commit({ "pushed.ts": "one\n" });
  origin.git("checkout", "-q", "main");
  const clone = folder();
  clone.git("clone", "-q", origin.cwd, ".");
  clone.git("checkout", "-q", "draft");
  clone.git("branch", "-m", "final");
  expect(await statesIn(clone)).toEqual({ "pushed.ts": "whole" });
});

test("a cut in a log's long line splits no character", async () => {
  const repo = folder({ "a.log": `Error: ${"😀".repeat(50_000)}\n` });
  const { text } = await gathered(repo, { log: "a.log" });
  expect([text.includes("😀"), text.isWellFormed()]).toEqual([true, true]);
});
