/** Recognizes a blocker that a model wrote in its words, and not in its findings. */
import { comparableText, isFiller } from "../../findings/filler.js";

const HEADING = /^[^\p{L}]{0,12}blocker[*_ ]{0,4}[:\]—–](.*)/isu;
/** In "maps the severity 'blocker' to 1", the word is a value in the code. */
const FIELD = /severity(?! ['"`])\W{1,8}blocker\b/i;
const INLINE_CODE = /`[^`\n]*`/g;
const DENIAL =
  /^(?:there (?:is|are|were) |(?:i )?(?:found|see) )?(?:nothing|no (?:[a-z]+ ){0,2}(?:finding|issue|problem|concern|blocker|bug|error)s?)\b/;
const NONE = /^(?:none(?! of)|not found$|0$|n a|resolved|fixed(?= (?:by|in|now)|$))\b/;
const IS_FIXED =
  /^(?:blocker )?(?:the )?(?:earlier|previous|prior) .*\b(?:is|was|been) (?:now )?(?:fixed|resolved|addressed)\b/;
const RESERVATION = /\b(?:but|not|except|however|only|still|partly|yet|other|besides|apart)\b/;

/** The text says only that there is nothing to report. "No check of the input" reports something. */
export function reportsNothing(text: string): boolean {
  const words = comparableText(text);
  if (NONE.test(words)) return !RESERVATION.test(words.replace(NONE, ""));
  return (
    isFiller(words) || /^(?: (?:were )?(?:found|identified))?$/.test(words.replace(DENIAL, ""))
  );
}

function isLabel(sentence: string): boolean {
  const words = comparableText(sentence);
  if (IS_FIXED.test(words) && !RESERVATION.test(words)) return false;
  const rest = HEADING.exec(sentence)?.[1];
  // A heading may have its text further down.
  if (rest !== undefined) return comparableText(rest) === "" || !reportsNothing(rest);
  const own = sentence.replace(INLINE_CODE, (code) => (/severity/i.test(code) ? "" : code));
  const field = FIELD.exec(own);
  if (!field) return false;
  const before = comparableText(own.slice(0, field.index));
  return !/^ (?:of|at|with)$/.test(before.replace(DENIAL, "")) || RESERVATION.test(words);
}

export function labelsBlocker(text: string): boolean {
  if (!/blocker/i.test(text)) return false;
  // A label's value may be on the next line.
  const joined = text.replace(/((?:severity|blocker)[*_ ]{0,4}:[*_ ]{0,4})\s{1,8}/gi, "$1");
  return joined.split(/[.!] |\n/).some(isLabel);
}
