/** Reads a specialist's reply, and rejects replies that fit the schema but are no review. */

import type * as z from "zod/mini";
import type { Sanitized } from "../../core/clean.js";
import { isObject } from "../../core/decode.js";
import {
  type Claim,
  claimSchema,
  type SpecialistReply,
  specialistReplySchema,
  type VerifyReply,
  verifyReplySchema,
} from "../../core/schemas.js";
import { saysNothing } from "../../findings/claims.js";
import { comparableText, isFiller } from "../../findings/filler.js";
import { malformedReply, objectsIn, parseReply } from "../../providers/reply-json.js";
import { jsonFormat, type ReplyFormat } from "../turns/request.js";
import { labelsBlocker, reportsNothing } from "./blocker-label.js";
import { saysItCouldNotReview } from "./could-not-review.js";

const FINDINGS_KEY = /finding|issue|bug|problem|concern|blocker|defect|vulnerab|error|comment/i;

/** What a model leaves in a field that it has not filled in. */
const PLACEHOLDER = /^(string|summary|recommendation|n a|none|null|todo|tbd|)$/;

/** A model that must answer in JSON may say there what it was about to look up. */
const ONLY_A_PLAN =
  /^(?:first,? )?(?:let me|I(?:['’]ll| will| need to)) (?:first |now )?(?:read|look|inspect|check|examine|search|start)\b(?:[^.!]|\.\w)*[.!]*$/i;

/** Dropping it as filler would let code pass that the model has marked. */
function lacksWords(claim: Claim): boolean {
  const isBlank = [claim.title, claim.why, claim.fix].every((one) => one.trim() === "");
  return isBlank && saysNothing(claim) && claim.severity !== "nit" && !isFiller(claim.quote);
}

function hasFindings(key: string, value: unknown): boolean {
  if (typeof value === "string")
    return FINDINGS_KEY.test(key) && !/comment/i.test(key) && !reportsNothing(value);
  if (Array.isArray(value)) {
    return value.some((item) => FINDINGS_KEY.test(key) || hasFindings(key, item));
  }
  if (!isObject(value)) return false;
  return Object.entries(value).some(
    ([name, inner]) => /^(severity|quote|why|line)$/i.test(name) || hasFindings(name, inner),
  );
}

/** Parses a reply, unless that would lose findings which are not where the schema has them. */
function parseWhole<Shape extends typeof specialistReplySchema.shape>(
  text: string,
  schema: z.ZodMiniObject<Shape>,
): ReturnType<typeof parseReply<z.infer<typeof schema>>> {
  const parsed = parseReply(text, schema);
  if (!parsed.ok) return parsed;
  const { objects, prose } = objectsIn(text);
  const reply = objects.at(-1) as Record<string, unknown>;
  const stray = Object.keys(reply).find(
    (key) => !Object.hasOwn(schema.shape, key) && hasFindings("", { [key]: reply[key] }),
  );
  if (stray) return malformedReply(`has findings outside "findings", under "${stray}"`);
  const { findings, summary, recommendation } = parsed.value as SpecialistReply;
  const isListed = findings.some(({ severity }) => severity === "blocker");
  return !isListed && [...prose, summary, recommendation].some(labelsBlocker)
    ? malformedReply('names a blocker outside "findings"')
    : parsed;
}

export function verifyFormat(): ReplyFormat<Sanitized<VerifyReply>> {
  return {
    schema: jsonFormat("review", verifyReplySchema).schema,
    parse: (text, redactor) => {
      const parsed = parseWhole(text, verifyReplySchema);
      return parsed.ok ? { ok: true, value: redactor.value(parsed.value) } : parsed;
    },
  };
}

/** `isPartOfChange`: other requests have, or had, the rest of the change. */
export function reviewFormat(isPartOfChange = false): ReplyFormat<Sanitized<SpecialistReply>> {
  return {
    schema: jsonFormat("review", specialistReplySchema).schema,
    parse: (text, redactor) => {
      const parsed = parseWhole(text, specialistReplySchema);
      if (!parsed.ok) return parsed;
      const reply = parsed.value;
      if (reply.findings.some(lacksWords))
        return malformedReply("has a finding that quotes code and does not say what is wrong");
      const isEmpty = reply.findings.every(saysNothing);
      const words = [reply.summary, reply.recommendation].map(comparableText);
      const isTemplate = words.every((one) => PLACEHOLDER.test(one));
      const resolvesSome = reply.resolved.some((id) => /^[0-9a-f]{8}$/.test(id.trim()));
      if (isEmpty && isTemplate && !resolvesSome && !reply.unableToReview) {
        return malformedReply("is the empty template, with no findings and no summary");
      }
      const said = [reply.summary, reply.recommendation, ...objectsIn(text).prose];
      reply.unableToReview ||=
        said.some((one) => saysItCouldNotReview(one, isPartOfChange)) ||
        (isEmpty && ONLY_A_PLAN.test(reply.summary));
      return { ok: true, value: redactor.value(reply) };
    },
    parseCut: (text, redactor) => {
      const list = /"findings"\s*:\s*\[([\s\S]*)/.exec(text)?.[1] ?? "";
      const findings = objectsIn(list).objects.flatMap(
        (one) => claimSchema.safeParse(one).data ?? [],
      );
      const empty = { resolved: [], summary: "", recommendation: "", confidence: "low" };
      return findings.length > 0
        ? redactor.value(specialistReplySchema.parse({ ...empty, findings }))
        : null;
    },
  };
}
