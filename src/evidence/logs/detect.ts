import { isFrame, isStamped, kindOf, visibleLine } from "./line-kinds.js";

/** How the output of a test runner or a build starts. */
const BANNER =
  /^(?:=+ (?:test session starts|FAILURES|ERRORS) =+|\s*RUN\s+v\d|> \S+@\d\S* \S+|\[INFO\] Scanning|running \d+ tests?$|TAP version|\s*(?:PASS|FAIL) +\S+\.\w+|=== RUN |--- FAIL|\s+Compiling \S+ v\d|Traceback \(most|[.sxFE]+\s+\[\s*\d+%\]$)/;
const BANNER_LINES = 5;

/** A compiler's picture of the code that it complains about. */
const EXCERPT = /^\s*(?:>? ?\d+\s*)?\|/;
const MARKUP = /^(?:```|#{1,4} [A-Z])/;

/**
 * Whether piped text is a program's log. In doubt it is not: a log that is sent whole costs tokens, but a plan
 * that is reduced loses its meaning.
 */
export function looksLikeLog(sample: string): boolean {
  const raws = sample.split("\n").filter((raw) => raw.trim() !== "");
  const lines = raws.map((raw) => visibleLine(raw.slice(0, 1000)));
  if (lines.slice(0, BANNER_LINES).some((line) => BANNER.test(line)) && !lines.some((line) => line.startsWith("```"))) {
    return true;
  }
  const logged = lines.filter((line, index) => {
    const kind = kindOf(line);
    const listed = kind === "failure" && /^\s*\d+\) /.test(line);
    const marked = !listed && (kind === "failure" || kind === "routine" || kind === "warning");
    return marked || isFrame(line) || isStamped(raws[index] ?? "") || (EXCERPT.test(line) && !line.endsWith("|"));
  });
  return logged.length > lines.length * (lines.some((line) => MARKUP.test(line)) ? 0.8 : 0.4);
}
