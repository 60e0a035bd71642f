import { readDismissals } from "../config/dismissals.js";
import type { Clean } from "../core/clean.js";
import type { Source } from "../core/evidence.js";
import {
  applyRuling,
  combine,
  identify,
  liveSide,
  mergeSightings,
  place,
  type Ruling,
  type Sighting,
  sameFinding,
  sealOf,
  sightingOf,
  withFinding,
} from "../core/sighting.js";
import { addToRound, clearFinding, findingsNear, type Remembered, rememberFinding } from "../ledger/findings.js";
import type { Case } from "./case.js";
import type { Run } from "./run.js";
import { showFindings } from "./show-findings.js";

/** What is known of the code in a scope before any model looks at it. */
export interface Memory {
  /** What the local checks find now. */
  local: Sighting[];
  /** Roles' earlier findings whose quoted code is still there, at its present lines. */
  earlier: Remembered[];
  /** The team's committed dismissals that still apply, placed in the same way. */
  team: Pick<Remembered, "sighting" | "ruling">[];
}

/** A finding that a role raised, that was verified and that no later review has cleared. */
export function isStanding({ sighting, cleared }: Remembered): boolean {
  return sighting.finding.verified && !cleared;
}

/** Where the scope has the sighting's quote now. Null where it is gone, or lies outside the scope. */
async function follow(sighting: Sighting, { evidence }: Case): Promise<Sighting | null> {
  const { source, verified, check } = sighting.finding;
  if (!verified || check) return sighting;
  const own = evidence.sources.filter(({ name, previous }) => name === source || previous === source);
  const placed = place(sighting, sighting.removed ? own : own.map(liveSide));
  if (placed || sighting.removed) return placed?.removed === sighting.removed ? placed : null;
  // Hunks show little of a changed file, and nothing of one that was only looked up.
  const reaches = ({ name, kind }: Source): boolean => sighting.reachedFrom.includes(name) && kind !== "text";
  const inScope = own.some(({ kind }) => kind === "diff") || evidence.sources.some(reaches);
  const file = inScope ? await evidence.lookups?.file(own[0]?.name ?? source) : null;
  return file ? place(sighting, [file]) : null;
}

async function followAll<T extends { sighting: Sighting }>(rows: T[], found: Case): Promise<T[]> {
  const followed: T[] = [];
  for (const row of rows) {
    const sighting = await follow(row.sighting, found);
    if (sighting) followed.push({ ...row, sighting });
  }
  return followed;
}

async function teamDismissals(run: Run, { origins, evidence, scope }: Case): Promise<Memory["team"]> {
  // A patch has no base of its own, and HEAD may hold the very change that it shows.
  const edited = evidence.sources.some(({ kind, name }) => kind === "diff" && name.startsWith(".advisor/"));
  const dismissals = scope.kind === "none" && edited ? [] : await readDismissals(origins.base);
  const names = evidence.sources.map((source) => source.name);
  return run.workspace.redactor.value(dismissals).map(({ id, seal, removed, reason, ...finding }) => {
    const sighting = sightingOf({ ...finding, fix: reason, roles: [], verified: true }, seal);
    return {
      sighting: { ...withFinding(sighting, { id }), removed, reachedFrom: names },
      ruling: { kind: "dismissed", severity: finding.severity, seal, reason },
    };
  });
}

/** A person's own word comes before the team's. */
function ruled(sighting: Sighting, own: Ruling | null, team: Memory["team"]): Sighting {
  const { id, check } = sighting.finding;
  const matches = (other: Sighting): boolean =>
    check || other.finding.check ? other.finding.id === id : sameFinding(other, sighting);
  return applyRuling(sighting, own ?? team.find((row) => matches(row.sighting))?.ruling ?? null);
}

/** Runs the local checks and reads the ledger's memory. The result has the checks' findings from here on. */
export async function recall(run: Run, found: Case): Promise<Memory> {
  const { ledger, project } = run.workspace;
  const [checked, dismissals] = await Promise.all([found.runChecks(), teamDismissals(run, found)]);
  const names = [
    ...found.evidence.sources.flatMap(({ name, previous }) => (previous ? [name, previous] : [name])),
    ...checked.map((finding) => finding.source),
  ];
  const rows = await followAll(findingsNear(ledger(), project, names), found);
  const team = await followAll(dismissals, found);

  const taken = new Set<Clean>();
  const byId = new Map(rows.map((row) => [row.sighting.finding.id, row]));
  const local = checked.map(({ digest, ...finding }) => {
    const seal = sealOf(digest ? [digest] : []);
    const sighting = identify(sightingOf({ ...finding, roles: [], verified: true }, seal), taken);
    const before = byId.get(sighting.finding.id);
    return ruled(withFinding(sighting, { state: before ? "open" : "new" }), before?.ruling ?? null, team);
  });
  const earlier = rows
    .filter((row) => !row.sighting.finding.check)
    .map((row) => ({ ...row, sighting: withFinding(row.sighting, { state: "open", dismissal: undefined }) }));

  const memory = { project, round: found.round };
  if (!run.options.dryRun && local.length > 0) {
    ledger().transaction(() => {
      for (const sighting of local) rememberFinding(ledger(), memory, sighting);
      addToRound(ledger(), found.round, local);
    });
  }
  showFindings(run, found, local);
  return { local, earlier, team };
}

/** The earlier findings that a role should answer for. */
export function openFindings({ earlier, team }: Memory): Remembered[] {
  return earlier.filter((row) => isStanding(row) && ruled(row.sighting, row.ruling, team).finding.state === "open");
}

/**
 * Joins what the roles raised to what was known, and records the outcome. An earlier finding stands until it is
 * resolved or refuted: raising it again, even as less severe, or saying nothing leaves it as it was.
 */
export function reconcile(run: Run, found: Case, known: Memory, raised: Sighting[], resolved: Set<Clean>): Sighting[] {
  const { project } = run.workspace;
  const ledger = run.workspace.ledger();
  const memory = { project, round: found.round };
  const unmatched = new Set(known.earlier);
  const taken = new Set([...known.local, ...known.earlier.map((row) => row.sighting)].map(({ finding }) => finding.id));
  const shown: Sighting[] = [];

  for (const sighting of mergeSightings(raised)) {
    const before = [...unmatched].find((row) => sameFinding(row.sighting, sighting));
    if (before) unmatched.delete(before);
    const current = before ? carryOver(before, sighting, resolved) : identify(sighting, taken);
    rememberFinding(ledger, memory, current);
    if (current.finding.refuted !== undefined) clearFinding(ledger, memory, current.finding.id);
    shown.push(ruled(current, before?.ruling ?? null, known.team));
  }
  for (const row of [...unmatched].filter(isStanding)) {
    const { id } = row.sighting.finding;
    if (resolved.has(id)) {
      clearFinding(ledger, memory, id);
      run.notice(`Resolved: ${id} ${row.sighting.finding.title}`);
    } else {
      rememberFinding(ledger, { project, round: row.round }, row.sighting);
      shown.push(ruled(row.sighting, row.ruling, known.team));
    }
  }
  addToRound(ledger, found.round, shown);
  return shown;
}

function carryOver(before: Remembered, again: Sighting, resolved: Set<Clean>): Sighting {
  const { id, roles } = before.sighting.finding;
  const state = before.cleared && again.finding.refuted === undefined ? "new" : "open";
  const joined = isStanding(before) && !resolved.has(id) ? combine(again, before.sighting) : again;
  const { refuted } = again.finding;
  return withFinding(joined, { id, state, refuted, roles: [...new Set([...roles, ...again.finding.roles])] });
}
