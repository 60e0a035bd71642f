/** Signs that a test with a new skip, or with fewer assertions, may check as much as before. */
import type { CodeLine, RemovedBlock } from "./code-lines.js";
import { wordsOf } from "./removed-code.js";
import { linesAround, openersOf } from "./surroundings.js";
import { BRANCH, checksNothing, DEFINITION, isAssertion, mayCheck, SKIP_CALL } from "./syntax.js";

const OTHER_BRANCH = /^(\} ?)?el(se|s?if)\b/;
/** It fails whenever it is reached, so the `if` around it is part of the assertion. */
const FAILURE = /^t\.(Error|Fatal|Fail)|^(Assert|assert)\.[Ff]ail\(|^assert!?[ (][Ff]alse\b/;
/** It changes nothing that an assertion after it could see. */
const IDLE = /^defer |^(var|let) [^=(]*$/;
const SUCCEEDS =
  /No_?Err|NilError|(ToNot|NotTo)\(HaveOccurred|Succeed\(|Exit(Cleanly|\(0)|, err\)$/i;
const EXPECTS_ERROR = /throw|raise|reject|panic/i;
const STRING = /(["'`]).*?\1/g;
const HOOK = /set_?up|before|init/i;

/** Whether a call that skips is reached only through a branch. */
export function isConditionalSkip(lines: CodeLine[], line: CodeLine): boolean {
  return SKIP_CALL.test(line.code) && openersOf(lines, line).some(({ code }) => BRANCH.test(code));
}

/** Whether a call that skips follows an early return, or is in a helper with unknown callers. */
export function mayNotBeReached(lines: CodeLine[], line: CodeLine): boolean {
  if (!SKIP_CALL.test(line.code)) return false;
  const { above } = linesAround(lines, line);
  const owner = openersOf(lines, line).find(({ test, code }) => test || DEFINITION.test(code));
  const isInHelper = owner !== undefined && !owner.test && !HOOK.test(owner.code);
  const leaves = ({ code, mark, index }: CodeLine): boolean =>
    mark !== "-" && index > (owner?.index ?? -1) && /^(if\b.*)?\b(return|continue)\b/.test(code);
  return isInHelper || above.some(leaves);
}

/** Whether every assertion of a block may be checked elsewhere, or may never have run. */
export function mayLoseNothing(lines: CodeLine[], block: RemovedBlock): boolean {
  const assertions = block.removed.filter(({ code }) => isAssertion(code));
  const branches = assertions.map((line) => removedBranchOf(lines, line));
  // One of the two ran, if an `if` and its `else` both go with their assertions.
  const losesBoth =
    branches.some((branch) => branch && /^if\b/.test(branch.code)) &&
    branches.some((branch) => branch && OTHER_BRANCH.test(branch.code));
  return assertions.every(
    (line, at) =>
      (branches[at] !== undefined && !losesBoth) ||
      guardsRemovedStep(block, line) ||
      nowMustSucceed(block, line) ||
      isRepeated(lines, line) ||
      isRestated(lines, line) ||
      isTakenOver(lines, line),
  );
}

function removedBranchOf(lines: CodeLine[], assertion: CodeLine): CodeLine | undefined {
  return openersOf(lines, assertion)
    .slice(FAILURE.test(assertion.code) ? 1 : 0)
    .find(({ mark, code }) => mark === "-" && BRANCH.test(code));
}

/** The assertion only says that a step gave no error, and the step goes or now returns none. */
function guardsRemovedStep({ removed, inserted }: RemovedBlock, assertion: CodeLine): boolean {
  if (!SUCCEEDS.test(assertion.code)) return false;
  const subjects = variablesIn(assertion.code);
  const targetsOf = ({ code }: CodeLine): string[] =>
    /^([^=(]*)=.*\(/.exec(code)?.[1]?.match(/\w+/g) ?? [];
  const setsSubject = (line: CodeLine): boolean =>
    targetsOf(line).some((name) => subjects.includes(name));
  const ignoresResult = (line: CodeLine): boolean =>
    targetsOf(line).length === 0 || targetsOf(line).includes("_") || setsSubject(line);
  return (
    linesAround(removed, assertion).above.some(setsSubject) &&
    !inserted.slice(0, 10).some(ignoresResult)
  );
}

/** A call that had to fail now stands alone, so the test checks that it does not fail. */
function nowMustSucceed({ inserted }: RemovedBlock, assertion: CodeLine): boolean {
  const isSameCall = ({ code }: CodeLine): boolean =>
    code.includes("(") && assertion.code.includes(code.replace(/;$/, ""));
  return EXPECTS_ERROR.test(assertion.code) && inserted.some(isSameCall);
}

/** The same assertion stays, and no step of the test comes between the two. */
function isRepeated(lines: CodeLine[], assertion: CodeLine): boolean {
  const isWhole = assertion.code.split("(").length === assertion.code.split(")").length;
  const isTwin = ({ mark, code }: CodeLine): boolean => mark === " " && code === assertion.code;
  const isStep = ({ code }: CodeLine): boolean => !isAssertion(code) && !IDLE.test(code);
  return (
    isWhole &&
    Object.values(linesAround(lines, assertion)).some((side) => {
      const first = side.find((line) => isTwin(line) || isStep(line));
      return first !== undefined && isTwin(first);
    })
  );
}

/** The test gains an assertion that names the same string. */
function isRestated(lines: CodeLine[], assertion: CodeLine): boolean {
  const strings = (assertion.code.match(STRING) ?? []).filter((string) => string.length > 2);
  return Object.values(linesAround(lines, assertion))
    .flat()
    .some(
      ({ mark, code }) =>
        mark === "+" && isAssertion(code) && strings.some((string) => code.includes(string)),
    );
}

/** The test gains a call that may assert, and the call names what the assertion was about. */
function isTakenOver(lines: CodeLine[], assertion: CodeLine): boolean {
  const { above, below } = linesAround(lines, assertion);
  const near = [...above, assertion, ...below];
  const oldCalls = new Set(near.flatMap(({ mark, code }) => (mark === "-" ? callsIn(code) : [])));
  const subjects = new Set(variablesIn(assertion.code));
  const words = wordsOf(assertion.code).filter((word) => word.length > 4);
  return near.some(({ mark, code, test }) => {
    if (mark !== "+" || test || checksNothing(code) || DEFINITION.test(code)) return false;
    const calls = callsIn(code).filter((name) => !oldCalls.has(name));
    return (
      calls.length > 0 &&
      ((mayCheck(code) && !isAssertion(code)) ||
        variablesIn(code).some((name) => subjects.has(name)) ||
        wordsOf(calls.join(" ")).some((call) => words.some((word) => call.includes(word))))
    );
  });
}

function callsIn(code: string): string[] {
  return code.match(/\b\w+(?=!?\()/g) ?? [];
}

function variablesIn(code: string): string[] {
  const names = code.replace(STRING, "").match(/\b[a-z_]\w+\b(?!!?\()/g) ?? [];
  return names.filter(
    (name) => !/^(assert\w*|require|await|self|this|to|not|nil|null|true|false)$/.test(name),
  );
}
