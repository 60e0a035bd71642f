import { anyOf } from "../core/search.js";
import { isInText } from "./literal.js";
import { looksRandom } from "./randomness.js";
import { isScrambled } from "./shapes.js";
import { matches, precompile, type Substring, substringAt, textBefore } from "./span.js";
import type { Syntax } from "./syntax.js";
import { isComposed } from "./values.js";

/** A digit or a symbol beside a letter, an odd change of case, or words joined by hyphens. */
const MAY_HOLD_VALUE = anyOf(
  "",
  /[^\s\d.,:([=]\d|\d[a-zA-Z!]|[a-zA-Z][!#$%^&*@~?][a-zA-Z]|\d(?<=[A-Z][a-z]{2,9}[^\w\s][a-z]{0,9}[.:=].)|[a-z]-[a-z]{3,12}-[a-z]{3,12}-/,
  /[a-z][A-Z]{2,4}[a-z]{1,2}[A-Z]|[A-Z][a-z][A-Z][a-z]?[A-Z]|[a-z][A-Z]{4}/,
);
/** Letters of alphabets, so that a word also ends in a script that has no spaces. */
const WORD = /(?:[!#-&(-[\]-_a-~\u00c0-\u052f]|\\(?![nrt"'\\])){7,}/g;
const PIECE = /(?:[^=:,;|/<>()[\]{}&\\]|&(?![\w-]+=)){7,}/g;
/** What a word has before its value: brackets, a diff's mark, a flag, a name or a user. */
const LEAD =
  /^[([{<*+]*(?:-[a-zA-Z](?=[A-Z\d]|\w*\d)|-*(?:[A-Za-z][a-z_.-]{2,}|[A-Z_]{3,})[:=]|-+)?/;
const TRAIL = /(?:[.,;:)\]}>]|\*\*){1,6}$/;

/** Each word, or its parts if it is an address or a list. In code, only strings and comments. */
export function valuesIn(line: string, syntax: Syntax): Substring[] {
  if (syntax === "code" && !/["'`#*]|\/\/|--/.test(line)) return [];
  if (!precompile(MAY_HOLD_VALUE).test(line)) return [];
  return matches(WORD, line).flatMap(({ 0: word, index }) => {
    if (
      !MAY_HOLD_VALUE.test(word) ||
      (syntax === "code" && !isInText(line, index + word.length - 1))
    )
      return [];
    const isQuoted = /^(["'])\1$/.test(line.charAt(index - 1) + line.charAt(index + word.length));
    const lead = LEAD.exec(word)?.[0] ?? "";
    const rest = word.slice(lead.length);
    const whole = isQuoted ? rest : rest.replace(TRAIL, "");
    if (/^(?:sha\d+|h1|md5)[:-]/i.test(word)) return [];
    const isBase64 = /^[A-Za-z\d+/]{20,}={0,2}$/.test(whole) && looksRandom(whole);
    if (isQuoted && !/^\w+:[^:]+$/.test(word) && isComposed(word)) return substringAt(index, word);
    if (isBase64 || isComposed(whole) || isScrambled(whole))
      return substringAt(index + lead.length, whole);
    const isPath = /(?<!<)\/.*(?<!<)\/|\b[ua]rn:/.test(word.slice(0, 400));
    return matches(PIECE, rest)
      .filter(({ index: at }) => !isPath || /[=>,;|]/.test(rest.charAt(at - 1)))
      .map(({ 0: piece, index: at }) =>
        substringAt(index + lead.length + at, piece.replace(TRAIL, "")),
      );
  });
}

/** A password may have brackets or a slash in it, so the rest of a short string goes with it. */
export function wholeString(
  line: string,
  start: number,
  end: number,
): { start: number; end: number } {
  const head = /["']([^\s"'=:;,]*)$/.exec(textBefore(line, start, 20))?.[1];
  const tail = /^[^\s"'\\]*(?=["'])/.exec(line.slice(end, end + 20))?.[0];
  if (head === undefined || tail === undefined || /^-|[<>{]/.test(head + tail))
    return { start, end };
  return { start: start - head.length, end: end + tail.length };
}
