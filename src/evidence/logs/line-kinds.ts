import { stripVTControlCharacters } from "node:util";
import { anyOf } from "../../core/any-of.js";

/** What CI systems and container tools put before each line: a job and step, a time stamp, a build stage. */
const STAMP =
  /^(?:[^\t]{1,80}\t[^\t]{1,120}\t)?\uFEFF?(?:\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?|\[\d\d:\d\d:\d\d(?:\.\d+)?\]|\d\d:\d\d:\d\d(?:\.\d+)?|#\d+ \d+\.\d+)(?: \d\d[OE]\+?)?(?: |$)/;

export function isStamped(raw: string): boolean {
  return STAMP.test(raw);
}

/** The line as a person sees it: no colours, no stamp, and of a progress bar only its last state. */
export function visibleLine(raw: string): string {
  const line = (raw.includes("\x1b") ? stripVTControlCharacters(raw) : raw).trimEnd();
  return line.slice(line.lastIndexOf("\r") + 1).replace(STAMP, "");
}

/** A test runner, a compiler or a runtime says that something failed. */
const FAILURE = anyOf(
  "",
  /^\s*(?:FAIL(?:ED|URE)?\b|--- FAIL|[●✕✗✖×✘] (?!Console)|not ok \d|Failed \S+ \[|\d+\) \S)/,
  /^(?:_{3,} .+ _{3,}$|E {2,}\S|Traceback \(most recent|(?:FAIL|ERROR): \w+ \(|ERROR \S+\.py\b)/,
  /^(?:error(?:\[\w+\])?:|---- .+ ----$|thread '.*panicked|panic: |fatal(?: error)?: |WARNING: DATA RACE)/,
  /^\S+(?:\(\d+,\d+\)|:\d+(?::\d+)?)(?::| -) (?:fatal )?(?:error|Error)\b|^\S+\.go:\d+:\d+: |^e: \S/,
  /^\s*(?:Caused by: |Exception in thread |Uncaught )|^(?:[\w$]+\.)*\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)/,
  /^(?:\[ERROR\] .*(?:<<<|\.(?:java|kt|scala):|\.\w+:\d+ |Failed to execute)|##\[error\]|make(?:\[\d+\])?: \*\*\*)/,
  /\bundefined reference to |\bSegmentation fault\b|^==\d+==ERROR| FAILED$|^\s+\d+:\d+\s+error\s/,
);

/** Progress, and tests that passed, whatever words their names hold. */
const ROUTINE = anyOf(
  "",
  /^\s*(?:[✓✔√○↓﹣] |PASS\b|ok\s|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT|NAME)|\? {2,}\S|# Subtest|Passed \S+ \[)/,
  /^test .* \.\.\. (?:ok|ignored)|\.\.\. ok$| (?:PASSED|SKIPPED|XFAIL)\b|^\S*\s?[.sxX]+\s+\[\s*\d+%\]$/,
  /^\s*(?:Compiling|Checking|Download(?:ing|ed)|Collecting|Installing|Fetching|Updating|Progress|go: downloading)\b/,
  /^(?:##\[(?:end)?group\]|\[\s*\d+%\] |\[\d+\/\d+\] |npm (?:warn|notice|http)|Requirement already|> Task )/,
  /^(?:gcc|g\+\+|cc|c\+\+|clang\S*) .*-[co] |^\W{0,2}(?:INFO|DEBUG|TRACE|info|debug|trace)\b|level"?[=:]"?(?:info|debug)/,
);

/** Any program's word for trouble. Tests that pass print such lines too. */
const TROUBLE =
  /\b(?:errors?|err!|fail(?:ed|ure|s)?|fatal|exception|panic|critical|timed out|denied|killed|abort(?:ed)?)\b/i;

const WARNING = /^(?:\S+:\d+(?::\d+)?: )?(?:warning|note)\b|^\W{0,2}WARN/;

const FRAME = /^\s*(?:at \S|❯ \S|File "|\d+: \S|--> \S|#\d+ )|^\s+\S+\.\w+:\d+/;

export const LIBRARY =
  /node_modules|site-packages|dist-packages|\bnode:|\/usr\/(?:lib|include|local\/go)|\/rustc\/|\.cargo\/registry|\/pkg\/mod\/|\/gems\/|\/lib\/python\d|\bat (?:java|jdk|sun|org\.(?:junit|apache\.maven|gradle))\b|\(<anonymous>\)|^\s*\d+: (?:core|std|alloc)::/;

/** `filler` is inside a failure but tells nothing: an empty line, a ruler, a frame of a library. */
export type LineKind = "failure" | "trouble" | "routine" | "warning" | "filler" | "other";

export function kindOf(line: string): LineKind {
  // What a line is shows at its ends, and patterns stay quick on lines of any length.
  const ends = line.length > 400 ? `${line.slice(0, 300)} ${line.slice(-100)}` : line;
  if (!/[\p{L}\p{N}^~]/u.test(ends) && !/[{}()[\]]/.test(ends)) return "filler";
  if (/^\[ERROR\]$/.test(ends) || (FRAME.test(ends) && LIBRARY.test(ends))) return "filler";
  if (ROUTINE.test(ends)) return "routine";
  if (FAILURE.test(ends)) return "failure";
  if (WARNING.test(ends)) return ends.includes("note") ? "other" : "warning";
  return TROUBLE.test(ends) ? "trouble" : "other";
}

export function isFrame(line: string): boolean {
  return FRAME.test(line.slice(0, 400));
}
