import { describe, expect, test } from "vitest";
import { describeEdit, describeFile } from "../../src/memory/changed-names.js";
import { coveredSources } from "../../src/memory/coverage.js";
import { lineHash } from "../../src/memory/snapshot.js";

function version(text) {
  const lines = text.split("\n");
  return { lines, shown: lines.map((line, at) => ({ mark: "+", number: at + 1, text: line })) };
}

/** Whether `other` is still covered after the `1` in the file at `path` has become a `2`. */
function isCovered(path, text, other, { context = [], third = "" } = {}) {
  const edit = describeEdit(path, version(text), version(text.replace("1", "2")));
  const name = `other.${path.split(".").at(-1)}`;
  const snapshot = { sources: [{ name, kind: "diff", hash: "same" }] };
  const unchanged = new Map([
    [name, describeFile(name, version(other))],
    ["index.ts", describeFile("index.ts", version(third))],
  ]);
  const earlier = { ...snapshot, context: [{ path, from: [name], lines: context.map(lineHash) }] };
  return (
    coveredSources(earlier, snapshot, { changed: new Map([[path, edit]]), unchanged }).size > 0
  );
}

describe("a reviewed file is sent again if it uses an edited", () => {
  test.each([
    ["variable in a group", "a.go", "var (\n\tFee = 1\n)", "pay(Fee)"],
    ["setting under a condition", "a.py", "if debug():\n    FEE = 1", "pay(FEE)"],
    ["constructor", "a.py", "class Till:\n    def __init__(self):\n        open(1)", "Till()"],
    ["field", "a.py", "class Till:\n    fee: int = 1", "Till(2)"],
    [
      "method named like SQL",
      "a.ts",
      "class A {\n  delete(id) {\n    go(1);\n  }\n}",
      "b.delete(x);",
    ],
    [
      "function with a heredoc",
      "a.php",
      "function fee() {\n  $q = <<<SQL\nx\nSQL;\n  return 1;\n}",
      "fee();",
    ],
    [
      "function that returns a struct",
      "a.c",
      "struct till *find(int id)\n{\n\treturn 1;\n}",
      "find(2);",
    ],
    ["extension function", "a.kt", "fun Order.fee(): Int {\n  return 1\n}", "o.fee()"],
    [
      "annotated method",
      "A.java",
      "class A {\n  @Get int fee() {\n    return 1;\n  }\n}",
      "a.fee();",
    ],
    ["second name on a line", "a.js", "const a = 0, FEE = 1;", "pay(FEE);"],
    ["member of an argument", "a.js", "const api = make({\n  fee: x => x * 1,\n});", "b.fee(2);"],
    ["inner function", "a.py", "def fee():\n    def inner():\n        return 1", "fee()"],
    [
      "helper's helper",
      "a.js",
      "const c = () => 1;\nconst b = () => c();\nconst fee = () => b();",
      "fee();",
    ],
    ["method outside its class", "a.cc", "std::string Till::fee() {\n  return 1;\n}", "t.fee();"],
    [
      "generic method",
      "A.cs",
      "class A\n{\n  List<T> Fee<T>(T x)\n  {\n    Go(1);\n  }\n}",
      "a.Fee(2);",
    ],
    ["rescue clause", "a.rb", "def fee\n  go\nrescue => e\n  1\nend", "fee"],
    ["method of a module", "a.rb", "def Till.fee\n  1\nend", "include(x).fee"],
    [
      "function with a macro inside",
      "a.c",
      "int fee(void)\n{\n#define N(x) x\n  return 1;\n}",
      "fee();",
    ],
    [
      "method with a long type",
      "a.ts",
      "class A {\n  fee(): Map<\n    K\n  > {\n    go(1);\n  }\n}",
      "b.fee();",
    ],
    ["function that is not indented", "a.sh", "fee()\n{\necho 1\n}", "fee"],
    ["argument that is not indented", "a.py", "def fee():\n    return go(\n0,\n1)", "fee()"],
    ["line after a backslash", "a.c", "#define FEE \\\n1", "pay(FEE);"],
    ["chain that is not indented", "a.ts", "const fee = source\n.times(1);", "pay(fee);"],
    ["decorator's argument", "a.py", "@cache(\n    size=1,\n)\ndef fee():\n    pass", "fee()"],
    ["name in a tuple", "a.py", "(A, FEE) = (0, 1)", "pay(FEE)"],
    ["view", "a.sql", "CREATE VIEW fee AS\nSELECT 1\nFROM t;", "select * from fee;"],
    ["Lua method", "a.lua", "function M:fee()\n  return 1\nend", "m:fee()"],
    ["generator method", "a.ts", "class A {\n  *fee() {\n    yield 1;\n  }\n}", "b.fee();"],
    ["type that is named at its end", "a.c", "typedef struct {\n  int x[1];\n} fee_t;", "fee_t y;"],
    ["earlier member of its enum", "a.c", "enum {\n  A = 1,\n  FEE\n};", "pay(FEE);"],
    [
      "operator of a type",
      "a.rs",
      "impl Add for Fee {\n  fn add(self) {\n    go(1)\n  }\n}",
      "let x: Fee = a + b;",
    ],
    [
      "comparison of a class",
      "A.java",
      "class Fee {\n  boolean equals(Object o) {\n    go(1);\n  }\n}",
      "Set<Fee> all;",
    ],
    ["Lisp function", "a.clj", "(defn fee [x]\n  (* x 1))", "(fee 2)"],
  ])("%s", (_, path, text, other) => {
    expect(isCovered(path, text, other)).toBe(false);
    expect(isCovered(path, text, "unrelated(thing)")).toBe(true);
  });

  test("function under another name", () => {
    const third = 'export { fee as cost } from "./a.js";';
    expect(isCovered("a.ts", "const fee = () => 1;", "cost();", { third })).toBe(false);
  });
});

test("a reviewed file is sent again if the edited lines use what it defines", () => {
  expect(isCovered("a.py", "def buy():\n    pay(1)", "def pay(cents):\n    pass")).toBe(false);
});

const TILL =
  "class Till:\n    def fee(self):\n        total = pay(1)\n\n\n    def close(self):\n        shut()";

test.each([
  ["only the method's class", "Till().close()"],
  ["the name only in a comment", '# fee\ndef a():\n    """The\n    fee.\n    """'],
  ["the same import", "from bank import pay"],
  ["a local variable of the same name", "def a():\n    total = b()"],
])("a reviewed file stays covered if it has %s", (_, other) => {
  expect(isCovered("a.py", TILL, other)).toBe(true);
});

test("an edit voids a file's context only if it touches those lines", () => {
  expect(isCovered("a.py", TILL, "b()", { context: ["shut()"] })).toBe(true);
  expect(isCovered("a.py", TILL, "b()", { context: ["total = pay(1)"] })).toBe(false);
});
