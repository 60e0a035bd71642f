import { estimateTokenCount } from "tokenx";

/**
 * Text that a tokenizer has no words for, and so spells out in small pieces. tokenx alone counts it up to four times
 * too low, so each match adds one token for every `span` characters.
 */
const DENSE: { pattern: RegExp; span: number }[] = [
  // Hashes, ids and base64: letters and digits that alternate, or a run too long for any name.
  { pattern: /(?<![a-z\d])(?=[a-z]*\d+[a-z]+\d|\d{0,3}[a-z][a-z\d]{47})[a-z\d]+/gi, span: 1.75 },
  // Punctuation that is no ruler.
  { pattern: /(?:([!-/:-@[-`{-~])(?!\1)){7}/g, span: 2.5 },
  // The alphabets from Armenian to Khmer.
  { pattern: /[\u0500-\u1dff]+/g, span: 3.5 },
  // Symbols, emoji and rare ideographs.
  { pattern: /[^ -~\s\u00a0-\u1fff\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7af\uff00-\uffef]+/g, span: 1 },
  { pattern: /[^\S\n]{16}|\n{16}/g, span: 16 },
];

/** An estimate, near the truth for code and prose and rather high for the rest, because spending is reserved by it. */
export function countTokens(text: string): number {
  let tokens = estimateTokenCount(text);
  for (const { pattern, span } of DENSE) {
    for (const run of text.match(pattern) ?? []) tokens += Math.ceil(run.length / span);
  }
  return tokens;
}
