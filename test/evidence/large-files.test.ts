import { createHash } from "node:crypto";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { searchPieces } from "../../src/evidence/changes/piece-search.js";
import { createRedactor } from "../../src/redact/redactor.js";
import { runJson } from "../support/command.js";
import { project } from "../support/project.js";
import { crlf, gathered, gatherPiped, keyBlock, noise, picture, token, utf16 } from "./gathered.js";

const MB = 2 ** 20;
const ROW = `${"an ordinary row, ".repeat(6)}\n`;
const ROWS = 170_000;
const DUMP = ROW.repeat(ROWS);
const binary = (tail = "") =>
  Buffer.concat([picture("a"), noise("b", 2 * MB), Buffer.from(`\0${tail}\0`)]);
const found = async (repo, options = {}) =>
  (await gathered(repo, options, { ignore: ["*.txt"] })).secrets.map(
    ({ source, line, rule, commit }) => `${source}:${line} ${rule}${commit ? " earlier" : ""}`,
  );

test("the end of a large file is searched on disk, in the index and in commits", async () => {
  const repo = project();
  repo.write({
    "dump.txt": `${DUMP}${token("a")}\n${crlf(keyBlock("k").join("\n"))}`,
    "app.db": binary(token("b")),
  });
  const all = [
    "app.db:1 github",
    `dump.txt:${ROWS + 1} github`,
    `dump.txt:${ROWS + 3} private-key`,
  ];
  expect(await found(repo)).toEqual(all);
  repo.git("add", "-A");
  expect(await found(repo, { staged: true })).toEqual(all);
  repo.commit();
  repo.commit({ "dump.txt": "", "app.db": binary() });
  expect(await found(repo, { commit: "HEAD~2..HEAD" })).toEqual(all.map((one) => `${one} earlier`));
});

test("a secret that the large file had before is not new, also after it shrinks", async () => {
  const old = `${DUMP}${token("a")}\n`;
  const repo = project({ "dump.txt": old });
  repo.write({ "dump.txt": `${old}${token("b")}\n` });
  expect(await found(repo)).toEqual([`dump.txt:${ROWS + 2} github`]);
  repo.write({ "dump.txt": `${token("a")}\n` });
  expect(await found(repo)).toEqual([]);
});

test.each([
  ["UTF-8", (text) => Buffer.from(text), 1],
  ["UTF-16", utf16, 2],
])("a secret in %s is found once, wherever the pieces are cut", async (_, encode, width) => {
  const context = { redactor: createRedactor({}), signal: new AbortController().signal };
  const secrets = `${token("a")} \n${keyBlock("k", 50).join("\n")}\n`;
  const digests = new Set();
  for (const before of [0, 10, 60, 3000, 16_400, 16_420, 32_800, 65_600, 79_620, 80_010]) {
    const bytes = encode(
      `${" ".repeat(Math.floor((MB / 2 - before) / width))}${secrets}${ROW.repeat(900)}`,
    );
    const pieces = [bytes.subarray(0, MB / 2), bytes.subarray(MB / 2)];
    const hits = await searchPieces({ path: "a", pieces, hasLines: true }, context);
    expect(hits.map(({ rule, line }) => `${line} ${rule}`)).toEqual(["1 github", "3 private-key"]);
    for (const { digest } of hits) digests.add(digest);
  }
  expect(digests.size).toBe(2);
});

test("content past the limit is refused before it is read", async () => {
  const repo = project();
  repo.write({ "film.mp4": picture("a") });
  truncateSync(join(repo.cwd, "film.mp4"), 4097 * MB);
  const { code, json } = await runJson(repo, ["check"]);
  expect([code, json.error.message]).toEqual([3, expect.stringMatching(/4,096 MB.*film\.mp4/)]);
});

test("the content behind a pointer of Git LFS is searched", async () => {
  const repo = project();
  const content = binary(token("a"));
  const id = createHash("sha256").update(content).digest("hex");
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize ${content.length}\n`;
  repo.commit({ "model.bin": pointer });
  expect(await found(repo, { commit: "HEAD" })).toEqual([]);
  repo.write({ [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: content });
  expect(await found(repo, { commit: "HEAD" })).toEqual(["model.bin:1 github"]);
});

test("a plain token beside encrypted values, or in UTF-16 without a mark, is found", async () => {
  const repo = project({ ".gitattributes": "*.yml filter=sops\n" });
  repo.write({
    "keys.yml": `old: ENC[AES256_GCM,data:abcd]\nnew: ${token("a")}\n`,
    "export.dat": Buffer.from(`token ${token("b")}\n`, "utf16le"),
  });
  expect(await found(repo)).toEqual(["export.dat:1 github", "keys.yml:1 github"]);
});

test("an ignored file that git will convert cannot pass before it is staged", async () => {
  const repo = project({ ".gitattributes": "*.txt filter=tidy\n" });
  repo.git("config", "filter.tidy.clean", "cat");
  repo.write({ "notes.txt": `${token("a")}\n` });
  expect((await gathered(repo, {}, { ignore: ["*.txt"] })).states["notes.txt"]).toBe("omitted");
  repo.git("add", "-A");
  expect(await found(repo)).toEqual(["notes.txt:1 github"]);
});

test("the binary data of a patch is searched, as a whole file and as a delta", async () => {
  const start = Buffer.concat([picture("a"), Buffer.from(`\0${token("a")}\0`)]);
  const repo = project({ "old.db": start });
  repo.commit({
    "old.db": Buffer.concat([start, Buffer.from(`\0${token("b")}\0`)]),
    "new.db": Buffer.concat([picture("c"), Buffer.from(`\0${token("c")}\0`)]),
  });
  const patch = `${repo.git("diff", "--binary", "HEAD~")}\n\n`;
  const { secrets } = await gatherPiped(repo, patch);
  expect(secrets.map(({ source }) => source)).toEqual(["new.db", "old.db"]);
  const damaged = patch.replace(/^z.*\n/m, "");
  await expect(gatherPiped(repo, damaged)).rejects.toThrow("binary data of new.db is damaged");
});

test("the summarized files of a named folder are searched", async () => {
  const repo = project({
    "data/rows.csv": `${ROW.repeat(400)}${token("a")}\n`,
    "data/app.db": binary(token("b")),
  });
  const { code, json } = await runJson(repo, ["check", "-f", "data"]);
  expect(code).toBe(1);
  expect(json.findings.map(({ source, line }) => `${source}:${line}`).sort()).toEqual([
    "data/app.db:1",
    "data/rows.csv:401",
  ]);
});

test("a token after its length is found, also if that byte is a letter", async () => {
  const body = noise("k", 150).toString("base64").replace(/\W/g, "").slice(0, 95);
  const stored = `\0\x02l${["sk", "ant", "api03", body].join("-")}\0`;
  const repo = project();
  repo.write({
    "a.pkl": Buffer.concat([picture("a"), Buffer.from(stored)]),
    "b.pkl": binary(stored),
  });
  expect(await found(repo)).toEqual(["a.pkl:1 anthropic", "b.pkl:1 anthropic"]);
});

test("text in UTF-32 is searched", async () => {
  const repo = project();
  repo.write({ "export.dat": Buffer.from(`${[...`key ${token("a")}\n`].join("\0\0\0")}\0\0\0`) });
  expect(await found(repo)).toEqual(["export.dat:1 github"]);
});

test.each([
  ["nbstripout", []],
  ["nbstripout --keep-output", ["a.ipynb"]],
  ["jupyter nbconvert --ClearMetadataPreprocessor.enabled=True", ["a.ipynb"]],
])(
  "a notebook's outputs are searched unless the filter removes them: %s",
  async (command, names) => {
    const notebook = (outputs) =>
      JSON.stringify({ nbformat: 4, cells: [{ cell_type: "code", source: ["show()"], outputs }] });
    const repo = project({
      ".gitattributes": "*.ipynb filter=notebook\n",
      "a.ipynb": notebook([]),
    });
    repo.git("config", "filter.notebook.clean", command);
    repo.write({ "a.ipynb": notebook([{ output_type: "stream", text: [token("a")] }]) });
    expect((await gathered(repo)).secrets.map(({ source }) => source)).toEqual(names);
  },
);
