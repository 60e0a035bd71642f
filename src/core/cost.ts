import type { Model, Price } from "./model.js";
import type { Usage } from "./result.js";

export interface TieredPrice extends Price {
  /** Above this many input tokens, the whole request costs these multiples of the input and output prices. */
  long?: { above: number; input: number; output: number };
}

/** What the vendors that charge for a cache write ask, as a multiple of the input price. */
const WRITE_PREMIUM = 1.25;

/** Dollars, or null where the price is unknown. A cache read with no price of its own costs as much as other input. */
export function costOf(model: Model, usage: Usage): number | null {
  const price: TieredPrice | null = model.price;
  if (!price) return null;
  const tier = price.long && usage.input > price.long.above ? price.long : { input: 1, output: 1 };
  const input =
    Math.max(0, usage.input - usage.cacheRead - usage.cacheWrite) * price.input +
    usage.cacheRead * (price.cacheRead ?? price.input) +
    usage.cacheWrite * (price.cacheWrite ?? price.input * WRITE_PREMIUM);
  return (input * tier.input + usage.output * price.output * tier.output) / 1e6;
}

/** The most that a request can cost. `cached`: it may write all of its input to the cache. */
export function worstCost(model: Model, inputTokens: number, outputTokens: number, cached: boolean): number | null {
  const usage = { input: inputTokens, cacheRead: 0, cacheWrite: 0, output: outputTokens, reasoning: 0 };
  const plain = costOf(model, usage);
  if (plain === null || !cached) return plain;
  return Math.max(plain, costOf(model, { ...usage, cacheWrite: inputTokens }) ?? 0);
}
