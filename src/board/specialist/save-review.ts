import type { Clean } from "../../core/clean.js";
import { uniqueBy } from "../../core/search.js";
import { isIncomplete } from "../../core/verdict.js";
import { mergeFindings } from "../../findings/merge.js";
import { sameFinding, type TrackedFinding, withNumber } from "../../findings/tracked-finding.js";
import { saveAnswer } from "../../ledger/answers.js";
import { addToRound, saveFindings } from "../../ledger/findings.js";
import { updateSeat } from "../../ledger/seats.js";
import { rememberLocation } from "../../workspace/moved-project.js";
import { describeFindings, type ReviewInputs } from "../known-findings.js";
import type { ResultPart, RunContext } from "../run.js";
import { storedSeat } from "../seats.js";
import { failedRuns, rulesHash, type StoredReview } from "./earlier-reviews.js";
import type { SpecialistTurn } from "./opinion.js";
import { savePaidParts } from "./paid-parts.js";
import { withRefutation } from "./verify.js";

const isComplete = (turn: SpecialistTurn): boolean =>
  !turn.error && !turn.coverage.some(isIncomplete);

function distinct<T>(values: T[]): T[] {
  return uniqueBy(values, (value) => JSON.stringify(value));
}

/** Merges the roles' findings with the known ones, and stores findings, seats and answers. */
export async function saveReview(
  context: RunContext,
  inputs: ReviewInputs,
  turns: SpecialistTurn[],
  { record, seats }: { record: number; seats: number[] },
): Promise<{ findings: TrackedFinding[]; result: ResultPart }> {
  const { known, round, work } = inputs;
  const ledger = context.ledger();
  const raised = turns.flatMap(({ answer }) => answer?.findings ?? []);
  const answered = turns.filter(({ error, reusedFrom }) => !error && !reusedFrom);
  const listed = answered
    .filter(isComplete)
    .flatMap(({ parts }) => parts.flatMap((part) => part.listed));
  const hasFindings = raised.length + known.earlier.length > 0;
  if (hasFindings) await rememberLocation(context);
  const merged = mergeFindings(known, {
    raised,
    resolved: answered.flatMap(({ answer }) => answer?.resolved ?? []),
    rechecked: listed.map(({ tracked }) => tracked.finding.id),
    isNew: turns.some(({ reusedFrom }) => !reusedFrom),
    record,
    snapshot: work.hash,
    branch: hasFindings ? await work.branch() : null,
    sourceNames: work.sources.map(({ name }) => name),
  });

  const failures = await failedRuns(context, inputs);
  const current = ledger.transaction(() => {
    work.save();
    const numbers = saveFindings(ledger, { project: context.project, round }, merged.toSave);
    const numbered = merged.current.map((tracked) => withNumber(tracked, numbers));
    addToRound(ledger, round, numbered);
    for (const [index, turn] of turns.entries()) {
      const review = saveForReuse(context, inputs, turn, { record, current: numbered, failures });
      // A role that the change itself adds cannot vouch for that change.
      const seat = storedSeat(context, inputs, turn, turn.role.addedByChange ? null : review);
      updateSeat(ledger, seats[index] ?? 0, seat);
    }
    return numbered;
  });

  const judged = context.options.verify
    ? current.map((one) => withRefutation(one, turns))
    : current;
  const findings = [...known.local, ...judged];
  const shown = describeFindings(context, inputs, findings);
  const withheld = turns.reduce((sum, { answer }) => sum + (answer?.withheld ?? 0), shown.withheld);
  const fixed = merged.fixed.map(({ finding: { id, number, title }, how }) => ({
    id,
    number,
    title,
    how,
  }));
  return { findings, result: { ...shown, withheld, fixed } };
}

/** Stores a complete review and returns its key. Of a failed split, it stores the paid parts. */
function saveForReuse(
  context: RunContext,
  { work, roster }: ReviewInputs,
  turn: SpecialistTurn,
  { record, current, failures }: { record: number; current: TrackedFinding[]; failures: Clean[] },
): Clean | null {
  const { answer, model, parts } = turn;
  const ledger = context.ledger();
  savePaidParts(context, turn, { record, failures });
  if (!answer || !isComplete(turn)) return null;
  if (parts.length === 0) return turn.answerKey(model);
  const review: StoredReview = {
    ...answer,
    lookups: distinct([...(turn.buildsOn?.lookups ?? []), ...answer.lookups]),
    context: distinct([...(turn.buildsOn?.context ?? []), ...answer.context]),
    snapshot: work.hash,
    rules: rulesHash(turn.role, roster),
    failedRuns: failures,
    stood: current
      .filter(({ finding }) => finding.verified)
      .map((tracked) => {
        const raised = answer.findings.some((own) => sameFinding(own, tracked));
        return { id: tracked.finding.id, source: tracked.finding.source, raised };
      }),
  };
  saveAnswer(ledger, record, turn.answerKey(model), review, turn.reviewerKey(model));
  return turn.answerKey(model);
}
