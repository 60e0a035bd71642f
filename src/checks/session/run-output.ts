import { stripVTControlCharacters } from "node:util";
import { hashOf } from "../../core/clean.js";
import { baseName, isCode, isTestFile } from "../../core/file-kinds.js";
import { copyString } from "../../core/remember.js";
import { anyOf } from "../../core/search.js";

/** Runners put their summary last, and compilers their first error first. */
const KEPT_AT_EACH_END = 8000;
const MAX_LINE = 400;

/** Every line that one of the next seven patterns matches has one of these words. */
const RESULT_WORDS =
  /fail|pass|err|ok|buil|\.go:|finished|problem|elifecycle|\*\*\*|not f|not rec|unsupported|missing|no module/gi;

const TESTS_FAILED = anyOf(
  "",
  /^\s*(Tests?|Test Files|Test Suites):? .{0,40}\b[1-9]\d* failed/, // Jest, Vitest
  /^[\s=]*(\d+ \w+, )*[1-9]\d* (failed|failing|fail|errors? in \d)\b/, // pytest, Mocha, Bun
  /^\s{0,8}(--- FAIL:|FAIL(ED)?(\s|$)|not ok \d)|^[#ℹ] fail [1-9]/, // Go, unittest, TAP, Node
  /^test result: FAILED|\b[1-9]\d* tests? failed/, // Cargo, CTest
  /\b\d+ (examples?|tests?|assertions?), [1-9]\d* failures?/, // RSpec, Minitest, ExUnit
  /Tests run: \d+, Failures: (0, Errors: )?[1-9]|\d+ tests completed, \d+ failed/, // Maven, Gradle
  /^Failed! +- Failed|^FAILURES!/, // .NET, PHPUnit
);
const TESTS_PASSED = anyOf(
  "i",
  /\b[1-9]\d* (tests? )?(passed|passing|pass)\b|all tests passed/,
  /^ok\s+\S+\s+(\d|\(cached)|^test result: ok|^[#ℹ] fail 0|^Passed! /,
  /, 0 failures|Failures: 0, Errors: 0/,
);
/** In capitals only: any program may print "ok". */
const BARE_PASS = /^(OK|PASS)( \(.*)?$/;
const BUILD_FAILED = anyOf(
  "",
  /\berror (TS|CS)\d+|^error(\[E\d+\]|: could not compile)|:\d+(:\d+)?: (fatal )?error\b/,
  /^\S+\.go:\d+:\d+: /,
  /\bBUILD FAIL(ED|URE)|^Build (FAILED|failed)|^Failed to compile|^error during build/,
  /\[build failed\]/,
  /^Found [1-9]\d* errors?\b(?!.*\b0 remaining)|✖ \d+ problems? \([1-9]/,
);
const BUILD_PASSED =
  /\bbuild (succe|complete)|\bbuilt in \d|^\s*Finished .* target|\bFound 0 errors/i;
const RUNNER_FAILED =
  /^npm (ERR!|error) |ELIFECYCLE|^error Command failed|^error: script .* exited|^make(\[\d+\])?: \*\*\*/;
const NEVER_STARTED = anyOf(
  "",
  /command not found|: not found$|is not recognized as/,
  /Unsupported environment|Missing script|No module named (pytest|mypy|ruff)/,
  /could not find `Cargo.toml`/,
);

/** Progress lines, which say nothing about a failure. */
const PROGRESS = anyOf(
  "",
  /^\s*(Duration|Time:|Start at|Wall time|Chunk ID|Original token|Compiling |Finished |at )/,
  /\b[Ss]eed\b/,
  /^\s*(PASS|ok|✓|✔)\s|^[.FEsx*]+\s*(\[ *\d+%\])?$/,
);
const VARYING = anyOf(
  "gi",
  /\d[\d.]{0,20} ?(ms|µs|s|secs?|seconds)\b|\d{4}-\d\d-\d\d[T ][\d:_.]+Z?|\d+ (passed|total)/,
  /0x[\da-f]+|[:(]\d+([:,]\d+)?|\b(line|pid) \d+|\d{5,}|\/tmp\/\S+/,
);

/** Both ends of a command's output, without colours. */
export function outputEnds(output: string): string {
  const ends =
    output.length > 2 * KEPT_AT_EACH_END
      ? `${output.slice(0, KEPT_AT_EACH_END)}\n${output.slice(-KEPT_AT_EACH_END)}`
      : output;
  return ends.includes("\x1b") || ends.includes("\x9b") ? stripVTControlCharacters(ends) : ends;
}

function linesOf(ends: string): string[] {
  return ends.split(/[\r\n]+/).map((line) => line.slice(0, MAX_LINE));
}

/** The lines that have one of `words`, a global pattern. Most lines have none, and cost little. */
function linesWith(words: RegExp, ends: string): string[] {
  const text = ends.replaceAll("\r", "\n");
  const lines: string[] = [];
  words.lastIndex = 0;
  while (words.test(text)) {
    const start = text.lastIndexOf("\n", words.lastIndex - 1) + 1;
    const end = text.indexOf("\n", words.lastIndex);
    words.lastIndex = end < 0 ? text.length : end;
    lines.push(text.slice(start, Math.min(words.lastIndex, start + MAX_LINE)));
  }
  return lines;
}

/** What a run's output says, whatever its exit code. */
export interface OutputSummary {
  testsFailed: boolean;
  testsPassed: boolean;
  buildFailed: boolean;
  buildPassed: boolean;
  /** The package manager or `make` says that its script failed. */
  runnerFailed: boolean;
  neverStarted: boolean;
}

export function summarizeOutput(ends: string, words = RESULT_WORDS): OutputSummary {
  const lines = linesWith(words, ends);
  const shows = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  return {
    testsFailed: shows(TESTS_FAILED),
    testsPassed: shows(TESTS_PASSED) || shows(BARE_PASS),
    buildFailed: shows(BUILD_FAILED),
    buildPassed: shows(BUILD_PASSED),
    runnerFailed: shows(RUNNER_FAILED),
    neverStarted: shows(NEVER_STARTED),
  };
}

export function testFilesIn(words: string): string[] {
  const paths = words
    .split(/[\s:()'",]+/)
    .filter((word) => word.includes(".") && isCode(word) && isTestFile(word));
  return [...new Set(paths.map(baseName))].slice(0, 20).map(copyString);
}

export function failedFilesIn(ends: string): string[] {
  const failure = /FAIL|\b[1-9]\d* failed|not ok|[✖✗×]|^\s*(test )?at /;
  return testFilesIn(
    linesOf(ends)
      .filter((line) => failure.test(line))
      .join(" "),
  );
}

/** The output without what differs between equal runs: times, addresses, positions, order. */
export function normalizeOutput(output: string): string {
  return linesOf(outputEnds(output))
    .filter((line) => !PROGRESS.test(line))
    .map((line) => line.replace(VARYING, "#"))
    .sort()
    .join("\n");
}

/** A short key for comparing values. Hashing is slow, so small values are their own key. */
export function keyFor(...values: unknown[]): string {
  const json = JSON.stringify(values);
  return json.length <= 500 ? json : hashOf(json);
}
