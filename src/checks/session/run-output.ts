import { stripVTControlCharacters } from "node:util";

/** Runners put their summary last, and compilers their first error first. */
const KEPT_AT_EACH_END = 8000;

const TESTS_FAILED =
  /^[\s=]{0,80}(Tests?|Test Files|Test Suites):? .{0,40}\b[1-9]\d* failed|^[\s=]{0,80}(\d+ \w+, )*[1-9]\d* (failed|failing|fail|errors? in \d)\b|^\s{0,8}(--- FAIL:|FAIL(ED)?(\s|$)|not ok \d)|^test result: FAILED|^[#ℹ] fail [1-9]|\b\d+ (examples?|tests?|assertions?), [1-9]\d* failures?|Tests run: \d+, Failures: (0, Errors: )?[1-9]|\d+ tests completed, \d+ failed|^Failed! +- Failed|^FAILURES!|\b[1-9]\d* tests? failed/;
const TESTS_PASSED =
  /\b[1-9]\d* (tests? )?(passed|passing|pass)\b|^ok\s+\S+\s+(\d|\(cached)|^(OK|PASS)\b|^test result: ok|^[#ℹ] fail 0|, 0 failures|Failures: 0, Errors: 0|^Passed! |all tests passed/i;
const BUILD_FAILED =
  /\berror (TS|CS)\d+|^error(\[E\d+\]|: could not compile)|:\d+(:\d+)?: (fatal )?error\b|\bBUILD FAIL(ED|URE)|^Build (FAILED|failed)|^Failed to compile|^error during build|^Found [1-9]\d* errors?\b(?!.*\b0 remaining)|\[build failed\]|^\S+\.go:\d+:\d+: |✖ \d+ problems? \([1-9]/;
const RUNNER_FAILED =
  /^npm (ERR!|error) |ELIFECYCLE|^make(\[\d+\])?: \*\*\*|^error Command failed|^exit( code| status)?[:= ]+[1-9]/i;
const NEVER_STARTED =
  /command not found|: not found$|Missing script|No module named (pytest|mypy|ruff)|is not recognized as/;

/** The lines at both ends of a command's output, without colours. */
export function outputLines(output: string): string[] {
  const ends =
    output.length > 2 * KEPT_AT_EACH_END
      ? `${output.slice(0, KEPT_AT_EACH_END)}\n${output.slice(-KEPT_AT_EACH_END)}`
      : output;
  return stripVTControlCharacters(ends)
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, 400));
}

/** What a run's own output says of it, whatever its exit code. */
export interface Report {
  testsFailed: boolean;
  testsPassed: boolean;
  buildFailed: boolean;
  /** The package manager or `make` says that its script failed. */
  runnerFailed: boolean;
  neverStarted: boolean;
}

export function reportOf(lines: string[]): Report {
  const shows = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  return {
    testsFailed: shows(TESTS_FAILED),
    testsPassed: shows(TESTS_PASSED),
    buildFailed: shows(BUILD_FAILED),
    runnerFailed: shows(RUNNER_FAILED),
    neverStarted: shows(NEVER_STARTED),
  };
}

/** The output without what differs between two runs that went the same way: times, addresses, positions, order. */
export function essenceOf(lines: string[]): string {
  return lines
    .filter(
      (line) =>
        !/^\s*(Duration|Time:|Start at|Wall time|Chunk ID|Original token|Compiling |Finished |at )|\bseed\b/i.test(
          line,
        ),
    )
    .join("\n")
    .replace(
      /\d[\d.]* ?(ms|µs|s|secs?|seconds)\b|\d[\d-]*T[\d:_.]+Z?|0x[\da-f]+|[:(]\d+([:,]\d+)?|\b(line|pid) \d+|\d{5,}|\/tmp\/\S+/gi,
      "#",
    )
    .split("\n")
    .sort()
    .join("\n");
}
