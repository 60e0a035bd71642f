import type { Source } from "../evidence.js";
import { sourceText } from "../source-text.js";
import { countTokens } from "../tokens.js";

const known = new WeakMap<Source, number>();

/** The tokens that a source adds to the evidence, with the line break after it. A source is counted only once. */
export function tokensOf(source: Source): number {
  const tokens = known.get(source) ?? countTokens(sourceText(source)) + 1;
  known.set(source, tokens);
  return tokens;
}

export function totalTokens(sources: Source[]): number {
  return sources.reduce((sum, source) => sum + tokensOf(source), 0);
}
