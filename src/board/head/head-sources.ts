/** All that the Head sees. It comes from the ledger and from names, and holds no file's code. */
import { type Clean, shorten, text, toJson } from "../../core/clean.js";
import { listSource, type Source } from "../../core/evidence.js";
import type { Finding, Result } from "../../core/result.js";
import { lastHeadResult, roundResults, roundSeats, type StoredSeat } from "../../ledger/seats.js";
import { roundOf } from "../../workspace/round.js";
import { loadIntent } from "../intent.js";
import type { ReviewInputs } from "../known-findings.js";
import { runsToSend } from "../private/runs.js";
import { LEFT_OUT } from "../private/turns.js";
import type { RunContext } from "../run.js";
import { runsOfWork } from "../specialist/earlier-reviews.js";
import { findingLine } from "../turns/request.js";
import { optionsOf } from "./choice.js";
import { sawPrivateFile, withoutPrivateText } from "./private-words.js";

const MAX_FILES = 100;

export const hasAnswered = ({ status }: StoredSeat): boolean =>
  status === "answered" || status === "reused";

/** The seat weighed exactly these options, or like this run it had none. */
export const hadOptions = (seat: StoredSeat, options: Clean[]): boolean =>
  toJson(seat.options) === toJson(options);

/** Groups the Head's decisions. It stays the same through edits, until `board new`. */
export const decisionSeries = (context: RunContext): Clean => roundOf(context, text``);

const shortOptions = (options: Clean[]): Clean[] | undefined =>
  options.length > 0 ? options.map((option) => shorten(option, 200)) : undefined;

function seatLine(seat: StoredSeat): Clean {
  const { role, scope, error, summary, recommendation } = seat;
  const question = seat.question || text`Review this.`;
  const asked = { role, question, options: shortOptions(seat.options), scope };
  if (!hasAnswered(seat)) {
    const failed = error && text`${error.code}: ${shorten(error.message, 200)}`;
    return toJson({ ...asked, failed: failed ?? text`still running` });
  }
  return toJson({
    ...asked,
    summary: summary && shorten(summary, 2400),
    recommendation: recommendation && shorten(recommendation, 1200),
    confidence: seat.confidence,
    ...(seat.complete ? {} : { sawOnlyPartOfTheEvidence: true }),
  });
}

function changedFiles({ work }: ReviewInputs): Clean[] {
  const changed = work.sources.filter(({ kind }) => kind === "diff");
  const rows = changed
    .slice(0, MAX_FILES)
    .map(({ name, change, previous }) => toJson({ path: name, change, from: previous }));
  const more = changed.length - rows.length;
  return more > 0 ? [...rows, text`(and ${more} more)`] : rows;
}

async function lastDecision(context: RunContext, inputs: ReviewInputs): Promise<Clean[]> {
  const last = lastHeadResult(context.ledger(), decisionSeries(context));
  if (!last?.decision || (await sawPrivateFile(context, inputs, last))) return [];
  const { decision, choice, rationale, wouldChangeMind, next } = last.decision;
  return [
    toJson({
      question: shorten(last.question, 600),
      scope: last.scope?.label,
      decision,
      choice: shorten(choice, 200) || undefined,
      rationale: shorten(rationale, 1200),
      wouldChangeMind: shorten(wouldChangeMind, 400) || undefined,
      next: next.slice(0, 8).map((step) => shorten(step, 300)),
    }),
  ];
}

const unlessEmpty = (name: Clean, rows: Clean[]): Source[] =>
  rows.length > 0 ? [listSource(name, rows)] : [];

/** A decision is reused while its `grounds` are the same. A new `background` does not void it. */
export async function headSources(
  context: RunContext,
  inputs: ReviewInputs,
  findings: Finding[],
): Promise<{ grounds: Source[]; background: Source[] }> {
  const options = optionsOf(context);
  const seats = roundSeats(context.ledger(), inputs.round).filter(
    (seat) => options.length === 0 || hadOptions(seat, options),
  );
  const results = roundResults(context.ledger(), inputs.round);
  const silenced: Result["seats"] = [];
  for (const result of results)
    if (await sawPrivateFile(context, inputs, result)) silenced.push(...result.seats);
  const isSilenced = ({ role, summary }: StoredSeat): boolean =>
    silenced.some((seat) => seat.role === role && seat.summary === summary);
  const lines = seats.map((seat) =>
    seatLine(isSilenced(seat) ? { ...seat, summary: LEFT_OUT, recommendation: null } : seat),
  );
  // Keep the last copy of a repeated line, so that the order shows whether a failure was fixed.
  const distinct = lines.filter((line, index) => lines.lastIndexOf(line) === index);
  const intent =
    context.options.intent ??
    seats.findLast((seat) => seat.intent && seat.scope === inputs.scope.label)?.intent;
  const claims = await loadIntent({ ...context, options: { ...context.options, intent } }, inputs);
  const grounds = [
    ...unlessEmpty(text`options`, options),
    ...unlessEmpty(text`changed files`, changedFiles(inputs)),
    ...claims.filter(({ name }) => name === "intent"),
    listSource(text`consultations`, distinct),
    listSource(
      text`findings`,
      (await withoutPrivateText(inputs, findings)).map((finding) => findingLine(finding, 300, 300)),
    ),
    ...(await runsToSend(context, inputs, await runsOfWork(context, inputs))),
  ];
  const background = [
    ...claims.filter(({ name }) => name !== "intent"),
    ...unlessEmpty(text`your last decision`, await lastDecision(context, inputs)),
  ];
  return { grounds, background };
}
