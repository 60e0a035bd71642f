/** Builds a specialist's requests: it fits the evidence, and adds context where there is room. */

import type { GatheredContext } from "../../context/gather-context.js";
import { type Clean, hashOf, paragraphs, text } from "../../core/clean.js";
import { isCodeSource, type Source, type ToolSpec } from "../../core/evidence.js";
import type { Model } from "../../core/model.js";
import { SPECIALIST_SHAPE } from "../../core/schemas.js";
import { FENCE_TOKENS, totalTokens } from "../../core/source-text.js";
import { stands } from "../../core/verdict.js";
import { fit } from "../../evidence/fitting/fit.js";
import type { EarlierFinding } from "../../findings/history.js";
import { locate } from "../../findings/locate.js";
import type { ReviewInputs } from "../known-findings.js";
import type { RunContext } from "../run.js";
import { ROUND_TOKENS } from "../turns/lookups.js";
import {
  buildRequest,
  evidenceSystem,
  findingList,
  instructionTokens,
  lengthLimit,
} from "../turns/request.js";
import { inputLimit, type RoleModel } from "../turns/role-turn.js";
import type { ReviewPart } from "./opinion.js";
import { reviewFormat } from "./review-format.js";
import {
  dismissalsText,
  earlierFindingsText,
  partText,
  roleText,
  SECOND_READING,
} from "./specialist-brief.js";

/** A verifying pass lists the findings, so the first request leaves this many answers of room. */
const VERIFY_ROOM = 1.5;
/** The share of a part's input that may name the other parts' files, and its largest size. */
const OTHER_FILES = { share: 1 / 40, maxTokens: 600, sentenceTokens: 40 };
/** The context grows by `growth` for each token of a change beyond `largeChange`. */
const CONTEXT = {
  tokens: 3000,
  largeChange: 8000,
  growth: 0.15,
  max: 6000,
  min: 200,
  secondReview: 350,
};
/** Unless the user sets it, the answer's cap grows by one token for each `step` beyond `from`. */
const ANSWER = { from: 2000, step: 5, max: 3600 };

export interface PartsPlan {
  sources: Source[];
  /** The recorded runs among the sources. They are no part of a stored answer's key. */
  runs: Source[];
  /** Sent where it fits, but not under review: the change's intent. */
  intent: Source[];
  tools: ToolSpec[];
  listed: EarlierFinding[];
  /** The files that have left the change since the review that this one builds on. */
  left: Clean[];
  answerKey(model: Model): Clean;
}

type ChangeInputs = Pick<ReviewInputs, "evidence" | "scope"> & { work: { sources: Source[] } };

function excerptsFor(listed: EarlierFinding[], sent: Source[]): Source[] {
  return listed.flatMap(({ tracked, excerpt }) =>
    excerpt && !locate(tracked, sent) ? [excerpt] : [],
  );
}

/**
 * A second review gets context in proportion to how much of the change it sends, but always enough
 * for a short definition or a caller.
 */
function contextTokens({ work }: ChangeInputs, sent: Source[]): number {
  const tokens = totalTokens(sent.filter(({ state }) => state === "whole"));
  const grown = CONTEXT.tokens + CONTEXT.growth * Math.max(0, tokens - CONTEXT.largeChange);
  const isIncremental = sent.some(({ state }) => state === "unchanged");
  const share = isIncremental ? tokens / totalTokens(work.sources) : 1;
  return Math.max(Math.min(grown, CONTEXT.max) * share, CONTEXT.secondReview);
}

async function withContext(
  context: RunContext,
  inputs: ChangeInputs,
  { sources, canLookUp }: { sources: Source[]; canLookUp: boolean },
  room: number,
): Promise<GatheredContext> {
  const { repoFiles } = inputs.evidence;
  const maxTokens = Math.min(contextTokens(inputs, sources), room);
  const hasChange = sources.some(({ kind, state }) => kind === "diff" && state === "whole");
  if (context.options.context !== false && repoFiles && hasChange && maxTokens >= CONTEXT.min) {
    const { gatherContext } = await import("../../context/gather-context.js");
    const { redactor } = context;
    const gathered = await gatherContext({
      repoFiles,
      redactor,
      scope: inputs.scope,
      sources,
      maxTokens,
      canLookUp,
    });
    if (totalTokens(gathered.sources) - totalTokens(sources) <= room) return gathered;
  }
  return { sources, files: [], summary: text`` };
}

/** Optional text takes at most half of the room that a round of look-ups needs. */
export function roomBesideLookups(room: number, tools: ToolSpec[]): number {
  return tools.length > 0 ? Math.max(room / 2, room - ROUND_TOKENS) : room;
}

/** Adds a change's intent and context to its sources, as far as `room` more tokens allow. */
export function withIntentAndContext(
  context: RunContext,
  inputs: ChangeInputs,
  plan: Pick<PartsPlan, "sources" | "intent" | "tools">,
  room: number,
): Promise<GatheredContext> {
  const intent = totalTokens(plan.intent) <= room ? plan.intent : [];
  const left = roomBesideLookups(room - totalTokens(intent), plan.tools);
  const sources = [...intent, ...plan.sources];
  return withContext(context, inputs, { sources, canLookUp: plan.tools.length > 0 }, left);
}

function answerCap(
  { loaded }: ReviewInputs,
  role: RoleModel,
  evidenceTokens: number,
  inputTokens: number,
): number {
  if (loaded.origins["board.specialistMaxTokens"]) return role.answerTokens;
  const growth = Math.floor(Math.max(0, evidenceTokens - ANSWER.from) / ANSWER.step);
  // In a small window, the answer may grow only into what the request leaves.
  const unlimited = { ...role, limits: { ...role.limits, maxInputTokens: Infinity } };
  const spare = Math.floor((inputLimit(unlimited, role.model) - inputTokens) / 2);
  return Math.min(role.answerTokens + Math.max(0, Math.min(growth, spare)), ANSWER.max);
}

export async function buildParts(
  context: RunContext,
  inputs: ReviewInputs,
  roleModel: RoleModel,
  plan: PartsPlan,
): Promise<{ parts: ReviewPart[]; coverage: Source[]; answerTokens: number }> {
  const { options } = context;
  const { roster, known, question } = inputs;
  const task = text`Task: ${question.trim() === "" ? text`Review this.` : question}`;
  const briefWith = (middle: Clean, answerTokens: number): Clean =>
    paragraphs(roleText(roleModel.role), middle, task, lengthLimit({ answerTokens }));
  const aboutEarlier = (listed: EarlierFinding[], sent: Source[]): Clean =>
    earlierFindingsText(listed, excerptsFor(listed, sent), plan.left);
  const local = known.local.map(({ finding }) => finding).filter(stands);
  const reported = findingList(
    text`Local checks have already reported these; do not repeat them:`,
    local,
  );
  const longestMiddle = paragraphs(
    aboutEarlier(plan.listed, plan.sources),
    options.thorough && SECOND_READING,
  );
  const instructions = {
    system: evidenceSystem(paragraphs(roster.common, SPECIALIST_SHAPE), roster.guidance),
    facts: paragraphs(reported, dismissalsText(known)),
    brief: briefWith(longestMiddle, ANSWER.max),
    tools: plan.tools,
    format: reviewFormat(
      !!(options.split || options.only?.length) ||
        plan.sources.some((one) => isCodeSource(one) && one.state !== "whole"),
    ),
  };

  const limit = inputLimit(roleModel, roleModel.model);
  const namesTokens = Math.floor(Math.min(limit * OTHER_FILES.share, OTHER_FILES.maxTokens));
  const overhead =
    instructionTokens(instructions) +
    (options.verify ? Math.ceil(roleModel.answerTokens * VERIFY_ROOM) : 0) +
    (options.split ? namesTokens + OTHER_FILES.sentenceTokens : 0);
  const mode = options.split ? "split" : options.partial ? "partial" : "whole";
  const fitted = fit(plan.sources, { limit, overhead, mode });

  const filled: GatheredContext[] = [];
  for (const sources of fitted.parts) {
    const room = limit - overhead - FENCE_TOKENS - totalTokens(sources);
    filled.push(await withIntentAndContext(context, inputs, { ...plan, sources }, room));
  }
  const evidenceTokens = Math.max(...filled.map(({ sources }) => totalTokens(sources)));
  const answerTokens = answerCap(inputs, roleModel, evidenceTokens, evidenceTokens + overhead);

  const parts = filled.flatMap(({ sources, files, summary }, index) => {
    // A finding is put to the part that reviews its file, or to all parts if none does.
    const concerned = plan.listed.filter(({ tracked }) => {
      const shows = (part: Source[] = []): boolean =>
        part.some(({ name, state }) => name === tracked.finding.source && state !== "unchanged");
      return shows(fitted.parts[index]) || !fitted.parts.some(shows);
    });
    const facts = paragraphs(
      summary,
      instructions.facts,
      partText(fitted.parts, index, 2 * namesTokens),
    );
    const reading = (listed: EarlierFinding[], middle: Clean, name: string): ReviewPart => {
      const request = buildRequest(
        { ...instructions, facts, brief: briefWith(middle, answerTokens) },
        sources,
      );
      const reviewed = fitted.parts[index]
        ?.filter(({ name }) => !plan.runs.some((run) => run.name === name))
        .map((source) => [source.name, source.note, source.state]);
      const key = (model: Model): Clean =>
        hashOf(plan.answerKey(model), name, reviewed, index, fitted.parts.length);
      return { request, listed, excerpts: excerptsFor(listed, plan.sources), context: files, key };
    };
    const first = reading(concerned, aboutEarlier(concerned, plan.sources), "first");
    return options.thorough ? [first, reading([], SECOND_READING, "second")] : [first];
  });
  return { parts, coverage: fitted.coverage, answerTokens };
}
