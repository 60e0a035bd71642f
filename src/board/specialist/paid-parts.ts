/** Keeps the answered parts of a review that failed, so that the next run pays only for the rest. */
import * as z from "zod/mini";
import type { Clean } from "../../core/clean.js";
import { deleteAnswer, readAnswer, saveAnswer } from "../../ledger/answers.js";
import type { ReviewInputs } from "../known-findings.js";
import type { RunContext } from "../run.js";
import { lookupsUnchanged } from "../turns/lookups.js";
import { candidateModels, type RoleModel } from "../turns/role-turn.js";
import { failedRuns, newestFinding } from "./earlier-reviews.js";
import { opinionSchema, type ReviewPart, type SpecialistTurn } from "./opinion.js";

const paidPartSchema = z.object({
  opinion: opinionSchema,
  /** Hashes of the failed runs, and ids of the earlier findings, that its request had. */
  shown: z.array(z.string()),
});

/** Silence clears an edited finding, so only an answer that was asked about it can count. */
const editedIn = ({ listed }: ReviewPart): Clean[] =>
  listed.filter(({ status }) => status === "edited").map(({ tracked }) => tracked.finding.id);

export function savePaidParts(
  context: RunContext,
  { parts, model, error }: SpecialistTurn,
  { record, failures }: { record: number; failures: Clean[] },
): void {
  const ledger = context.ledger();
  const isWorthKeeping = error && error.code !== "model_refused";
  for (const part of parts.length > 1 ? parts : []) {
    const { opinion, key, isCut } = part;
    const isSound = !isCut && opinion?.findings.every(({ finding }) => finding.verified);
    const shown = [...failures, ...editedIn(part)];
    if (opinion && isWorthKeeping && isSound)
      saveAnswer(ledger, record, key(model), { opinion, shown });
    else deleteAnswer(ledger, key(model));
  }
}

/** Fills in the opinions of the paid parts that still hold. */
export async function addPaidParts(
  context: RunContext,
  inputs: ReviewInputs,
  roleModel: RoleModel,
  parts: ReviewPart[],
): Promise<void> {
  const failures = await failedRuns(context, inputs);
  const newest = newestFinding(inputs.known);
  for (const part of parts) {
    for (const model of candidateModels(context, roleModel)) {
      const stored = readAnswer(context.ledger(), part.key(model), paidPartSchema);
      if (!stored || stored.record < newest) continue;
      const { opinion, shown } = stored.answer;
      const sawAll = [...failures, ...editedIn(part)].every((one) => shown.includes(one));
      if (sawAll && (await lookupsUnchanged(opinion.lookups, inputs.work.lookups)))
        part.opinion ??= opinion;
    }
  }
}
