import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, test } from "vitest";
import { runJson } from "../support/command.js";
import { claim, idsIn, moduleText, PAY, rules, says, shop } from "../support/shop.js";

const resolvesAll = (request) => says([], { resolved: idsIn(request.text) });
/** The model raises `claim()`, gives these replies in turn, and then finds nothing. */
function afterClaim(...replies) {
  const steps = [() => says([claim()]), ...replies];
  return (request) => steps.shift()?.(request) ?? says();
}
const BLOCKED = { code: 1, json: { error: null } };
const ledgerFile = ({ env }, name) => join(env.ADVISOR_HOME, name);

describe("with nothing changed, nothing is resolved", () => {
  test.each([
    ["after the ledger's key is lost", (place) => rmSync(ledgerFile(place, "ledger.key"))],
    [
      "after git has dropped the old commit",
      ({ git }) => {
        git("commit", "-q", "--amend", "-m", "reworded");
        git("reflog", "expire", "--expire=now", "--all");
        git("gc", "-q", "--prune=now");
      },
    ],
    [
      "for a finding from ledger format 1",
      (place) => {
        const database = new Database(ledgerFile(place, "ledger.db"));
        database.exec("UPDATE findings SET history = NULL");
        database.close();
      },
    ],
  ])("%s", async (_, change) => {
    const place = await shop(afterClaim(resolvesAll));
    await place.advisor("review");
    change(place);
    expect(await place.advisor("review", "--fresh")).toMatchObject(BLOCKED);
  });
});

test("a narrower scope is no change that could resolve a finding", async () => {
  const { advisor, write, git } = await shop(afterClaim(resolvesAll));
  git("add", "-A");
  write({ "a.ts": "let unstaged;\n" });
  await advisor("review");
  expect(await advisor("review", "--staged")).toMatchObject(BLOCKED);
});

describe("a finding", () => {
  test("is back when a part of its fix is undone", async () => {
    const { advisor, write } = await shop(afterClaim(resolvesAll));
    const app = (first, lines) => write({ "src/app.ts": first + moduleText("app", lines) });
    app("", 9);
    await advisor("review");
    app("app.use(parseIds);\n", 10);
    expect(await advisor("review")).toMatchObject({ code: 0, json: { fixed: [{ number: 1 }] } });
    app("", 10);
    expect((await advisor("review")).code).toBe(1);
  });

  test("follows its file through two renames", async () => {
    const step = says([claim({ source: "a.ts" })]);
    const files = { "a.ts": moduleText("a", 20) };
    const { advisor, write, git } = await shop([step, says()], { files });
    write({ "a.ts": files["a.ts"] + PAY, "src/pay.ts": "let other;\n" });
    await advisor("review");
    git("mv", "a.ts", "b.ts");
    await advisor("review");
    git("mv", "b.ts", "c.ts");
    expect(await advisor("review")).toMatchObject({
      code: 1,
      json: { findings: [{ source: "c.ts" }] },
    });
  });

  test("is put to the model when it is edited in another file on a new branch", async () => {
    const { advisor, write, git, cwd, requests } = await shop([says([claim()]), says()]);
    await advisor("review");
    git("checkout", "-qb", "next");
    rmSync(join(cwd, "src/pay.ts"));
    write({ "src/bill.ts": PAY.replaceAll("id", "key") });
    expect((await advisor("check")).code).toBe(0);
    expect((await advisor("review")).json.fixed).toHaveLength(1);
    expect(requests.at(-1).text).toContain(claim().title);
  });

  test("from a patch does not stand on a branch that lacks that patch", async () => {
    const step = says([claim({ source: "a.ts" })]);
    const place = await shop([step, says()], { files: { "a.ts": `parse(id);\n${PAY}` } });
    const { advisor, write, git, home } = place;
    write({ "a.ts": PAY, "src/pay.ts": "let other;\n" });
    git("checkout", "-qb", "unparsed");
    place.commit();
    writeFileSync(join(home, "change.diff"), `${git("diff", "main")}\n`);
    expect((await advisor("review", "--patch", join(home, "change.diff"))).code).toBe(1);
    git("checkout", "-qb", "comment", "main");
    write({ "a.ts": `parse(id);\n${PAY}// The end.\n` });
    expect((await advisor("review")).code).toBe(0);
  });

  test("stays dismissed after the project's folder is moved", async () => {
    const place = await shop([says([claim()])]);
    await place.advisor("review");
    await place.advisor("dismiss", "1", "--why", "The router parses the id");
    const cwd = `${place.cwd}-moved`;
    renameSync(place.cwd, cwd);
    const { code } = await runJson({ ...place, cwd }, ["review"]);
    renameSync(cwd, place.cwd);
    expect(code).toBe(0);
  });
});

test.each([
  ["placeholders", says([], { summary: "N/A", recommendation: "", resolved: [""] })],
  ["findings under another key", says([], { results: [{ title: "Injection", line: 2 }] })],
  ["an error", says([], { error: "The input was too long" })],
  ["a blocker without words", says([claim({ title: "", why: "", fix: "" })])],
  ["unableToReview", says([], { unableToReview: true })],
  ["two lists", { text: JSON.stringify(says([claim()]).json).replace(/\}$/, ',"findings":[]}') }],
])("a reply with %s does not pass", async (_, reply) => {
  expect((await (await shop([reply])).advisor("review")).code).toBe(4);
});

test("a line that the change removes refutes nothing", async () => {
  const refutes = ({ text }) =>
    says([], { refuted: idsIn(text).map((id) => ({ id, quote: "parse(id);", why: "Parsed." })) });
  const files = { "src/pay.ts": `parse(id);\n${PAY}` };
  const { advisor } = await shop(afterClaim(refutes), { files });
  expect(await advisor("review", "--verify")).toMatchObject(BLOCKED);
});

test("findings that did not fit come out once the others are dismissed", async () => {
  const all = Array.from({ length: 26 }, (_, n) =>
    claim({ severity: "concern", title: `Rate ${n}`, source: "a.ts", quote: `aTotal${n} = sum` }),
  );
  const { advisor, write } = await shop([says(all), says(all.slice(25))]);
  write({ "a.ts": moduleText("a", 26) });
  const { findings } = (await advisor("review")).json;
  await advisor("dismiss", ...findings.map(({ id }) => id), "--why", "Meant so");
  expect((await advisor("review", "--fail-on", "concern")).code).toBe(1);
});

test("the Head does not pass work of which only one file was reviewed", async () => {
  const { advisor } = await shop([says(), rules()]);
  await advisor("review", "-f", "README.md");
  expect((await advisor("board", "head", "ask", "Merge?")).code).toBe(4);
});

test("commits that are reviewed one by one do not share a round's calls", async () => {
  const { advisor, commit } = await shop([says()], {
    settings: "board: { maxSpecialistCalls: 1 }",
  });
  commit({ "a.ts": "let a;\n" });
  commit({ "b.ts": "let b;\n" });
  await advisor("review", "--commit", "HEAD~");
  expect((await advisor("review", "--commit", "HEAD")).code).toBe(0);
});

test("a damaged ledger is named, and is kept when a new one is started", async () => {
  const place = await shop([says()]);
  const { advisor, env } = place;
  writeFileSync(ledgerFile(place, "ledger.db"), "These bytes are no database at all.");
  expect(await advisor("review")).toMatchObject({
    code: 3,
    json: { error: { fix: expect.stringContaining("doctor --new-ledger") } },
  });
  await advisor("doctor", "--new-ledger");
  const kept = readdirSync(env.ADVISOR_HOME).find((name) => /damaged-\d+\.db$/.test(name));
  expect(readFileSync(ledgerFile(place, kept), "utf8")).toContain("no database");
  expect((await advisor("review")).code).toBe(0);
});

describe("evidence that only gains an unchanged file resolves nothing", () => {
  test("as a patch, until the patch has an edit that is new", async () => {
    const { advisor, write, git, home } = await shop(afterClaim(resolvesAll, resolvesAll));
    const review = (diff) => {
      writeFileSync(join(home, "change.diff"), `${diff}\n`);
      return advisor("review", "--patch", join(home, "change.diff"));
    };
    write({ "other.ts": "let other;\n" });
    git("add", "-A");
    const own = git("diff", "--cached", "src");
    await review(own);
    expect(await review(git("diff", "--cached"))).toMatchObject(BLOCKED);
    const guard = "--- /dev/null\n+++ b/guard.ts\n@@ -0,0 +1 @@\n+app.use(parseIds);";
    expect((await review(`${own}\n${guard}`)).code).toBe(0);
  });

  test("as files outside git", async () => {
    const { advisor, write, cwd } = await shop(afterClaim(resolvesAll));
    rmSync(join(cwd, ".git"), { recursive: true });
    write({ "other.ts": "let other;\n" });
    await advisor("review", "-f", "src/pay.ts");
    expect(await advisor("review", "-f", "src/pay.ts", "-f", "other.ts")).toMatchObject(BLOCKED);
  });
});

describe("a finding stands through silence", () => {
  test("if it quotes a commit message, until that is reworded", async () => {
    const { advisor, write, git } = await shop([
      says([claim({ quote: "escapes the id" })]),
      says(),
      says(),
    ]);
    git("checkout", "-qb", "pay");
    git("add", "-A");
    git("commit", "-qm", "Add pay, which escapes the id");
    await advisor("review");
    write({ "other.ts": "let other;\n" });
    expect(await advisor("review")).toMatchObject(BLOCKED);
    git("commit", "-q", "--amend", "-m", "Add pay");
    expect((await advisor("review")).code).toBe(0);
  });

  test("after its file has grown into summarized data", async () => {
    const step = says([claim({ source: "users.csv", quote: "guest,admin" })]);
    const { advisor, write } = await shop([step, says()]);
    write({ "users.csv": "guest,admin\n" });
    await advisor("review");
    write({ "users.csv": `guest,admin\n${"visitor,reader\n".repeat(2000)}` });
    expect(await advisor("review")).toMatchObject(BLOCKED);
  });

  async function withFindingInCaller() {
    const step = says([claim({ source: "src/cart.ts", quote: "settle(cart.dollars)" })]);
    const settle = (unit) => `export function settle(${unit}) {\n  return send(${unit});\n}\n`;
    const files = { "src/cart.ts": "settle(cart.dollars);\n", "src/bank.ts": settle("dollars") };
    files["src/bank.ts"] += moduleText("bank", 9);
    const place = await shop([step, says(), says()], { files });
    place.write({
      "src/bank.ts": settle("cents") + moduleText("bank", 9),
      "other.ts": "let other;\n",
    });
    expect(await place.advisor("review")).toMatchObject(BLOCKED);
    return place;
  }

  test("in a caller, after a narrower review that lacks its cause", async () => {
    const { advisor, git } = await withFindingInCaller();
    git("add", "other.ts");
    await advisor("review", "--staged");
    git("rm", "-qf", "other.ts");
    expect(await advisor("review")).toMatchObject(BLOCKED);
  });

  test("in a caller, after the file that causes it is renamed", async () => {
    const { advisor, git, cwd } = await withFindingInCaller();
    for (const path of ["other.ts", "src/pay.ts"]) rmSync(join(cwd, path));
    git("mv", "src/bank.ts", "src/ledger.ts");
    expect(await advisor("review")).toMatchObject(BLOCKED);
  });

  test("in a caller that --only names", async () => {
    const { advisor } = await withFindingInCaller();
    expect(await advisor("review", "--only", "src")).toMatchObject(BLOCKED);
  });
});

test("indentation is sent inside a string that starts after a comment", async () => {
  const job = (indent) => `const job =\n  /* yaml */ \`\nsteps:\n${indent}retry: 1\n\`;\n`;
  const { advisor, write, requests } = await shop([says()], { files: { "job.ts": job("  ") } });
  write({ "job.ts": job("") });
  await advisor("review");
  expect(requests[0].text).toContain("+retry: 1");
});
