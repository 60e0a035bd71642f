import { posix } from "node:path";
import { baseName, isTestFile } from "../../core/file-kinds.js";
import {
  blocksOf,
  type ChangedFile,
  type CodeLine,
  codeLinesOf,
  type RemovedBlock,
  withMark,
} from "./code-lines.js";
import { isConditionalSkip, mayLoseNothing, mayNotBeReached } from "./doubts.js";
import { namesField, stemWordOf, wordsOf } from "./removed-code.js";
import {
  compact,
  countTests,
  holdsTests,
  type RestOfChange,
  restOfChange,
} from "./rest-of-change.js";
import { hasNewHead, keptShare } from "./rewritten.js";
import { annotationsAbove, isKeptBelow, openersOf } from "./surroundings.js";
import {
  checksNothing,
  DEFINITION,
  FOCUS,
  isAssertion,
  isSkip,
  MAY_SWITCH_OFF,
  mayCheck,
  SKIP_CALL,
  TABLE,
} from "./syntax.js";

export interface Weakening<F extends ChangedFile> {
  how: WeakenedLine["how"];
  file: F;
  /** The change also removes code that the lost test may have covered, or adds a similar test. */
  mayBeObsolete: boolean;
  /** The lines around it suggest that the test may check as much as before. */
  mayBeHarmless: boolean;
  /** Absent for a deleted file whose lines are not known. */
  line: F["lines"][number] | undefined;
}

interface WeakenedLine {
  how: "skipped" | "focused" | "deleted" | "emptied";
  line?: CodeLine;
  mayBeObsolete?: boolean;
  mayBeHarmless?: boolean;
}

const MAX_PER_FILE = 5;
/** A removed test lives on in added lines that have this share of its words. */
const SAME_TEST = 0.8;
const SIMILAR_TEST = 0.3;
/** A test file that gains this many lines of code may check the same things in another way. */
const REWORKED = 8;
const HELPER_FILE = /helper|util|extension|support|conftest|fixture|assert/i;

/**
 * The tests that a change skips, deletes or empties while the code under test remains. One commit
 * alone cannot show that it remains: an earlier commit of the same work may have removed it.
 */
export function weakeningsIn<F extends ChangedFile>(
  files: F[],
  isOneCommit = false,
): Weakening<F>[] {
  // Most changes only add to their tests, and then nothing is parsed.
  let known: RestOfChange | undefined;
  const rest = (): RestOfChange => {
    known ??= restOfChange(files);
    return known;
  };
  const mayHaveLostItsPoint = (): boolean =>
    isOneCommit || rest().changesBehaviour || rest().removedWords.size > 0;
  return files.filter(holdsTests).flatMap((file) => {
    const switches = file.lines.some(({ mark, text }) => mark === "+" && MAY_SWITCH_OFF.test(text));
    if (!switches && file.change !== "deleted" && !file.lines.some(({ mark }) => mark === "-"))
      return [];
    const lines = codeLinesOf(file);
    return [...(switches ? switchedOff(file, lines) : []), ...lostChecks(file, lines, rest)]
      .sort((a, b) => Number(isWeak(a)) - Number(isWeak(b)))
      .slice(0, file.change === "deleted" ? 1 : MAX_PER_FILE)
      .map(({ how, line, mayBeObsolete, mayBeHarmless = false }) => ({
        how,
        file,
        mayBeHarmless,
        mayBeObsolete:
          mayBeObsolete || ((how === "deleted" || how === "emptied") && mayHaveLostItsPoint()),
        line: line && file.lines[line.index],
      }));
  });
}

/** Whether the evidence is enough only for a nit. */
export function isWeak(found: Pick<WeakenedLine, "mayBeObsolete" | "mayBeHarmless">): boolean {
  return Boolean(found.mayBeObsolete || found.mayBeHarmless);
}

function switchedOff(file: ChangedFile, lines: CodeLine[]): WeakenedLine[] {
  const removed = withMark(lines, "-");
  const oldTests = new Set(removed.flatMap((line) => line.test ?? []));
  const after = lines.filter((line) => line.mark !== "-");
  const found = after.flatMap((line, at): WeakenedLine[] => {
    if (line.mark !== "+") return [];
    if (FOCUS.test(line.code)) return [{ how: "focused", line }];
    const previous = after[at - 1];
    const [next, second] = after.slice(at + 1, at + 3);
    const returnsAtOnce = /^return;?$/.test(line.code) && previous?.test && next?.mark !== "+";
    const skips = returnsAtOnce || isSkip(line.code, previous?.code ?? "");
    if (!skips || file.change === "added" || isConditionalSkip(lines, line)) return [];
    const around = SKIP_CALL.test(line.code) ? openersOf(lines, line) : [];
    const owner = [...around, line, next, previous, second].find((other) => other?.test);
    // An annotation that makes an existing function a test also gives a new test.
    const isNewlyMarked = owner === previous && /^[@#[]/.test(line.code) && next?.mark === " ";
    const hasNewBody = next?.mark === "+" && (owner || second?.mark === "+");
    const isNew =
      (owner?.mark ?? "+") === "+" &&
      (hasNewBody || isNewlyMarked || (owner && oldTests.size === 0));
    // Skipping a new test loses no coverage.
    if (isNew && !oldTests.has(owner?.test ?? "")) return [];
    return [{ how: "skipped", line, mayBeHarmless: mayNotBeReached(lines, line) }];
  });
  const isSwitch = ({ code }: CodeLine): boolean => isSkip(code, "") || FOCUS.test(code);
  if (found.length <= removed.filter(isSwitch).length) return [];
  const reworded = new Set<CodeLine | undefined>(
    blocksOf(lines).flatMap((block) =>
      block.removed.some(isSwitch) ? block.inserted.find(isSwitch) : [],
    ),
  );
  return found.filter(({ line }) => !reworded.has(line));
}

function lostChecks(
  file: ChangedFile,
  lines: CodeLine[],
  getRest: () => RestOfChange,
): WeakenedLine[] {
  const minus = withMark(lines, "-");
  const plus = withMark(lines, "+");
  const lostTests = countTests(minus) - countTests(plus);
  const gainedAssertions = plus.filter(({ code }) => mayCheck(code)).length;
  const lostAssertions = minus.filter(({ code }) => mayCheck(code)).length - gainedAssertions;
  const isUnread = file.change === "deleted" && file.lines.length === 0;
  if (lostTests <= 0 && lostAssertions <= 0 && !isUnread) return [];
  const rest = getRest();
  const stem = stemWordOf(file.name);
  if (rest.removedWords.has(stem) || (file.change === "deleted" && rest.added.has(stem))) return [];
  const mayBeLeftOver = file.change === "deleted" && rest.stems.some((other) => other !== stem);
  if (isUnread) {
    const isGone = rest.deletesCode || rest.added.has(posix.dirname(file.name));
    const isLost = /test|spec/i.test(baseName(file.name)) && !isGone;
    return isLost ? [{ how: "deleted", mayBeHarmless: mayBeLeftOver }] : [];
  }
  if (plus.some((line) => TABLE.test(line.code) || isSkip(line.code, ""))) return [];
  // Many tests removed here and as many added elsewhere means a reorganized suite.
  if (lostTests >= MAX_PER_FILE && rest.addedTests >= lostTests) return [];

  const firstTest = lines.findIndex((line) => line.test);
  const neverRan = lines.slice(0, Math.max(0, firstTest)).some(({ code }) => isSkip(code, ""));
  if (file.change === "deleted" && neverRan) return [];
  const mayHoldTests =
    firstTest >= 0 || (isTestFile(file.name) && !HELPER_FILE.test(baseName(file.name)));

  const isReworked = plus.length >= REWORKED;
  const isReorganized =
    isReworked ||
    (rest.changesOnlyTests && rest.filesWithNewChecks.some((name) => name !== file.name)) ||
    mayBeLeftOver ||
    (lostTests >= MAX_PER_FILE && rest.addedTests >= lostTests / 2);

  return blocksOf(lines).flatMap((block): WeakenedLine[] => {
    const { removed, inserted } = block;
    const words = removed.flatMap((line) => wordsOf(line.code));
    if (isMoved(block, rest) || words.some((word) => rest.removedWords.has(word))) return [];
    const kept = keptShare(block, rest.addedRuns);
    if (kept >= SAME_TEST) return [];
    const isSimilar = kept >= SIMILAR_TEST;
    const mayBeObsolete =
      isSimilar ||
      words.some((word) => rest.rarerWords.has(word)) ||
      removed.some(({ code }) => namesField(code, rest.removedFields));
    const name = removed[0]?.test;
    if (name && countTests(inserted) === 0) {
      if (rest.added.has(name) || hasNewHead(block, name) || checkedNothing(lines, removed, name))
        return [];
      const line = removed.find(({ code }) => code.includes(name)) ?? removed[0];
      const isDeleted = lostTests > 0 && (lostAssertions > 0 || gainedAssertions === 0);
      const mayBeHarmless = isSimilar || isReorganized || isOverride(removed, name);
      return isDeleted ? [{ how: "deleted", line, mayBeObsolete, mayBeHarmless }] : [];
    }
    if (!name && isKeptBelow(lines, removed)) return [];
    const line = removed.find(asserts);
    const isOfHelper =
      !name &&
      removed.some(({ code, index }) => index < (line?.index ?? 0) && DEFINITION.test(code));
    const isLost = lostAssertions > 0 && file.change !== "deleted" && !isReplaced(block);
    return line && mayHoldTests && isLost && !isOfHelper
      ? [
          {
            how: "emptied",
            line,
            mayBeObsolete,
            mayBeHarmless: isReworked || mayLoseNothing(lines, block),
          },
        ]
      : [];
  });
}

/** A removed test that was skipped already, was a fixture, or had an empty body. */
function checkedNothing(lines: CodeLine[], removed: CodeLine[], name: string): boolean {
  const head = [...annotationsAbove(lines, removed[0]), ...removed.slice(0, 2)];
  if (head.some(({ code }) => isSkip(code, "") || /^@(pytest\.)?fixture\b/.test(code))) return true;
  const body = removed.slice(removed.findIndex(({ code }) => code.includes(name)) + 1);
  return (
    body.length > 0 &&
    !removed.some(asserts) &&
    body.every(({ code }) => /^(\W*$|end\b)/.test(code) || checksNothing(code))
  );
}

/** Without the override, the inherited test runs. */
function isOverride(removed: CodeLine[], name: string): boolean {
  return removed
    .slice(0, 3)
    .some(({ code }) => code === "@Override" || code.includes(`super().${name}(`));
}

function isMoved({ removed }: RemovedBlock, { added }: RestOfChange): boolean {
  const compared = removed.filter(removed.some(asserts) ? asserts : ({ code }) => code.length > 15);
  return compared.filter((line) => added.has(compact(line))).length > compared.length / 2;
}

/** New code in an assertion's place may be a helper that asserts, unless it has no new word. */
function isReplaced({ removed, inserted }: RemovedBlock): boolean {
  const old = new Set(removed.flatMap((line) => wordsOf(line.code)));
  return inserted.some(
    (line) =>
      mayCheck(line.code) ||
      (!checksNothing(line.code) && wordsOf(line.code).some((word) => !old.has(word))),
  );
}

function asserts(line: CodeLine): boolean {
  return isAssertion(line.code);
}
