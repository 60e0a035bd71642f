import * as z from "zod/mini";
import type { Roster } from "../../config/roles/roster.js";
import { type Clean, hashOf, type Sanitized } from "../../core/clean.js";
import { isDesign } from "../../core/design.js";
import { isCodeSource } from "../../core/evidence.js";
import type { Role } from "../../core/settings.js";
import { totalTokens } from "../../core/source-text.js";
import { blockingSeverity, isUnverifiedBlocker } from "../../core/verdict.js";
import {
  currentFindings,
  type KnownFindings,
  undismissed,
  withRulings,
} from "../../findings/history.js";
import { sameFinding, type TrackedFinding } from "../../findings/tracked-finding.js";
import { readReviews, type StoredAnswer } from "../../ledger/answers.js";
import { sourceHash } from "../../memory/snapshot.js";
import type { Work } from "../../memory/work.js";
import { type RecordedRun, recordedRuns } from "../../workspace/recorded-runs.js";
import type { ReviewInputs } from "../known-findings.js";
import type { RunContext } from "../run.js";
import { lookupsUnchanged } from "../turns/lookups.js";
import { opinionSchema } from "./opinion.js";

/** A complete review, with all that it rested on. Its reviewer's key has the task and the model. */
export const storedReviewSchema = z.extend(opinionSchema, {
  /** The hash of the work's snapshot. */
  snapshot: z.string(),
  /** A hash of the role's instructions and the project's rules. */
  rules: z.string(),
  /** Hashes of the recorded runs that had failed on that work. */
  failedRuns: z.array(z.string()),
  /** The findings that stood when it ended. `raised`: they are among its own `findings`. */
  stood: z.array(z.object({ id: z.string(), source: z.string(), raised: z.boolean() })),
});
export type StoredReview = Sanitized<z.infer<typeof storedReviewSchema>>;

/** An earlier review, and the hashes of today's sources that it covers. */
export interface UsableReview extends StoredAnswer<StoredReview> {
  covered: Set<Clean>;
  /** It is about exactly these sources and covers them all, so no request is needed. */
  isComplete: boolean;
}

/** A smaller change is always sent whole: there is little to save. */
const MIN_INCREMENTAL_TOKENS = 4000;
/** How many of the most similar earlier reviews are compared with today's work. */
const MAX_COMPARED = 3;

export function rulesHash(role: Role, { common, guidance }: Roster): Clean {
  return hashOf(role.id, role.instructions, role.maxSeverity, role.maxNotes, common, guidance);
}

/** The recorded runs that ran on the very files that the scope ends with. */
export async function runsOfWork(
  context: RunContext,
  { work, state }: Pick<ReviewInputs, "work" | "state">,
): Promise<RecordedRun[]> {
  // A choice with no code in its evidence has nothing to do with the work's test runs.
  if (context.options.options?.length && isDesign(work.sources)) return [];
  const fresh = recordedRuns(context).filter((run) => run.state === state);
  return fresh.length > 0 && (await work.isWorkingTree()) ? fresh : [];
}

export async function failedRuns(
  context: RunContext,
  inputs: Pick<ReviewInputs, "work" | "state">,
): Promise<Clean[]> {
  const failed = (await runsOfWork(context, inputs)).filter((run) => run.exitCode !== 0);
  return failed.map(({ command, output }) => hashOf(command, output));
}

/** The hashes of today's sources that a stored review of `role` covers. */
export async function coveredBy(
  context: RunContext,
  { work, roster, state }: Pick<ReviewInputs, "work" | "roster" | "state">,
  role: Role,
  review: StoredReview,
): Promise<Set<Clean>> {
  const earlier = work.find(review.snapshot);
  const isValid =
    earlier !== undefined &&
    review.rules === rulesHash(role, roster) &&
    (await failedRuns(context, { work, state })).every((run) => review.failedRuns.includes(run)) &&
    (await lookupsUnchanged(review.lookups, work.lookups));
  if (!isValid) return new Set();
  const { compareWork, coveredSources } = await import("../../memory/coverage.js");
  return coveredSources(
    { ...earlier, context: review.context },
    work.snapshot,
    await compareWork(work, earlier),
  );
}

/** A review's unverified findings, as they are after today's dismissals. */
function unverifiedFindings({ findings }: StoredReview, known: KnownFindings): TrackedFinding[] {
  return findings
    .filter(({ finding }) => !finding.verified)
    .map((tracked) => {
      const stored = known.earlier.find((row) => sameFinding(row.tracked, tracked));
      return withRulings(tracked, stored?.ruling ?? null, known.team);
    })
    .filter(({ finding }) => finding.state !== "dismissed");
}

function hasDismissedFinding({ stood }: StoredReview, known: KnownFindings): boolean {
  return currentFindings(known).some(
    ({ finding }) => finding.state === "dismissed" && stood.some(({ id }) => id === finding.id),
  );
}

/** A finding that has come back since this review can be resolved only by showing these files. */
function filesThatMayFix({ stood }: StoredReview, known: KnownFindings): string[] {
  return undismissed(known, "standing")
    .filter(({ tracked }) => !stood.some(({ id }) => id === tracked.finding.id))
    .flatMap(({ changedSince }) => changedSince.at(-1) ?? []);
}

/** The tokens of today's sources that a review saw too. */
function sharedTokens(work: Work, { snapshot }: StoredReview): number {
  const seen = new Set(work.find(snapshot)?.sources.map(({ hash }) => hash));
  return totalTokens(work.sources.filter((source) => seen.has(sourceHash(source))));
}

/** The record since which the newest finding stands. No older answer is reused. */
export function newestFinding(known: KnownFindings): number {
  return Math.max(0, ...undismissed(known, "standing").map(({ history }) => history.since));
}

/** This reviewer's stored reviews that may be reused, the most similar to today's work first. */
function candidates(
  context: RunContext,
  { work, known }: ReviewInputs,
  reviewer: Clean,
): StoredAnswer<StoredReview>[] {
  const level = blockingSeverity(context.options.failOn);
  const oldest = newestFinding(known);
  const reviews = readReviews(
    context.ledger(),
    reviewer,
    hashOf(reviewer, work.hash),
    storedReviewSchema,
  ).filter(({ record, answer }) => record >= oldest && sharedTokens(work, answer) > 0);
  // An inconclusive review is not reused, and neither is any review before it.
  const inconclusive = reviews.findIndex(({ answer }) =>
    unverifiedFindings(answer, known).some(({ finding }) => isUnverifiedBlocker(finding, level)),
  );
  const similarity = ({ answer }: StoredAnswer<StoredReview>): number =>
    sharedTokens(work, answer) + Number(answer.snapshot === work.hash);
  return reviews
    .slice(0, inconclusive < 0 ? undefined : inconclusive)
    .sort((a, b) => similarity(b) - similarity(a))
    .slice(0, MAX_COMPARED);
}

/** The earlier review by this reviewer that leaves the least to send. */
export async function findEarlierReview(
  context: RunContext,
  inputs: ReviewInputs,
  role: Role,
  reviewer: Clean,
): Promise<UsableReview | undefined> {
  const { work, known } = inputs;
  const { sources } = work;
  const edited = undismissed(known, "edited").map(({ tracked }) => tracked.finding.source);
  const followed = known.earlier
    .filter(({ excerpt }) => excerpt)
    .map(({ tracked }) => tracked.finding.id);
  const isSmall = totalTokens(sources) < MIN_INCREMENTAL_TOKENS;
  let best: UsableReview | undefined;
  let saved = 0;
  for (const stored of candidates(context, inputs, reviewer)) {
    const { answer } = stored;
    if (sharedTokens(work, answer) < (isSmall ? totalTokens(sources) : saved)) break;
    const covered = await coveredBy(context, inputs, role, answer);
    // A finding that stood then, and that cannot be followed to today, must be looked for again.
    const lost = answer.stood.filter(({ id }) => !followed.includes(id));
    const coversAll = sources.every((source) => covered.has(sourceHash(source)));
    const hasSameSources = work.find(answer.snapshot)?.sources.length === sources.length;
    // Findings that were dropped for lack of room must come out once the others are dismissed.
    const hidesFindings = answer.capped && hasDismissedFinding(answer, known);
    const mayFix = filesThatMayFix(answer, known).filter((path) =>
      sources.some(({ name }) => name === path),
    );
    const needsNoRequest =
      edited.length + mayFix.length === 0 && lost.every(({ raised }) => raised);
    if (coversAll && hasSameSources && needsNoRequest && !hidesFindings) {
      return { ...stored, covered, isComplete: true };
    }
    const mustSend = [...edited, ...mayFix, ...lost.map(({ source }) => source)];
    const skipped = sources.filter(
      (source) =>
        isCodeSource(source) && covered.has(sourceHash(source)) && !mustSend.includes(source.name),
    );
    const isSound = !answer.capped && unverifiedFindings(answer, known).length === 0;
    const leavesCode = skipped.length < sources.filter(isCodeSource).length;
    if (!isSmall && isSound && leavesCode && totalTokens(skipped) > saved) {
      saved = totalTokens(skipped);
      best = { ...stored, covered: new Set(skipped.map(sourceHash)), isComplete: false };
    }
  }
  return best;
}
