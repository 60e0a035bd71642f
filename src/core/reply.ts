import * as z from "zod/mini";
import { SEVERITIES } from "./severity.js";

/** Some models change the letter case of an enum's value. */
function word<const T extends readonly string[]>(values: T): z.ZodMiniType<T[number]> {
  const lowered = z.transform((value: unknown) => (typeof value === "string" ? value.toLowerCase() : value));
  return z.pipe(lowered, z.enum(values));
}

export const claimSchema = z.object({
  severity: word(SEVERITIES),
  title: z.string(),
  source: z.string(),
  line: z.number(),
  quote: z.string(),
  why: z.string(),
  fix: z.string(),
});

/** Findings come first, so that a model sums up after it has looked. */
export const specialistReplySchema = z.object({
  findings: z.array(claimSchema),
  resolved: z.array(z.string()),
  summary: z.string(),
  recommendation: z.string(),
  confidence: word(["low", "medium", "high"]),
});

export const rulingSchema = z.object({
  finding: z.string(),
  ruling: word(["upheld", "overruled"]),
  reason: z.string(),
});

export const headReplySchema = z.object({
  rulings: z.array(rulingSchema),
  rationale: z.string(),
  dissent: z.string(),
  decision: word(["proceed", "revise", "stop", "need-evidence"]),
  next: z.array(z.string()),
});

/** A finding as a model states it, before its quote is checked. */
export type Claim = z.infer<typeof claimSchema>;
export type SpecialistReply = z.infer<typeof specialistReplySchema>;
export type HeadReply = z.infer<typeof headReplySchema>;
