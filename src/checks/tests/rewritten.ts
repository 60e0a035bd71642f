import type { CodeLine, RemovedBlock } from "./code-lines.js";
import { wordsOf } from "./removed-code.js";
import { isAssertion, mayCheck } from "./syntax.js";

/** A few words can meet by chance, so a shorter test counts as having this many. */
const MIN_WORDS = 4;
const MAX_RUNS = 500;

const ANNOTATION = /^(@|#?\[)/;
const TEST_WORD = /test|fact|theory|spec|case|propert|scenario|example/i;

/**
 * The test's first lines were replaced, and it still runs: it has another test annotation, a new
 * signature, a computed title, or its title in another call, such as
 * `slowTest("title")`.
 */
export function hasNewHead({ removed, inserted, above }: RemovedBlock, name: string): boolean {
  const titles = ['"', "'", "`"].map((mark) => mark + name + mark);
  const isTestMark = ({ code }: CodeLine): boolean => ANNOTATION.test(code) && TEST_WORD.test(code);
  if (inserted.some(({ code }) => titles.some((title) => code.includes(title)))) return true;
  if (hasAssertion(removed) || inserted.length === 0) return false;
  const callee = calleeOf(removed[0]);
  if (callee && inserted.some((line) => calleeOf(line) === callee)) return true;
  return inserted.some(isTestMark) || (above !== undefined && isTestMark(above));
}

/** The function that a line calls or defines first. */
function calleeOf(line?: CodeLine): string | undefined {
  return line && !ANNOTATION.test(line.code) ? /\b\w+\(/.exec(line.code)?.[0] : undefined;
}

export interface AddedRun {
  words: Set<string>;
  asserts: boolean;
}

/** The words of each new test, and of other added lines that come with an assertion. */
export function addedRunsOf(lines: CodeLine[]): AddedRun[] {
  const runs: CodeLine[][] = [[]];
  for (const line of lines) {
    if (line.mark === "@" || (line.test && line.mark !== "-")) runs.push([]);
    if (line.mark === "+") runs.at(-1)?.push(line);
  }
  return runs
    .filter((run) => run[0]?.test || hasAssertion(run))
    .map((run) => ({
      words: new Set(run.flatMap((line) => wordsOf(line.code))),
      asserts: hasAssertion(run),
    }));
}

function hasAssertion(lines: CodeLine[]): boolean {
  return lines.some(({ code }) => isAssertion(code));
}

/** A test that was renamed and edited, or joined with another, keeps most of its words. */
export function keptShare({ removed }: RemovedBlock, addedRuns: AddedRun[]): number {
  const name = removed[0]?.test;
  const body = removed.filter(({ code }) => !name || !code.includes(name));
  const words = [...new Set(body.flatMap((line) => wordsOf(line.code)))];
  // A test that only runs its steps can replace only a test that did no more.
  const needsAssertion = removed.some(({ code }) => mayCheck(code));
  const kept = addedRuns
    .slice(0, MAX_RUNS)
    .filter((run) => run.asserts || !needsAssertion)
    .map((run) => words.filter((word) => run.words.has(word)));
  return Math.max(0, ...kept.map(({ length }) => length)) / Math.max(MIN_WORDS, words.length);
}
