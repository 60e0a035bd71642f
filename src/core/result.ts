import * as z from "zod/mini";
import type { Sanitized } from "./clean.js";
import { COVERAGE_STATES, GAP_CODES } from "./evidence.js";
import { type ErrorCode, EXIT_CODES } from "./fault.js";
import { CHECK_NAMES, SEVERITIES } from "./finding.js";
import { claimSchema, described, headReplySchema } from "./schemas.js";

const orNull = <T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniNullable<T> =>
  described(z.nullable(schema), description);

export const VERDICTS = ["ok", ...SEVERITIES, "inconclusive"] as const;

const problem = z.object({
  code: z.enum(Object.keys(EXIT_CODES) as ErrorCode[]),
  message: z.string(),
  fix: z.string(),
});

const usage = z.object({
  input: described(z.number(), "All input tokens, cached ones included."),
  cacheRead: described(z.number(), "The part of input that was read from the cache."),
  cacheWrite: described(z.number(), "The part of input that was written to the cache."),
  output: described(z.number(), "All output tokens, reasoning included."),
  reasoning: described(z.number(), "The part of output that was reasoning."),
});

export const findingSchema = z.object({
  id: described(z.string(), "Stays the same when lines move or the wording changes."),
  number: z._default(
    orNull(z.number(), "A short name for it in this repository. Null until it is recorded."),
    null,
  ),
  ...claimSchema.shape,
  replacement: z._default(described(z.string(), "What the quote should be, or empty."), ""),
  edit: described(
    z.optional(z.object({ before: z.string(), after: z.string() })),
    "The replacement as whole lines, from line on. Left out if it cannot be applied.",
  ),
  roles: described(z.array(z.string()), "The roles that raised it. Empty for a local check."),
  models: described(
    z._default(z.array(z.string()), []),
    "The models that raised it. Empty for a local check.",
  ),
  verified: described(
    z.boolean(),
    "Its quote was found in what was sent; source and line are then the true ones.",
  ),
  state: z.enum(["new", "open", "dismissed"]),
  check: described(z.optional(z.enum(CHECK_NAMES)), "The local check that raised it."),
  dismissal: described(z.optional(z.string()), "The reason that a person gave for dismissing it."),
  overruled: described(
    z.optional(z.string()),
    "The Head's reason for overruling it. It does not stand in this result.",
  ),
  refuted: described(
    z.optional(z.string()),
    "How the --verify pass refuted it. It does not stand.",
  ),
});

export const callSchema = z.object({
  role: z.string(),
  model: described(z.string(), "The model that was asked for, as provider/id."),
  answeredBy: orNull(z.string(), "The model that the server named."),
  fallback: z.boolean(),
  status: z.enum(["answered", "failed", "interrupted", "running"]),
  error: z.nullable(problem),
  usage: z.nullable(usage),
  usd: orNull(z.number(), "Null when the price or the usage is unknown."),
  ms: z.number(),
  lookups: described(z.array(z.string()), "What the model looked up in answer to this request."),
});

const request = z.object({
  role: z.string(),
  model: orNull(z.string(), "Null when no model is set."),
  text: described(z.string(), "The exact text that would be sent."),
  inputTokens: z.number(),
  tokens: described(
    z.array(z.object({ source: z.string(), tokens: z.number() })),
    "inputTokens by source.",
  ),
  maxOutputTokens: z.number(),
  reasoningTokens: described(
    z.number(),
    "The part of maxOutputTokens that is allowed for reasoning.",
  ),
  maxUsd: orNull(
    z.number(),
    "The most that this request can cost. Null when the price is unknown.",
  ),
});

export const seatSchema = z.object({
  role: z.string(),
  model: z.nullable(z.string()),
  status: z.enum(["answered", "reused", "refused", "failed"]),
  reusedFrom: orNull(z.string(), "The ledger id of the recorded answer."),
  error: z.nullable(problem),
  summary: z.nullable(z.string()),
  recommendation: z.nullable(z.string()),
  confidence: z.nullable(z.enum(["low", "medium", "high"])),
});

export const resultSchema = z.object({
  schema: z.literal(1),
  id: orNull(z.string(), "The ledger id. Null where nothing was recorded."),
  at: described(z.string(), "When it started, in ISO 8601."),
  command: orNull(
    z.enum(["ask", "review", "convene", "head", "check"]),
    "Null for an error of any other command.",
  ),
  question: described(z.string(), "The question or the task."),
  options: described(z._default(z.array(z.string()), []), "What convene was to choose from."),
  follows: z._default(
    orNull(
      z.object({
        record: z.nullable(z.string()),
        finding: z.nullable(z.string()),
        number: described(z.optional(z.number()), "That finding's number."),
      }),
      "For a follow-up, the ids of the record and the finding that it went on from.",
    ),
    null,
  ),
  repository: orNull(z.string(), "The repository's root, or the folder outside git."),
  branch: z._default(orNull(z.string(), "The branch that was checked out, if any."), null),
  status: z.enum(["answered", "refused", "failed", "previewed"]),
  verdict: orNull(z.enum(VERDICTS), "Null for ask and for a preview."),
  exitCode: z.number(),
  error: z.nullable(problem),
  answer: orNull(z.string(), "The Markdown that ask returns."),
  answers: described(
    z._default(
      z.array(
        z.object({ model: z.string(), answer: z.nullable(z.string()), error: z.nullable(problem) }),
      ),
      [],
    ),
    "Each model's answer, where ask has several models. `answer` then joins them.",
  ),
  decision: orNull(headReplySchema, "The Head's reply."),
  scope: orNull(
    z.object({
      kind: z.string(),
      label: z.string(),
      base: z.nullable(z.string()),
      head: z.nullable(z.string()),
    }),
    "What was reviewed, with its commits.",
  ),
  transcript: orNull(
    z.object({
      path: z.string(),
      format: z.string(),
      turns: z.number(),
      interrupted: described(z.boolean(), "The user interrupted the last turn."),
      subagent: z.boolean(),
    }),
    "The transcript that was read.",
  ),
  seats: described(z.array(seatSchema), "Each role that was consulted."),
  findings: described(z.array(findingSchema), "The most severe first."),
  fixed: described(
    z._default(
      z.array(
        z.object({
          id: z.string(),
          number: z.nullable(z.number()),
          title: z.string(),
          how: z.string(),
        }),
      ),
      [],
    ),
    "Earlier findings that this review saw go.",
  ),
  withheld: described(z.number(), "Repeats and filler that were dropped."),
  coverage: z.array(
    z.object({
      source: z.string(),
      state: z.enum(COVERAGE_STATES),
      reason: z.nullable(z.string()),
      code: described(
        z.optional(z.enum(GAP_CODES)),
        "Set where the input limit or the change's own ignore pattern kept content back.",
      ),
    }),
  ),
  context: described(
    z._default(z.array(z.object({ source: z.string(), lines: z.number() })), []),
    "The files whose unchanged lines were sent with the change, and how many.",
  ),
  redactions: z.array(z.object({ rule: z.string(), source: z.string(), line: z.number() })),
  calls: described(z.array(callSchema), "Every request, with tool turns and fallbacks."),
  requests: described(z.array(request), "What --dry-run would send."),
  maxUsd: orNull(
    z.number(),
    "The most that the whole run could cost, look-ups included. Null when unknown.",
  ),
  notices: z.array(z.string()),
});

export type Result = Sanitized<z.infer<typeof resultSchema>>;
export type Finding = Result["findings"][number];
export type Call = Result["calls"][number];
export type Seat = Result["seats"][number];
export type Verdict = NonNullable<Result["verdict"]>;
export type Usage = z.infer<typeof usage>;
