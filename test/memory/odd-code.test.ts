import { expect, test } from "vitest";
import { outline } from "../../src/code/outline.js";
import { namesByLine } from "../../src/code/text-lines.js";

test("a line of many comment marks uses no names, and code after a comment does", () => {
  const lines = ["/*".repeat(500_000), "/* total */", "/* first */ charge(order);"];
  expect(namesByLine("pay.ts", lines)).toEqual([[], [], expect.arrayContaining(["charge"])]);
});

test("a struct takes only the name at its own end", () => {
  const stray = Array.from({ length: 50 }, (_, at) => `} stray${at};`);
  const [struct] = outline("shop.c", ["typedef struct {", "  int cents;", "} price;", ...stray]);
  expect(struct?.names).toContain("price");
  expect(struct?.names.join()).not.toContain("stray");
});
