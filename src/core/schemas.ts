import * as z from "zod/mini";
import { type Clean, text } from "./clean.js";
import { parseJson } from "./decode.js";
import { SEVERITIES } from "./finding.js";

/** Accepts the other forms in which models give a value. They are still asked for `schema`. */
function lenient<T>(read: (value: unknown) => unknown, schema: z.ZodMiniType<T>): z.ZodMiniType<T> {
  return z.pipe(z.transform(read), schema as z.ZodMiniType<T, unknown>);
}

/** An enum's value in any letter case. */
function word<const T extends readonly string[]>(values: T): z.ZodMiniType<T[number]> {
  const lowerCase = (value: unknown): unknown =>
    typeof value === "string" ? value.toLowerCase() : value;
  return lenient(lowerCase, z.enum(values));
}

/** For a line given as `"12"`, `"L12-14"`, `[12, 14]` or null. The quote gives the true line. */
function firstNumber(value: unknown): number {
  return Number(/\d{1,9}/.exec(JSON.stringify(value) ?? "")?.[0] ?? 1);
}

/** A text that a model may give as null, or as a list of lines. */
const lines = lenient(
  (value) => (value === null || Array.isArray(value) ? (value ?? []).join("\n") : value),
  z.string(),
);

export const claimSchema = z.object({
  severity: word(SEVERITIES),
  title: z.string(),
  source: lenient((source) => source ?? "", z.string()),
  line: lenient((line) => (typeof line === "number" ? line : firstNumber(line)), z.number()),
  quote: lines,
  why: lines,
  fix: lines,
  replacement: lenient((value) => (typeof value === "string" ? value : ""), z.string()),
});

/** Findings come first, so that a model sums up after it has looked. */
export const specialistReplySchema = z.object({
  findings: lenient(
    (list) => (typeof list === "string" ? parseJson(list) : list),
    z.array(claimSchema),
  ),
  resolved: lenient((ids) => (ids === null ? [] : ids), z.array(z.string())),
  summary: z.string(),
  recommendation: z.string(),
  confidence: word(["low", "medium", "high"]),
  unableToReview: lenient(
    (value) => value === true || /^(true|yes)/i.test(`${value}`),
    z.boolean(),
  ),
});

export const verifyReplySchema = z.extend(specialistReplySchema, {
  refuted: lenient(
    (value) => value ?? [],
    z.array(z.object({ id: z.string(), quote: z.string(), why: z.string() })),
  ),
});

const rulingSchema = z.object({
  finding: z.string(),
  ruling: word(["upheld", "overruled"]),
  reason: z.string(),
});

/** A text that a model may leave out, or give as a number or a list. */
const optionalText = lenient(
  (value) =>
    Array.isArray(value)
      ? value.join("; ")
      : typeof value === "number"
        ? `${value}`
        : (value ?? ""),
  z.string(),
);

export const headReplySchema = z.object({
  rulings: z.array(rulingSchema),
  rationale: z.string(),
  dissent: z.string(),
  decision: word(["proceed", "revise", "stop", "need-evidence"]),
  /** The chosen option, in the user's words. Empty where there were none, or none was chosen. */
  choice: optionalText,
  /** What would change the Head's mind about its choice. May be empty. */
  wouldChangeMind: optionalText,
  next: z.array(z.string()),
});

/** The schemas as text. A local server enforces a schema without showing it to the model. */
export const SPECIALIST_SHAPE: Clean = text`Reply in JSON: {findings:[{severity:nit|concern|blocker,title,source,line,quote,why,fix,replacement:fixed quote or ""}],resolved:[],summary,recommendation,confidence:low|medium|high,unableToReview:false}`;
export const HEAD_SHAPE: Clean = text`Reply in JSON: {rulings:[{finding,ruling:upheld|overruled,reason}],rationale,dissent,decision,next:[]}`;

/** A finding as a model states it, before its quote is checked. */
export type Claim = z.infer<typeof claimSchema>;
export type SpecialistReply = z.infer<typeof specialistReplySchema>;
export type VerifyReply = z.infer<typeof verifyReplySchema>;
export type HeadReply = z.infer<typeof headReplySchema>;

/** A schema with its description for the published JSON Schemas and the reference. */
export function described<T extends z.ZodMiniType>(schema: T, description: string): T {
  return schema.check(z.describe(description));
}

/** A described key that may be left out. */
export function optionalField<T extends z.ZodMiniType>(
  schema: T,
  description: string,
): z.ZodMiniOptional<T> {
  return z.optional(described(schema, description));
}
