import { describe, expect, test } from "vitest";
import { checkChange } from "../../src/checks/change.js";
import { runJson } from "../support/command.js";
import { project } from "../support/project.js";
import { changed } from "./events.js";

const severities = (...files) =>
  checkChange(files, [])
    .map((finding) => finding.severity)
    .join();
const go = (...lines) => changed("cart_test.go", lines.join("\n"));
const js = (...lines) => changed("cart.test.js", lines.join("\n"));
const python = (...lines) => changed("test_cart.py", lines.join("\n"));
const cases = (table) =>
  test.each(table)("%s: %s", (expected, _, ...files) => {
    expect(severities(...files)).toBe(expected === "quiet" ? "" : expected);
  });

describe("an assertion that a helper may take over", () => {
  const between = [' \t\t"pay",', " \t)", "-\tExpect(out).To(Succeed())"];
  const lost = [" open();", "-expect(order.paid).toBe(true);"];
  cases([
    ["nit", "a new call gives the value", go("-\tout := run(", "+\tout := runOK(", ...between)],
    ["nit", "a new call has its name", go("-\tout = run(", "+\trunAndSucceed(", ...between)],
    ["nit", "a new call takes the value", js(...lost, " close();", "+checkPaid(order);")],
    ["concern", "the same call", go("-\tout := run(1,", "+\tout := run(2,", ...between)],
    ["concern", "an unrelated call", js("+useFakeTimers();", ...lost)],
    ["concern", "the value is printed", js("+console.log(order);", ...lost)],
    ["concern", "a call in the next test", js(...lost, ' it("b", () => {', "+checkPaid(order);")],
  ]);
});

describe("an assertion in a branch", () => {
  const first = ["-  if (legacy) {", "-    expect(total).toBe(1);", "-  } else {"];
  const second = "    expect(total).toBe(2);";
  const compared = ["\tif got != want {", '\t\tt.Errorf("got %d", got)', "\t}"];
  cases([
    ["nit", "the second branch stays", js(...first, ` ${second}`, "-  }")],
    [
      "nit",
      "the first branch stays",
      python("     if new:", "         assert a", "-    else:", "-        assert b"),
    ],
    ["nit", "a comparison in a branch", go("-\tif old {", ...compared.map((line) => `-\t${line}`))],
    ["concern", "both branches go", js(...first, `-${second}`, "-  }")],
    ["concern", "the branch stays", js("   if (legacy) {", `-${second}`, "   }")],
    ["concern", "another follows the branch", js(...first, "-  }", "-  expect(tax).toBe(2);")],
    ["concern", "the if is the comparison", go(...compared.map((line) => `-${line}`))],
  ]);
});

describe("an assertion that is there twice", () => {
  const line = "require.NoError(t, err)";
  cases([
    ["nit", "above", go(` ${line}`, " defer file.Close()", `-${line}`)],
    ["nit", "below", python("-assert paid", " assert sent", " assert paid")],
    ["concern", "a step between", go(` ${line}`, " err = pay()", `-${line}`)],
    ["concern", "in another test", python("-assert paid", " def test_b():", " assert paid")],
    ["concern", "another goes too", python(" assert paid", "-assert paid", "-assert sent")],
  ]);
});

describe("an assertion that goes with its step", () => {
  const step = "-dir, err := makeFolder()";
  cases([
    ["nit", "it only checks for an error", go(step, "-require.NoError(t, err)")],
    [
      "concern",
      "it checks the result",
      go(step, "-require.NoError(t, err)", "-require.DirExists(t, dir)"),
    ],
    [
      "nit",
      "the step returns no error now",
      go(step, "-require.NoError(t, err)", "+dir := makeFolder()"),
    ],
    ["concern", "the step stays", go(step, "-require.NoError(t, err)", "+dir, _ := makeFolder()")],
  ]);
});

describe("a call that skips", () => {
  const head = " func TestPay(t *testing.T) {";
  const skip = '+\tt.Skip("no disk")';
  cases([
    ["quiet", "deep in a branch", go(head, " \tif full {", " \t\tlog()", '+\t\tt.Skip("full")')],
    ["nit", "in a helper", go("@func useDisk(t *testing.T) {", " \tmount()", skip)],
    ["nit", "after a return", go(head, " \tif ok {", " \t\treturn", " \t}", skip)],
    ["concern", "after a branch", go(head, " \tif full {", " \t\tlog()", " \t}", skip)],
    ["concern", "far into a test", go("@func TestPay(t *testing.T) {", " \tmount()", skip)],
    ["concern", "in the set-up", python("   def setUp(self):", '+    self.skipTest("later")')],
    ["concern", "always true", python(" def test_a():", "+  if True:", '+    pytest.skip("no")')],
    ["concern", "Ginkgo", go('-It("pays", func() {', '+XIt("pays", func() {')],
  ]);
});

describe("a deleted test", () => {
  const deleted = js('-it("needs a name", () => {', "-  expect(() => read({})).toThrow();", "-});");
  const other = changed("b.test.js", '+it("refuses", () => {\n+  expect(load()).toBe(0);', "added");
  cases([
    ...[
      ["user.ts", "name: z.string(),"],
      ["user.go", 'Name string `json:"name"`'],
      ["User.java", "private String name;"],
      ["user.py", "name = models.CharField()"],
      ["user.proto", "string name = 2;"],
      ["user.schema.json", '"name": { "type": "string" },'],
    ].map(([name, field]) => ["nit", `its field in ${name}`, deleted, changed(name, `-${field}`)]),
    ["concern", "another field goes", deleted, changed("user.ts", "-age: z.number(),")],
    ["concern", "its field changes", deleted, changed("user.ts", "-name: a(),\n+name: b(),")],
    [
      "nit",
      "an override",
      changed("ATest.java", "-@Test\n-@Override\n-void tax() {\n-assertTrue(a);"),
    ],
    ["nit", "an override in Python", python("-def test_a(self):", "-  super().test_a()")],
    [
      "nit",
      "another test file gains an assertion",
      deleted,
      changed("b.test.js", "+expect(ship()).toBe(1);"),
    ],
    ["nit", "only tests change, and one is new", deleted, other],
    ["concern", "a new test comes with new code", deleted, other, changed("b.js", "+load();")],
  ]);
});

test("a deleted test that ends like the one above it is reported once", () => {
  const diff = (last) =>
    python("-  assert paid", "-def test_b():", "-  pay(2)", `   assert ${last}`);
  expect(checkChange([diff("paid")], [])).toMatchObject([{ title: "A test is deleted" }]);
  expect(severities(diff("sent"))).toBe("concern,concern");
});

test("nits do not push a concern out of a file's findings", () => {
  const twice = [1, 2, 3, 4, 5].flatMap((n) => [` assert a${n}`, `-assert a${n}`, " step()"]);
  expect(severities(python(...twice, "-assert paid"))).toContain("concern");
});

describe("a test that is deleted with an edit of the code", () => {
  const deleted = js('-it("rounds", () => {', "-  expect(total(basket)).toBe(3);", "-});");
  const repeat = (count, line) => Array(count).fill(line);
  const edit = (name, removed, added) =>
    changed(
      "shop.js",
      [`@function ${name}() {`, ...repeat(removed, "-a = 1;"), ...repeat(added, "+a = 2;")].join(
        "\n",
      ),
    );
  const changelog = changed("CHANGELOG.md", "+Totals are exact.");
  cases([
    ["concern", "a small edit", deleted, edit("total", 3, 3)],
    ["nit", "a large edit", deleted, edit("total", 4, 4)],
    ["nit", "a large edit of other code", deleted, edit("ship", 9, 9)],
    [
      "nit",
      "small edits in three files",
      deleted,
      ...["a.js", "b.js", "c.js"].map((name) => changed(name, "-a = 1;\n+a = 2;")),
    ],
    ["nit", "a call no longer has to fail", js("-expect(() => pay(0)).toThrow();", "+pay(0);")],
    ["concern", "a result is no longer checked", js("-expect(pay(0)).toBe(1);", "+pay(0);")],
    ["concern", "only new lines", deleted, edit("total", 0, 20)],
    ["nit", "a small edit in the changelog", deleted, edit("total", 1, 1), changelog],
    ["concern", "only the changelog", deleted, changelog],
    [
      "concern",
      "a skip",
      js('-it("total", () => {', '+it.skip("total", () => {'),
      edit("total", 9, 9),
    ],
    ["nit", "its file is reworked", js("-expect(paid).toBe(1);", " a();", ...repeat(8, "+b = 1;"))],
  ]);
});

test("Ruby's two forms of a block are the same assertion", () => {
  const lines = "-expect {\n+expect do\n pay\n-}.to raise_error\n+end.to raise_error";
  expect(checkChange([changed("spec/pay_spec.rb", lines)], [])).toEqual([]);
});

test("a removed skip is no lost assertion", () => {
  expect(checkChange([changed("spec/a_spec.rb", "-skip 'No assertion.'")], [])).toEqual([]);
});

test("a lost test is a nit in one commit alone, and a concern on its branch", async () => {
  const source = (call) => `${call}("rounds", () => {\n  expect(total(basket)).toBe(3);\n});\n`;
  const repo = project({ "a.test.js": `setUp();\n${source("it")}`, "b.test.js": source("it") });
  repo.git("switch", "-qc", "work");
  repo.commit({ "a.test.js": "setUp();\n" });
  const found = async (...args) =>
    (await runJson(repo, ["check", ...args])).json.findings.map(({ severity }) => severity);
  expect(await found("--commit", "HEAD")).toEqual(["nit"]);
  expect(await found("--base", "main")).toEqual(["concern"]);
  repo.commit({ "b.test.js": source("it.skip") });
  expect(await found("--commit", "HEAD")).toEqual(["concern"]);
});
