import { type Clean, hashOf, text } from "../../core/clean.js";
import { isDesign } from "../../core/design.js";
import type { Source } from "../../core/evidence.js";
import type { Model } from "../../core/model.js";
import { type EarlierFinding, undismissed } from "../../findings/history.js";
import { bySeverity } from "../../findings/tracked-finding.js";
import { sourceHash, sourcesThatLeft } from "../../memory/snapshot.js";
import { optionsOf } from "../head/choice.js";
import { loadIntent } from "../intent.js";
import type { ReviewInputs } from "../known-findings.js";
import { runsToSend } from "../private/runs.js";
import type { RunContext } from "../run.js";
import { MAX_LISTED } from "../turns/request.js";
import {
  candidateModels,
  modelKey,
  newTurn,
  type RoleModel,
  reusedAnswer,
  toolsFor,
} from "../turns/role-turn.js";
import { briefedRole } from "./design-brief.js";
import { findEarlierReview, rulesHash, runsOfWork, type UsableReview } from "./earlier-reviews.js";
import type { SpecialistTurn } from "./opinion.js";
import { addPaidParts } from "./paid-parts.js";
import { buildParts } from "./review-parts.js";

/** These judge what the agent means to do. The other roles judge only what it did. */
const READS_REASONING = new Set<string>(["planner", "scope"]);

/** Plans one specialist's turn: an earlier answer, a review of what changed, or a whole review. */
export async function planSpecialist(
  context: RunContext,
  inputs: ReviewInputs,
  roleModel: RoleModel,
): Promise<SpecialistTurn> {
  const { options } = context;
  const { role } = roleModel;
  const { work, question, roster } = inputs;
  const tools = toolsFor(context, inputs.evidence, roleModel);
  const intent = context.redactor.text(options.intent?.trim() ?? "");
  const briefed = briefedRole(context, role, work.sources);
  const manner: unknown[] = [
    tools,
    options.context !== false,
    !!options.thorough,
    question.trim(),
    intent,
  ];
  if (briefed !== role) manner.push(briefed.instructions, optionsOf(context));
  const reasoning = READS_REASONING.has(role.id) ? inputs.evidence.transcript?.reasoning() : null;
  if (reasoning) manner.push(reasoning.lines);
  const reviewerKey = (model: Model): Clean =>
    hashOf(context.project, rulesHash(role, roster), manner, modelKey(model));
  const answerKey = (model: Model): Clean => hashOf(reviewerKey(model), work.hash);

  const earlier = await findReusable(context, inputs, roleModel, reviewerKey);
  const listed = findingsToList(context, inputs, roleModel);
  const runs = await runsToSend(
    context,
    inputs,
    (await runsOfWork(context, inputs)).filter(
      ({ command }) => command !== work.scope.failedRun?.command,
    ),
  );
  const withUnchanged = (review?: UsableReview): Source[] => [
    ...work.sources.map((source) => markUnchanged(source, review)),
    ...runs,
    ...(reasoning ? [reasoning] : []),
  ];
  const reused = earlier?.isComplete ? reusedAnswer(roleModel, earlier.model, earlier) : undefined;
  const isUnverified =
    earlier?.answer.refuted === null && earlier.answer.findings.length + listed.length > 0;
  if (earlier && reused && !(options.verify && isUnverified)) {
    const plan = { requests: [], coverage: withUnchanged(earlier), answerKey: () => earlier.key };
    return { ...newTurn(roleModel, { ...plan, ...reused }), reviewerKey, parts: [] };
  }

  // An answer that is reused only to be verified needs all of the evidence again.
  const base = reused ? undefined : earlier;
  const before = base && work.find(base.answer.snapshot);
  const briefedModel = { ...roleModel, role: briefed };
  const { parts, coverage, answerTokens } = await buildParts(context, inputs, briefedModel, {
    sources: withUnchanged(base),
    intent: await loadIntent(context, inputs),
    left: before && !work.scope.only ? sourcesThatLeft(before, work.snapshot) : [],
    tools,
    listed,
    runs,
    answerKey,
  });
  if (parts.length > 1 && !reused) await addPaidParts(context, inputs, roleModel, parts);
  const requests = parts.filter(({ opinion }) => !opinion).map(({ request }) => request);
  const paid = parts.length - requests.length;
  const notice = `${role.id} reuses its answers for ${paid} of ${parts.length} parts; --fresh asks again.`;
  const notices = paid > 0 ? [...roleModel.notices, notice] : roleModel.notices;
  const willVerify = options.verify === true && !reused;
  const plan = { requests, coverage, answerKey, answerTokens, willVerify, notices, ...reused };
  return { ...newTurn(roleModel, plan), reviewerKey, parts, buildsOn: earlier?.answer };
}

/** A complete answer of the model or its fallback. Otherwise a review by the model to build on. */
async function findReusable(
  context: RunContext,
  inputs: ReviewInputs,
  roleModel: RoleModel,
  reviewerKey: (model: Model) => Clean,
): Promise<(UsableReview & { model: Model }) | undefined> {
  let best: (UsableReview & { model: Model }) | undefined;
  for (const model of candidateModels(context, roleModel)) {
    const found = await findEarlierReview(context, inputs, roleModel.role, reviewerKey(model));
    if (found?.isComplete) return { ...found, model };
    if (found && model === roleModel.model) best = { ...found, model };
  }
  return best;
}

function markUnchanged(source: Source, earlier: UsableReview | undefined): Source {
  if (source.state !== "whole" || !earlier?.covered.has(sourceHash(source))) return source;
  return { ...source, state: "unchanged", reason: text`reviewed in ${earlier.recordId}` };
}

/** The earlier findings that a role is asked about, the most severe first. */
function findingsToList(
  { options }: RunContext,
  { known, work }: ReviewInputs,
  { role }: RoleModel,
): EarlierFinding[] {
  // Weighing options is no review of code, so it is not asked to clear a finding.
  if (options.options?.length && !isDesign(work.sources)) return [];
  // Another role's finding on this same work stays hidden, so that each role forms its own opinion.
  // Under --split the role's own does too, so that the parts stay the same as in a run that failed.
  const isHidden = ({ changedSince, tracked }: EarlierFinding): boolean =>
    changedSince.some(({ length }) => length === 0) &&
    (!tracked.finding.roles.includes(role.id) || (options.split === true && !options.verify));
  return undismissed(known, "standing", "edited")
    .filter((earlier) => !isHidden(earlier))
    .sort((a, b) => bySeverity(a.tracked.finding, b.tracked.finding))
    .slice(0, MAX_LISTED);
}
