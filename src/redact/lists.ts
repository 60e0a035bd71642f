import { matches, type Substring, substringAt } from "./span.js";

/** A word for a key, or one for a wallet's seed phrase. */
const CUE =
  /((?:key(?<!pub\w{0,4}key)(?:pair|_?bytes|_?data)?|secret|psk|aes\.new)\d*\b(?! \w+ =))|mnemonic|wallet|(?:recovery|from) ?(?:phrase|words)|seed(?:[ _]?(?:phrase|words)|["']? ?[:=])/i;
const BYTES =
  /-?\b(?:0x[\da-f]{1,2}|[12]?\d?\d)\b(?:, ?(?:\(byte\) ?)?(?:0x[\da-f]{1,2}|-?[12]?\d?\d)\b)*|(?<=["'])(?=[^\s"']{0,8}\\x)(?:[^"'\\]|\\.)+/gi;
const WORDS =
  /(?:\b(?:\d\d?[.)] ?)?(?!(?:the|and|for|with|are|your|this|that|not|from)\b)[a-z]{3,8}\b(?:["']?,? {1,9}["']?(?=\w))?)+/g;

/** The rows of bytes or words that start soon after a word for them, which may be in `above`. */
export function rowsIn(line: string, above = ""): Substring[] {
  const cue = CUE.exec(above + line);
  if (!cue) return [];
  const from = Math.max(0, cue.index + cue[0].length - above.length);
  return matches(cue[1] ? BYTES : WORDS, line.slice(from))
    .filter(({ index }) => index < 60)
    .map(({ 0: row, index }) => substringAt(from + index, row));
}

/** Few numbers or only small ones are a table or a sample, and few words are a sentence. */
export function isSecretRow(line: string, { start, end, value }: Substring, isInList: boolean) {
  const isAlone = /^[\W\d]*(?:b\W+|byte\W+)?$/.test(line.slice(0, start) + line.slice(end));
  if (isAlone && (isInList || /^1\. [a-z]+$/.test(value))) return true;
  if (!/^[\W\d]*[a-z]{3}/.test(value))
    return new Set(value.match(/\w+/g)).size >= 7 && /x[89a-f]\w|\b\d{3}\b|-\d\d/i.test(value);
  return new Set(value.match(/[a-z]+/g)).size >= (isAlone ? 6 : 11);
}
