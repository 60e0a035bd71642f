import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { token } from "../evidence/gathered.js";
import { claim, says, shop } from "../support/shop.js";

const FILE = ".advisor/dismissed.yml";
const dismiss = (place, { id }, ...more) =>
  place.advisor("dismiss", id, "--why", "A fake", ...more);

test("the team's file gets no hash of a value that can be guessed, until it is committed", async () => {
  const place = await shop((request) => {
    const [quote] = request.text.match(/const password = .*/);
    return says([claim({ title: "A password in the source", source: "db.ts", quote })]);
  });
  place.write({ "db.ts": `const password = "${["Summer", "2019!"].join("")}";\n` });
  const { findings } = (await place.advisor("review")).json;
  expect(findings.map(({ check }) => check).sort()).toEqual(["secret", undefined]);
  for (const finding of findings) {
    const { code, json } = await dismiss(place, finding, "--team");
    expect([code, json.error.message]).toEqual([2, expect.stringContaining("could be guessed")]);
    expect((await dismiss(place, finding)).code).toBe(0);
  }
  expect(existsSync(join(place.cwd, FILE))).toBe(false);

  const commitValue = (year) => {
    place.write({ "db.ts": `const password = "${["Summer", year].join("")}";\n` });
    place.commit();
  };
  commitValue("2020!");
  for (const finding of findings) expect((await dismiss(place, finding, "--team")).code).toBe(2);
  commitValue("2019!");
  for (const finding of findings) expect((await dismiss(place, finding, "--team")).code).toBe(0);
});

test.each(["src", "board"])("a token in %s/ is dismissed, and another is not", async (folder) => {
  const place = await shop([], { settings: "ignore: [board/]\n" });
  const withToken = (seed) =>
    place.write({ [`${folder}/a.ts`]: `send(lisbon, "${token(seed)}");\n` });
  withToken("a");
  const [finding] = (await place.advisor("check")).json.findings;
  expect((await dismiss(place, finding, "--team")).code).toBe(0);
  expect(place.read(FILE).includes("lisbon")).toBe(folder === "src");
  place.git("add", ".advisor");
  place.git("commit", "-qm", "dismiss");
  place.env.ADVISOR_HOME = join(place.home, "teammate");
  expect((await place.advisor("check", "--diff")).json.findings[0].state).toBe("dismissed");
  withToken("b");
  expect((await place.advisor("check", "--diff")).code).toBe(1);
});

test("the team's file gets no line of an encrypted file", async () => {
  const place = await shop([says([claim()])]);
  const [finding] = (await place.advisor("review")).json.findings;
  place.write({ ".gitattributes": "pay.ts filter=git-crypt\n" });
  expect((await dismiss(place, finding, "--team")).json.error.message).toContain("private file");
});
