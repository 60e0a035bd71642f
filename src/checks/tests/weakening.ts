import { baseName, isCode, isComment, isTestFile } from "../file-kinds.js";
import { isAssertion, isFocus, isSkip, isTable, testNameAt } from "./syntax.js";

export interface ChangedLine {
  mark: "+" | "-" | " " | "@";
  number: number;
  text: string;
}

export interface ChangedFile<L extends ChangedLine = ChangedLine> {
  name: string;
  change?: "added" | "modified" | "deleted" | "renamed";
  lines: L[];
}

export interface Weakening<F extends ChangedFile> {
  how: "skipped" | "focused" | "deleted" | "emptied";
  file: F;
  /** Absent for a deleted file whose lines are not known. */
  line: F["lines"][number] | undefined;
}

/** A line of code without its indentation. Comments are left out, so a test that is commented out is removed. */
interface Row {
  mark: ChangedLine["mark"];
  code: string;
  /** Its place in the file's lines. */
  index: number;
  test: string | null;
}

/** What the rest of the change says about one file's losses. */
interface Surroundings {
  /** The added lines and test names of all files. */
  added: Set<string>;
  /** The words of the code that the change takes out of files other than tests. */
  gone: Set<string>;
}

const COMMON = new Set(
  "test tests self this true false null none from import return const function class async await expect assert equal string void public private static final else should when then with value result error name type data index main".split(
    " ",
  ),
);

/** The tests that a change skips, deletes or empties while the code under test remains. */
export function weakeningsIn<F extends ChangedFile>(files: F[]): Weakening<F>[] {
  const code = files.filter((file) => isCode(file.name));
  // Rust keeps its unit tests in the file that they test.
  const holdsTests = (file: F): boolean => isTestFile(file.name) || file.name.endsWith(".rs");
  if (!code.some(holdsTests)) return [];
  const parsed = code.map((file) => ({ file, rows: rowsOf(file) }));
  const added = parsed.flatMap(({ rows }) => rows.filter((row) => row.mark === "+"));
  const around: Surroundings = {
    added: new Set(added.flatMap((row) => [squeezed(row.code), ...(row.test ? [row.test] : [])])),
    gone: new Set(parsed.flatMap(({ file, rows }) => (isTestFile(file.name) ? [] : goneWords(file, rows)))),
  };
  const addedNames = new Set(code.filter((file) => file.change === "added").map((file) => stemOf(file.name)));
  return parsed.flatMap(({ file, rows }): Weakening<F>[] => {
    if (!holdsTests(file) || (file.change === "deleted" && addedNames.has(stemOf(file.name)))) return [];
    if (file.change === "deleted" && around.gone.has(stemOf(file.name))) return [];
    if (file.change === "deleted" && rows.length === 0) {
      return /test|spec/i.test(baseName(file.name)) && around.gone.size === 0
        ? [{ how: "deleted", file, line: undefined }]
        : [];
    }
    const found = [...switchedOff(rows, file), ...lost(rows, file, around)];
    return found.map(({ how, row }) => ({ how, file, line: file.lines[row.index] }));
  });
}

type Found = { how: Weakening<ChangedFile>["how"]; row: Row };

function rowsOf({ lines }: ChangedFile): Row[] {
  const inBlockComment = { "+": false, "-": false };
  const rows = lines.flatMap(({ mark, text }, index): Row[] => {
    const code = text.trim().slice(0, 500);
    const wasInside = (mark === "+" || mark === "-") && inBlockComment[mark];
    if (mark === "+" || mark === "-")
      inBlockComment[mark] = (wasInside || code.startsWith("/*")) && !code.includes("*/");
    else inBlockComment["+"] = inBlockComment["-"] = false;
    return code === "" || wasInside || isComment(code) ? [] : [{ mark, code, index, test: null }];
  });
  for (const [at, row] of rows.entries()) {
    const sameSide = (other: Row): boolean => other.mark === row.mark || other.mark === " ";
    row.test = testNameAt(row.code, () =>
      rows
        .slice(at + 1, at + 8)
        .filter(sameSide)
        .map((other) => other.code),
    );
  }
  return rows;
}

function switchedOff(rows: Row[], file: ChangedFile): Found[] {
  const before = new Set(rows.flatMap((row) => (row.mark === "-" && row.test ? row.test : [])));
  const after = rows.filter((row) => row.mark !== "-");
  const wereOff = rows.filter((row) => row.mark === "-" && (isSkip(row.code, "") || isFocus(row.code))).length;
  const found = after.flatMap((row, at): Found[] => {
    if (row.mark !== "+") return [];
    if (isFocus(row.code)) return [{ how: "focused", row }];
    if (file.change === "added" || !isSkip(row.code, after[at - 1]?.code ?? "")) return [];
    // A new test that starts out skipped takes nothing away.
    const near = [row, after[at + 1], after[at - 1], after[at + 2]].find((other) => other?.test);
    const isNew = near?.mark === "+" && !before.has(near.test ?? "") && after[at + 1]?.mark === "+";
    const isNewSuite =
      !near && after.slice(at + 1, at + 4).filter((other) => other.mark === "+").length === 3 && before.size === 0;
    return isNew || isNewSuite ? [] : [{ how: "skipped", row }];
  });
  return found.length > wereOff ? found : [];
}

function lost(rows: Row[], file: ChangedFile, { added, gone }: Surroundings): Found[] {
  const [minus, plus] = [rows.filter((row) => row.mark === "-"), rows.filter((row) => row.mark === "+")];
  if (plus.some((row) => isTable(row.code) || isSkip(row.code, ""))) return [];
  const count = (among: Row[], counts: (row: Row) => unknown): number => among.filter(counts).length;
  const asserts = (row: Row): boolean => isAssertion(row.code);
  const lostTests = count(minus, (row) => row.test) - count(plus, (row) => row.test);
  const lostAssertions = count(minus, asserts) - count(plus, asserts);
  const found = blocksOf(rows).flatMap(({ removed, inserted }): Found[] => {
    const [first] = removed;
    const assertions = removed.filter(asserts);
    const unmoved = assertions.filter((row) => !added.has(squeezed(row.code)));
    if (!first || removed.some((row) => wordsOf(row.code).some((word) => gone.has(word)))) return [];
    if (assertions.length > 0 && unmoved.length === 0) return [];
    const isKept = !first.test || added.has(first.test) || inserted.some((row) => row.test);
    if (!isKept)
      return lostTests > 0 && (lostAssertions > 0 || count(plus, asserts) === 0)
        ? [{ how: "deleted", row: first }]
        : [];
    // A call that takes an assertion's place is most often a helper that asserts.
    const isReplaced = inserted.some(
      (row) =>
        asserts(row) ||
        (!row.test && /^(await )?(self\.)?(check|verify|expect|test|run|must|snapshot)\w*[(!]/i.test(row.code)),
    );
    const [row] = unmoved;
    return row && lostAssertions > 0 && !isReplaced && isTestFile(file.name) ? [{ how: "emptied", row }] : [];
  });
  return file.change === "deleted" ? found.filter(({ how }) => how === "deleted").slice(0, 1) : found;
}

/** Each run of removed lines, cut where a test starts, with the lines that were put in its place. */
function blocksOf(rows: Row[]): { removed: Row[]; inserted: Row[] }[] {
  const blocks: { removed: Row[]; inserted: Row[] }[] = [];
  let inserted: Row[] = [];
  for (const [at, row] of rows.entries()) {
    if (row.mark === " " || row.mark === "@") inserted = [];
    else if (row.mark === "+") inserted.push(row);
    else if (row.test || rows[at - 1]?.mark !== "-") blocks.push({ removed: [row], inserted });
    else blocks.at(-1)?.removed.push(row);
  }
  return blocks;
}

function goneWords(file: ChangedFile, rows: Row[]): string[] {
  const firstTest = rows.findIndex((row) => row.test || row.code === "#[cfg(test)]" || /mod tests/.test(row.code));
  const product = file.name.endsWith(".rs") && firstTest >= 0 ? rows.slice(0, firstTest) : rows;
  const kept = new Set(product.flatMap((row) => (row.mark === "-" ? [] : wordsOf(row.code))));
  const gone = product.flatMap((row) => (row.mark === "-" ? wordsOf(row.code) : [])).filter((word) => !kept.has(word));
  return file.change === "deleted" ? [stemOf(file.name), ...gone] : gone;
}

function wordsOf(code: string): string[] {
  const words = code.match(/[A-Za-z_]\w{2,}/g) ?? [];
  return words
    .map((word) => word.toLowerCase().replace(/^test_?|_/g, ""))
    .filter((word) => word.length > 2 && !COMMON.has(word));
}

/** What a test file and the file that it tests have in common: `pay` for `test_pay.py` and `PayTests.cs`. */
function stemOf(path: string): string {
  return baseName(path)
    .toLowerCase()
    .replace(/\..*|^test_?|_?(tests?|spec)(?=\.)|[_-]/g, "");
}

function squeezed(code: string): string {
  return code.replace(/[\s;"']/g, "");
}
