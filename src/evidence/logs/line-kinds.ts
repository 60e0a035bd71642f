import { anyOf } from "../../core/search.js";

/** A failure reported by a test runner or compiler. */
const FAILURE = anyOf(
  "",
  /^\s*(?:FAIL(?:ED|URE)?\b|--- FAIL|[●✕✗✖×✘] (?!Console)|not ok \d|Failed \S+(?: \[|.* \[[<\d][^[]*s\]$)|\d+\) \S)/,
  /^(?:_{3,} .+ _{3,}$|(?:FAIL|ERROR): \w+ \(|ERROR \S+\.py\b)/,
  /^(?:error(?:\[\w+\])?:|---- .+ ----$|panic: |fatal(?: error)?: |WARNING: DATA RACE)/,
  /^\S+(?:\(\d+,\d+\)|:\d+(?::\d+)?)(?::| -) (?:fatal )?(?:error|Error)\b/,
  /^\S+\.go:\d+:\d+: |^e: \S/,
  /^(?:\[ERROR\] .*(?:<<<|\.(?:java|kt|scala):|\.\w+:\d+ |Failed to execute))/,
  /^(?:##\[error\]|::error[ :]|make(?:\[\d+\])?: \*\*\*)/,
  /\*\*\*(?:Failed|Exception|Timeout|Not Run)| \[FAIL\]$|^\[ +FAILED +\]/,
  /^(?:\S+:\d+:\d+: )?[A-Z]{1,5}\d{3,4} (?:\[\*\] )?[A-Za-z`]/,
  /^\{.*"(?:result|event|outcome)": ?"(?:fail|error)/,
  /\bundefined reference to |\bSegmentation fault\b|^==\d+==ERROR/,
  / FAILED(?: +\[ *\d+%\])?$|^\s+\d+:\d+\s+error\s/,
);

/** A CI runner or a task runner says that a command failed, but not why. */
const EXIT = anyOf(
  "i",
  /^(?:##\[error\]|error:? |\W{0,3})(?:error: )?(?:the )?(?:process|command|job|bash|script|recipe)\b.{0,200}\b(?:exit(?:ed with)?(?: code| status)) '?[1-9]\d*\W{0,2}$/,
  /^exited with code |^\W{0,3}ELIFECYCLE\b|^make(?:\[\d+\])?: \*\*\* \[.*\] Error \d+$/,
  /^##\[error\]The (?:operation was canceled|job running on runner)/,
);

/** An exception. Passing tests print these too. */
const THROWN = anyOf(
  "",
  /^(?:E {2,}\S|Traceback \(most recent|thread '.*panicked)/,
  /^\s*(?:Caused by: |Exception in thread |Uncaught )/,
  /^\s*(?:[\w$]+\.)*\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)/,
);

/** Passed tests and normal log lines. Only a program writes these. */
export const ROUTINE = anyOf(
  "",
  /^\s*(?:[✓✔√○↓﹣] |PASS\b|ok\s+(?:\d|\S+\s+[\d(])|--- (?:PASS|SKIP))/,
  /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME)|\? {2,}\S|# Subtest|Passed \S+(?: \[|.* \[[<\d][^[]*s\]$))/,
  /^test .* \.\.\. (?:ok|ignored)|\.\.\. ok$/,
  / (?:PASSED|SKIPPED|XFAIL)\b|^\S*\s?[.sxX]+\s+\[\s*\d+%\]$/,
  /^\s*(?:Compiling|Checking|Downloaded) \S+ v\d/,
  /^\s*(?:Start +\d+: \S+$|\d+\/\d+ Test +#\d+: .* Passed +[\d.]+ sec$)|^\[command\]/,
  /^(?:##\[(?:end)?group\]|\[\s*\d+%\] |\[\d+\/\d+\] |npm (?:warn|notice|http)|> Task )/,
  /^\W{0,2}(?:INFO|DEBUG|TRACE)(?:[\]:]|\s|$)/,
  /^\[(?:info|debug|trace)\]|level"?[=:]"?(?:info|debug)/,
);

/** Progress messages, which a person might also write. */
const PROGRESS = anyOf(
  "",
  /^\s*(?:Compiling|Download(?:ing|ed)|Collecting|Installing|Fetching|Updating|Progress)\b/,
  /^\s*(?:go: downloading|Requirement already)\b/,
  /^(?:gcc|g\+\+|cc|c\+\+|clang\S*) .*-[co] |^(?:info|debug)[: ]/,
);

const TROUBLE = anyOf(
  "i",
  /\b(?:errors?|err!|fail(?:ed|ure|s)?|fatal|exception|panic|critical)\b/,
  /\b(?:timed out|denied|killed|abort(?:ed)?)\b/,
  /^[^\s:]+\.[a-z]+:\d+(?::\d+)?: (?!note)/,
);
const WARNING = /^(?:\S+:\d+(?::\d+)?: )?warning\b|^\W{0,2}WARN|^\s+\d+:\d+\s+warning\s/;
const FRAME = /^\s*(?:at \S|❯ \S|File "|\d+: \S|--> \S|#\d+ )|^\s+\S+\.\w+:\d+/;

export const LIBRARY = anyOf(
  "",
  /node_modules|site-packages|dist-packages|\bnode:|\/usr\/(?:lib|include|local\/go)|\/rustc\//,
  /\.cargo\/registry|\/pkg\/mod\/|\/gems\/|\/lib\/python\d/,
  /\bat (?:java|jdk|sun|org\.(?:junit|apache\.maven|gradle))\b/,
  /\(<anonymous>\)|^\s*\d+: (?:core|std|alloc)::/,
);

/** `filler` is a blank line, a separator or a library frame. `trouble` has an error word, or starts with a place in the code. */
export type LineKind =
  "failure" | "exit" | "thrown" | "trouble" | "routine" | "warning" | "filler" | "other";

export function kindOf(line: string): LineKind {
  // The ends are enough to classify a line, and keep the patterns fast.
  const ends = line.length > 400 ? `${line.slice(0, 300)} ${line.slice(-100)}` : line;
  const isBlank = !/[\p{L}\p{N}^~{}()[\]]/u.test(ends) || ends === "[ERROR]";
  if (isBlank || (FRAME.test(ends) && LIBRARY.test(ends))) return "filler";
  if (/^E {2}/.test(ends)) return "thrown";
  // sbt and Gradle report a failure on a line that starts like any other.
  if (ROUTINE.test(ends) || PROGRESS.test(ends))
    return /\bFAIL(?:ED)?\b/.test(ends) ? "trouble" : "routine";
  if (EXIT.test(ends)) return "exit";
  if (FAILURE.test(ends)) return "failure";
  if (THROWN.test(ends)) return "thrown";
  if (WARNING.test(ends)) return "warning";
  return TROUBLE.test(ends) ? "trouble" : "other";
}

export function isFrame(line: string): boolean {
  return FRAME.test(line.slice(0, 400));
}

/** The most characters of a line that are shown. */
export const LINE_LENGTH = 400;

/** A log of up to this many characters is sent whole. */
export const SHORT_LOG = 1500;

/** Task name prefixes of Compose, concurrently, Turborepo and pnpm, and syslog. */
export const LABELS = [
  /^[A-Za-z][\w.-]* +\|(?: |$)/,
  /^\[(?!INFO|ERROR|WARN|DEBUG|TRACE)[\w@/:. -]{1,40}\](?: |$)/,
  /^[\w@/.-]+[: ](?!error|warning|note)[a-z][\w:-]*:(?: |$)/,
  /^[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \S+ \S+:(?: |$)/,
];
