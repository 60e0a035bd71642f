import type { ZodMiniType } from "zod/mini";
import {
  type Clean,
  join,
  oneLine,
  paragraphs,
  type Redactor,
  type Sanitized,
  shorten,
  text,
  toJson,
} from "../../core/clean.js";
import type { Source, ToolSpec } from "../../core/evidence.js";
import type { Problem } from "../../core/fault.js";
import type { ModelRequest, Prompt } from "../../core/model.js";
import type { Finding } from "../../core/result.js";
import {
  EVIDENCE_LEGEND,
  evidenceText,
  FENCE_TOKENS,
  totalTokens,
} from "../../core/source-text.js";
import { countTokens } from "../../core/tokens.js";
import { dayOf } from "../../core/wording.js";
import { parseReply, portableSchema } from "../../providers/reply-json.js";

/** What kind of reply is wanted, and how to read it. */
export interface ReplyFormat<T> {
  schema: ModelRequest["schema"];
  parse(reply: string, redactor: Redactor): { ok: true; value: T } | { ok: false; error: Problem };
  /** Reads what is complete in a reply that was cut. */
  parseCut?(reply: string, redactor: Redactor): T | null;
}

/** All parts of a request except its evidence. */
export interface Instructions<T> {
  system: Clean;
  /** Follows the evidence. Like the evidence, it is the same for every seat. */
  facts?: Clean;
  /** The role and the task. */
  brief: Clean;
  tools: ToolSpec[];
  format: ReplyFormat<T>;
}

/** One question to one model. Look-ups and a fallback make more than one call of it. */
export interface Request<T> extends Instructions<T> {
  sources: Source[];
  prompt: Prompt;
  inputTokens: number;
}

/** A prompt lists this many findings, and counts the rest. */
export const MAX_LISTED = 40;

export function jsonFormat<T>(name: string, schema: ZodMiniType<T>): ReplyFormat<Sanitized<T>> {
  return {
    schema: { name, schema: portableSchema(schema) },
    parse: (reply, redactor) => {
      const parsed = parseReply(reply, schema);
      return parsed.ok ? { ok: true, value: redactor.value(parsed.value) } : parsed;
    },
  };
}

export function instructionTokens(instructions: Instructions<unknown>): number {
  const { system, facts, brief, tools, format } = instructions;
  const schemas = format.schema || tools.length > 0 ? JSON.stringify([tools, format.schema]) : "";
  return countTokens(`${paragraphs(system, facts, brief)}${schemas}`);
}

export function buildRequest<T>(instructions: Instructions<T>, sources: Source[]): Request<T> {
  const { system, facts, brief } = instructions;
  const evidenceTokens = sources.length > 0 ? FENCE_TOKENS + totalTokens(sources) : 0;
  return {
    ...instructions,
    sources,
    prompt: { system, shared: paragraphs(evidenceText(sources), facts), brief },
    inputTokens: instructionTokens(instructions) + evidenceTokens,
  };
}

/** The prompt's texts, in the order in which they are sent. */
export function promptTexts({ system, shared, brief }: Prompt): Clean[] {
  return [system, shared, brief].filter(Boolean);
}

export function today(): Clean {
  return text`Today is ${dayOf(new Date())}.`;
}

/** The system text for a model that reads evidence. */
export function evidenceSystem(instructions: Clean, guidance?: Clean): Clean {
  const markers = text`[REDACTED:rule] stands for a secret that we took out.`;
  return paragraphs(instructions, text`${EVIDENCE_LEGEND} ${markers} ${today()}`, guidance);
}

/** A model cannot see its output cap, and a reply that reaches the cap fails. */
export function lengthLimit({ answerTokens }: { answerTokens: number }): Clean {
  return text`Your reply is cut at ${answerTokens} tokens.`;
}

/** The local checks also read private files, and the parts of a transcript that show them. */
export function quoteToSend({ check, source, quote }: Finding): Clean {
  return check === "secret" || (check && source === "transcript") ? text`` : quote;
}

/** JSON on one line, so that a finding's text cannot look like our own instructions. */
export function findingLine(finding: Finding, quoteLength = 160, fixLength = 0): Clean {
  const { id, severity, check, title, source, line, refuted } = finding;
  const quote = quoteToSend(finding);
  return toJson({
    id,
    severity,
    by: check ? text`local check ${check}` : join(finding.roles, ", "),
    title,
    at: text`${source}:${line}`,
    quote: shorten(oneLine(quote), quoteLength) || undefined,
    why: shorten(finding.why, 300),
    fix: fixLength > 0 ? shorten(finding.fix, fixLength) : undefined,
    ...(finding.verified ? {} : { quoteNotInEvidence: true }),
    dismissedByUser: finding.dismissal,
    refuted: refuted && shorten(refuted, 200),
  });
}

export function findingList(heading: Clean, findings: Finding[]): Clean {
  if (findings.length === 0) return text``;
  const lines = findings.slice(0, MAX_LISTED).map((finding) => findingLine(finding));
  if (findings.length > MAX_LISTED) lines.push(text`(and ${findings.length - MAX_LISTED} more)`);
  return join([heading, ...lines], "\n");
}
