import type { ErrorCode } from "../../core/fault.js";
import type { Model } from "../../core/model.js";
import { anyOf } from "../../core/search.js";
import { CHOOSE_ANOTHER, excerpt, Failure, type Fallback } from "../failure.js";
import { presetOf } from "./presets.js";

/** Programs report errors as prose. The first match wins. */
const CAUSES: [ErrorCode, cause: string, RegExp, Fallback][] = [
  [
    "quota_exhausted",
    "has reached its usage limit",
    /usage[_ ]limit|hit your [\w ]{0,30}limit|quota|credit balance|exhausted your/i,
    "named",
  ],
  ["rate_limited", "is rate-limited", /rate[_ ]limit|too many requests|\b429\b/i, "named"],
  [
    "context_overflow",
    "cannot take a prompt this long",
    /context[_ ](length|window)|(prompt|input) is too long|input token count/i,
    "never",
  ],
  [
    "truncated",
    "was cut off",
    /incomplete response|without a finish reason|max_(output_)?tokens|truncated/i,
    "never",
  ],
  [
    "auth_failed",
    "is not signed in",
    anyOf(
      "i",
      /not (logged|signed) in|(logged|signed) out|\b(log|sign) ?in\b/,
      /unauthori[sz]ed|\b401\b|authenticat|authorization|credentials|api[_ ]key/,
    ),
    "any",
  ],
  [
    "model_unavailable",
    "was not found",
    /model\b.{0,80}(not (found|supported|exist|available))|unknown model|\b404\b/i,
    "any",
  ],
  [
    "model_unavailable",
    "is overloaded or cannot be reached",
    /overloaded|high demand|no capacity|\b5(0[0-4]|29)\b|connection (error|failed)|fetch failed|error sending/i,
    "any",
  ],
];

/** The fix for a failure that only the program can explain. */
export function runItYourself(model: Model): string {
  const update = presetOf(model) ? ", update it if it is old" : "";
  return `Run the program yourself to see what is wrong${update}, or ${CHOOSE_ANOTHER}.`;
}

export function notStarted(
  model: Model,
  reason: string,
  reached: Failure["reached"] = "unsent",
): Failure {
  const preset = presetOf(model);
  const setting = `providers.${model.endpoint.provider}.command`;
  const fix = preset
    ? `Install it (npm install -g ${preset.npmPackage}), or set ${setting} to its path.`
    : `Check that ${setting} starts with a program that is on PATH, or with its full path.`;
  const message = `The program of ${model.ref} could not be started (${excerpt(reason)}).`;
  return new Failure("model_unavailable", message, fix, reached, "any");
}

/**
 * Explains an error that a program reported. `detail` is its own message, and `otherwise` says
 * what happened if that message has no known cause.
 */
export function programFailure(model: Model, detail: string, otherwise: string): Failure {
  const known = CAUSES.find(([, , pattern]) => pattern.test(detail));
  const [code, cause, , fallback] = known ?? ["request_rejected", otherwise, null, "never"];
  const wait = `Wait and ask again, or ${CHOOSE_ANOTHER}.`;
  const fixes: Partial<Record<ErrorCode, string>> = {
    quota_exhausted: wait,
    rate_limited: wait,
    context_overflow: "Send less, or lower limits.maxInputTokens and review with --split.",
    truncated: "Ask again, or narrow the task.",
    auth_failed:
      presetOf(model)?.signIn ??
      "Run the program yourself and sign in. If it needs a key, name that variable in " +
        `providers.${model.endpoint.provider}.apiKeyEnv.`,
  };
  const message = `${model.ref} ${cause}${detail && ` (${excerpt(detail)})`}.`;
  return new Failure(code, message, fixes[code] ?? runItYourself(model), "accepted", fallback);
}
