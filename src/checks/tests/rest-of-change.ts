/** What the other files of a change add and remove, which may explain a lost test. */
import { posix } from "node:path";
import { isCode, isTestFile, servesTests } from "../../core/file-kinds.js";
import { type ChangedFile, type CodeLine, codeLinesOf, withMark } from "./code-lines.js";
import { changesBehaviour, hasEdits } from "./new-behaviour.js";
import { productLinesOf, removedFields, removedWords, stemWordOf } from "./removed-code.js";
import { type AddedRun, addedRunsOf } from "./rewritten.js";
import { isAssertion } from "./syntax.js";

export interface RestOfChange {
  /** Added lines and test names, and the stems and folders of new test files. */
  added: Set<string>;
  /** The words of each added run of lines in a file with tests. */
  addedRuns: AddedRun[];
  addedTests: number;
  deletesCode: boolean;
  changesOnlyTests: boolean;
  /** The files that gain a test or an assertion. */
  filesWithNewChecks: string[];
  /** The stem of each changed file of code. */
  stems: string[];
  changesBehaviour: boolean;
  removedWords: Set<string>;
  rarerWords: Set<string>;
  removedFields: Set<string>;
}

const BUILT_COPY = /^([\w-]+[_-])?dist\//;
const SCHEMA_FILE = /\.(proto|graphql|prisma)$|(schema|openapi).*\.(json|ya?ml)$/i;

/** Rust keeps its unit tests in the file that they test. */
export function holdsTests({ name }: ChangedFile): boolean {
  return (isTestFile(name) || name.endsWith(".rs")) && !BUILT_COPY.test(name);
}

export function restOfChange(files: ChangedFile[]): RestOfChange {
  const parsed = files
    .filter((file) => isCode(file.name))
    .map((file) => ({ file, lines: codeLinesOf(file) }));
  const added = parsed.flatMap(({ lines }) => withMark(lines, "+"));
  const product = parsed.flatMap(({ file, lines }) =>
    isTestFile(file.name) ? [] : removedWords(file, productLinesOf(file, lines)),
  );
  const schemas = files
    .filter(({ name }) => SCHEMA_FILE.test(name))
    .map((file) => ({ file, lines: codeLinesOf(file) }));
  const fields = [...parsed, ...schemas].flatMap(({ file, lines }) =>
    servesTests(file.name) ? [] : removedFields(productLinesOf(file, lines)),
  );
  const productLines = parsed.map(({ file, lines }) =>
    servesTests(file.name) ? [] : productLinesOf(file, lines),
  );
  const newTestFiles = files.filter((file) => file.change === "added" && holdsTests(file));
  return {
    added: new Set([
      ...added.flatMap((line) => [compact(line), line.test ?? ""]),
      ...newTestFiles.flatMap(({ name }) => [stemWordOf(name), posix.dirname(name)]),
    ]),
    addedRuns: parsed.flatMap(({ file, lines }) => (holdsTests(file) ? addedRunsOf(lines) : [])),
    addedTests: countTests(added),
    changesOnlyTests: !hasEdits(productLines),
    filesWithNewChecks: parsed.flatMap(({ file, lines }) =>
      withMark(lines, "+").some(({ test, code }) => test || isAssertion(code)) ? file.name : [],
    ),
    stems: parsed.map(({ file }) => stemWordOf(file.name)),
    deletesCode: files.some((file) => file.change === "deleted" && !isTestFile(file.name)),
    changesBehaviour: changesBehaviour(files, productLines),
    removedWords: new Set(product.flatMap(({ gone }) => gone)),
    rarerWords: new Set(product.flatMap(({ fewer }) => fewer)),
    removedFields: new Set(fields),
  };
}

export function countTests(lines: CodeLine[]): number {
  return lines.filter((line) => line.test).length;
}

export function compact(line: CodeLine): string {
  return line.code.replace(/[\s;"']/g, "");
}
