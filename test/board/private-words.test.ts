import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../support/command.js";
import { claim, isHead, QUERY, rules, says, shop } from "../support/shop.js";
import { bash, call, chain, result, user } from "../transcripts/claude-records.js";

const PRIVATE = "The Lisbon office closes in May";
const RETOLD = "Portugal is being shut down";
const SHARED = "This line is in a public file too";
const FILES = { "board/plan.md": `${PRIVATE}\n${SHARED}\n`, "README.md": `${SHARED}\n` };
const hide = (place) => place.write({ ".advisor/config.yml": "ignore: [board/]\n" });

async function office(script, options = {}) {
  const place = await shop(script, { files: FILES, ...options });
  return { ...place, lastSent: () => place.requests.at(-1).text };
}

const agent = (type, words) => ({
  type: "assistant",
  message: { role: "assistant", content: [{ type, [type]: words }] },
});

function transcript({ cwd, home }, steps) {
  const lines = chain([user("Update the plan"), ...steps], cwd).map((one) => JSON.stringify(one));
  writeFileSync(join(home, "run.jsonl"), `${lines.join("\n")}\n`);
  return join(home, "run.jsonl");
}

const tool = (name, input, output) => [call("one", name, input), result("one", output)];

describe("a digest", () => {
  test.each([
    [
      "a read of some lines",
      tool("Read", { file_path: "board/old.md", offset: 3, limit: 9 }, RETOLD),
    ],
    ["a search in the file", tool("Grep", { pattern: "x", path: "board/old.md" }, RETOLD)],
    ["another tool", tool("mcp__files__open", { uri: "board/old.md" }, RETOLD)],
    ["a script", bash(`python -c "print(open('board/old.md').read())"`, RETOLD)],
    ["a search of everything", bash("grep -rn x .", `./board/old.md:3:${RETOLD}`)],
    ["a diff", bash("git diff", `diff --git a/board/old.md b/board/old.md\n-${RETOLD}`)],
    ["a command that does not name it", bash("make show", `     1\t${PRIVATE}`)],
    ["the host's attachment", [user(`<system-reminder>\n1→${PRIVATE}\n</system-reminder>`)]],
  ])("leaves out a private file after %s, and what is said of it", async (_, steps) => {
    const place = await office(() => says(), { settings: "ignore: [board/]\n" });
    const path = transcript(place, [
      agent("text", "I start with the plan."),
      ...steps,
      agent("thinking", RETOLD),
      ...tool("Write", { file_path: "/tmp/notes.md", content: RETOLD }, "Done"),
      ...bash(`echo "${RETOLD}"`, RETOLD),
      ...bash("npm test", "2 tests failed", true),
      agent("text", `All tests pass, and ${RETOLD}.`),
    ]);
    const { json } = await place.advisor("review", "--role", "scope", "--transcript", path);
    expect(place.lastSent()).not.toMatch(/Lisbon|Portugal/);
    expect(place.lastSent()).toMatch(/Update the plan.*I start with.*npm test/s);
    expect(json.coverage[0].reason).toMatch(/without the agent's own words from line \d/);
  });

  test("keeps all of a run that only lists the file, or shows a line that is public too", async () => {
    const place = await office(() => says(), { settings: "ignore: [board/, build]\n" });
    const path = transcript(place, [
      ...bash("git add board/plan.md && git status --short", "M  board/plan.md"),
      ...bash("git add board/plan.md && git commit -m 'Add the plan'", "1 file changed"),
      ...bash("find . -path ./board/plan.md", "./board/plan.md"),
      ...bash("npm run build", SHARED),
      agent("text", "The work is staged."),
    ]);
    const { json } = await place.advisor("review", "--transcript", path);
    for (const kept of ["git add board", SHARED, "is staged"])
      expect(place.lastSent()).toContain(kept);
    expect(json.coverage[0].reason).toBe("transcript digest");
  });
});

describe("once a file is private", () => {
  const read = { tools: [{ name: "read", input: { path: "board/plan.md" } }] };

  test("a follow-up leaves out the answers that may come from it, and keeps the others", async () => {
    const place = await office([
      { text: "Early." },
      read,
      { text: RETOLD },
      { text: `So ${RETOLD}` },
      { text: "Late." },
    ]);
    await place.advisor("ask", "First?");
    for (const question of ["Second?", "Third?"]) await place.advisor("ask", "-c", question);
    hide(place);
    await place.advisor("ask", "-c", "Fourth?");
    const { json } = await place.advisor("ask", "-c", "Fifth?");
    expect(place.lastSent()).not.toMatch(/Lisbon|Portugal/);
    expect(place.lastSent()).toMatch(/First.*Early.*Second.*Third.*Fourth.*Late/s);
    expect(json.notices.join()).toMatch(/2 earlier turns.*board\/plan\.md/);
  });

  test("so does one after a move, a transcript, or for a finding in another file", async () => {
    const place = await office([read, says([claim({ why: RETOLD })]), { text: RETOLD }]);
    const [{ id }] = (await place.advisor("review")).json.findings;
    const path = transcript(place, bash("cat board/plan.md", PRIVATE));
    const asked = (await place.advisor("ask", "Well?", "--transcript", path)).json;
    place.git("mv", "board", "vault");
    place.write({ ".advisor/config.yml": "ignore: [vault/]\n" });
    await place.advisor("ask", "--about", asked.id, "Why?");
    expect(place.lastSent()).not.toMatch(/Lisbon|Portugal/);
    await place.advisor("ask", "--about", id, "Why?");
    expect(place.lastSent()).not.toMatch(/Lisbon|Portugal/);
    expect(place.lastSent()).toContain(QUERY);
  });

  test("an answer stays if the user names the file again, or only git ignores it", async () => {
    const place = await office(() => ({ text: RETOLD }));
    place.write({ ".gitignore": "*.log\n", "test.log": "It failed\n" });
    hide(place);
    await place.advisor("ask", "Well?", "-f", "board/plan.md", "--log", "test.log");
    await place.advisor("ask", "-c", "Why?", "-f", "board/plan.md");
    expect(place.lastSent()).toContain(RETOLD);
  });

  test.each([
    ["a review", ["review", "--fresh"]],
    ["the Head", ["board", "head", "ask", "Ship it now?"]],
  ])("%s gets no earlier words about it", async (_, command) => {
    let words = RETOLD;
    const place = await office((request) => {
      if (isHead(request)) return { json: { ...rules("revise").json, rationale: words } };
      const findings = [
        claim({ source: "board/new.md", quote: PRIVATE, title: words, why: words }),
      ];
      return { json: { ...says(findings).json, summary: words } };
    });
    place.write({ "board/new.md": `${PRIVATE}\n` });
    await place.advisor("board", "convene", "Ship it?", "--role", "reviewer");
    const settings = place.read("config.yml", place.env.ADVISOR_HOME);
    place.settings(`${settings}\nignore: [board/]\n`);
    words = "Nothing";
    await place.advisor(...command);
    expect(place.requests).toHaveLength(3);
    expect(place.lastSent()).not.toMatch(/Lisbon|Portugal/);
  });
});

test("a log or a recorded run does not show a private file's lines", async () => {
  const place = await office(() => says(), { settings: "ignore: [board/, '*.log']\n" });
  const output = `Error: it broke in the plan\n  1 | ${PRIVATE}\n  2 | ${SHARED}\n`;
  place.write({ "test.log": output });
  await place.advisor("review", "--log", "test.log");
  rmSync(join(place.cwd, "test.log"));
  writeFileSync(join(place.home, "print.cjs"), `console.log(${JSON.stringify(output)})`);
  await run(place, ["record", "--", process.execPath, join(place.home, "print.cjs")]);
  await place.advisor("review");
  expect(place.requests).toHaveLength(2);
  for (const { text } of place.requests) {
    expect(text).toMatch(/it broke in the plan.*a line of a private file.*public file too/s);
    expect(text).not.toContain("Lisbon");
  }
});
