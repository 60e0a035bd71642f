import { readDismissals } from "../config/dismissals.js";
import type { Roster } from "../config/roles/roster.js";
import type { Clean } from "../core/clean.js";
import { atLeast, type LocalFinding } from "../core/finding.js";
import { blockingSeverity } from "../core/verdict.js";
import { comparableText } from "../findings/filler.js";
import { followQuote } from "../findings/follow.js";
import {
  currentFindings,
  type EarlierFinding,
  type KnownFindings,
  NO_HISTORY,
  type StoredFinding,
  sameLocalFinding,
  undismissed,
  withRulings,
} from "../findings/history.js";
import { shortHash } from "../findings/locate.js";
import {
  assignId,
  bySeverity,
  dismissalHash,
  type Ruling,
  type TrackedFinding,
  track,
  withFinding,
  withNumber,
} from "../findings/tracked-finding.js";
import { addToRound, findingsNear, saveFindings } from "../ledger/findings.js";
import type { Work } from "../memory/work.js";
import { followMove, rememberLocation } from "../workspace/moved-project.js";
import { findSubject, type Inputs, loadInputs } from "./inputs.js";
import type { ResultPart, Run, RunContext } from "./run.js";
import { describeCoverage } from "./turns/role-turn.js";

/** What specialists and the Head work from. */
export interface ReviewInputs extends Inputs {
  roster: Roster;
  known: KnownFindings;
  work: Work;
}

/** `check`: the local checks. In a git hook, the roles' standing findings count too. */
export async function check({ context, add }: Run): Promise<void> {
  const subject = add(await findSubject(context, context.options));
  const inputs = add(await loadInputs(context, subject));
  const known = add(await loadKnownFindings(context, inputs));
  const findings = context.options.hook ? currentFindings(known) : known.local;
  add({
    result: { ...describeFindings(context, inputs, findings), notices: editedNotices(known) },
  });
}

/** For a run in which no model is asked about the findings whose code was edited. */
export function editedNotices(known: KnownFindings): string[] {
  return undismissed(known, "edited").map(
    ({ tracked: { finding } }) =>
      `The code of finding ${finding.number ?? finding.id} (${finding.title}) was edited. ` +
      "The next review checks it.",
  );
}

async function loadTeamDismissals(
  { redactor }: RunContext,
  { baseFiles, evidence }: Inputs,
): Promise<KnownFindings["team"]> {
  const reviewedFiles = evidence.sources.map((source) => source.name);
  const team: KnownFindings["team"] = [];
  for (const dismissal of redactor.value(await readDismissals(baseFiles))) {
    const { seal: codeHash, removed, reason, ...finding } = dismissal;
    const written = track({ ...finding, fix: reason, roles: [], verified: true }, codeHash);
    const searched = { ...written, removed, lookedUp: true, reviewedFiles };
    const tracked = finding.check ? written : (await followQuote(searched, evidence))?.tracked;
    const ruling: Ruling = { kind: "dismissed", severity: finding.severity, codeHash, reason };
    if (tracked && dismissalHash(tracked) === codeHash) team.push({ tracked, ruling });
  }
  return team;
}

/** Gives each of the local checks' findings the id and the ruling that it had before. */
function recognize(
  checked: LocalFinding[],
  stored: StoredFinding[],
  team: KnownFindings["team"],
  { transcript, secrets }: Inputs["evidence"],
): TrackedFinding[] {
  const usedIds = new Set(stored.map(({ tracked }) => tracked.finding.id));
  const unmatched = new Map<Clean, StoredFinding[]>();
  for (const row of stored) {
    const key = dismissalHash(row.tracked);
    if (row.tracked.finding.check) unmatched.set(key, [...(unmatched.get(key) ?? []), row]);
  }
  const tokens = new Set(secrets.flatMap(({ sure, digest }) => (sure ? digest : [])));
  return checked.map(({ digest, ...finding }) => {
    // The same words in another session are another finding.
    const session = finding.source === transcript?.source.name ? transcript.info.path : null;
    const tracked = track({ ...finding, roles: [], verified: true }, shortHash(undefined, session));
    if (digest !== undefined) {
      tracked.secretHash = shortHash(digest, session);
      tracked.unguessable = finding.check !== "secret" || tokens.has(digest);
    }
    const candidates = unmatched.get(dismissalHash(tracked)) ?? [];
    const index = candidates.findIndex((row) => sameLocalFinding(row.tracked, tracked));
    const [before] = index < 0 ? [] : candidates.splice(index, 1);
    if (!before) return withRulings(assignId(tracked, usedIds), null, team);
    const { id, number } = before.tracked.finding;
    return withRulings(withFinding(tracked, { id, number, state: "open" }), before.ruling, team);
  });
}

async function followAll(
  context: RunContext,
  inputs: Inputs,
  stored: StoredFinding[],
): Promise<EarlierFinding[]> {
  if (stored.length === 0) return [];
  const { followFinding } = await import("../memory/finding-status.js");
  const { Work } = await import("../memory/work.js");
  const work = await Work.open(context, inputs.scope, inputs.evidence);
  const quotesIntent = stored.some(({ tracked }) => tracked.lookedUp && !tracked.inCode);
  const intent = quotesIntent
    ? await (await import("./intent.js")).loadIntent(context, inputs)
    : [];
  const earlier: EarlierFinding[] = [];
  for (const row of stored) {
    const followed = await followFinding(work, row, intent);
    if (followed) earlier.push(followed);
  }
  return earlier;
}

/** Runs the local checks, saves their findings, and reads earlier findings and dismissals. */
export async function loadKnownFindings(
  context: RunContext,
  inputs: Inputs,
): Promise<KnownFindings & { result: ResultPart }> {
  const { ledger, project } = context;
  const { evidence, round } = inputs;
  const [checked, team] = await Promise.all([
    inputs.runChecks(),
    loadTeamDismissals(context, inputs),
    followMove(context),
  ]);
  const stored = findingsNear(ledger(), project, [
    ...evidence.sources.flatMap(({ name, previous = name }) => [name, previous]),
    ...checked.map((finding) => finding.source),
  ]);
  if (stored.length + checked.length > 0) await rememberLocation(context);

  let local = recognize(checked, stored, team, evidence);
  if (!context.options.dryRun && local.length > 0) {
    const rows = local.map((tracked) => ({ tracked, history: NO_HISTORY, cleared: false }));
    ledger().transaction(() => {
      const numbers = saveFindings(ledger(), { project, round }, rows);
      local = local.map((tracked) => withNumber(tracked, numbers));
      addToRound(ledger(), round, local);
    });
  }

  const others = stored.filter((row) => !row.tracked.finding.check);
  const earlier = await followAll(context, inputs, others);
  // The checks read all of a transcript, so the limits of its digest do not apply to them.
  const isCheck = context.command === "check";
  const read = evidence.sources.filter((source) => !isCheck || source.kind !== "transcript");
  const result = {
    ...describeFindings(context, inputs, local),
    ...describeCoverage(context, read),
  };
  return { local, earlier, others, team, result };
}

/** Withholds what the transcript's agent was already told, unless it can block. */
export function describeFindings(
  { options }: RunContext,
  { evidence }: Inputs,
  all: TrackedFinding[],
): Required<Pick<ResultPart, "findings" | "withheld">> {
  const advice = (evidence.transcript?.advice ?? []).map(({ severity, text }) => ({
    severity,
    text: comparableText(text),
  }));
  const findings = all
    .map(({ finding }) => finding)
    .filter(({ title, severity }) => {
      const wasTold = advice.some(
        (given) => atLeast(given.severity, severity) && given.text.includes(comparableText(title)),
      );
      return !wasTold || atLeast(severity, blockingSeverity(options.failOn));
    });
  return { findings: findings.sort(bySeverity), withheld: all.length - findings.length };
}
