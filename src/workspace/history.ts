import { resolve } from "node:path";
import type { LogFilter, RoundRecord } from "../core/api.js";
import { Fault } from "../core/fault.js";
import type { Finding, Result } from "../core/result.js";
import { stands } from "../core/verdict.js";
import { applyRuling } from "../findings/tracked-finding.js";
import { nameInHeadFile } from "../git/revisions.js";
import { findingsByName } from "../ledger/findings.js";
import { findRecords, readRecords, type StoredRecord } from "../ledger/records.js";
import { currentRound } from "./round.js";
import { openWorkspace, type Services, type Workspace } from "./workspace.js";

const RECENT_RECORDS = 50;

export async function* readHistory(
  services: Services,
  { repository, ...filter }: LogFilter,
  order: "newest" | "oldest",
): AsyncGenerator<Result> {
  const host = { ...services.host, cwd: resolve(services.host.cwd, repository ?? ".") };
  const workspace = repository === undefined ? null : await openWorkspace({ ...services, host });
  yield* readRecords(services.ledger(), { ...filter, checkout: workspace?.checkout }, order);
}

/** The redacted name of the branch that is checked out. */
export function branchOf({ repository, redactor }: Workspace): Result["branch"] {
  return redactor.value(repository && nameInHeadFile(repository));
}

export interface LastReview {
  id: string;
  round: string | null;
  /** What it left standing, without those that were dismissed since. */
  findings: Finding[];
}

/** The last review of a change on this branch. It reads only the ledger, so that it is quick. */
export function readLastReview(workspace: Workspace): LastReview | null {
  const { checkout, project } = workspace;
  const ledger = workspace.ledger();
  const branch = branchOf(workspace);
  const isDismissed = ({ id }: Finding): boolean =>
    findingsByName(ledger, project, id).some(
      ({ tracked, ruling }) => applyRuling(tracked, ruling).finding.state === "dismissed",
    );
  for (const result of readRecords(ledger, { checkout, limit: RECENT_RECORDS }, "newest")) {
    const { id, seats, scope, command } = result;
    const isAnswered = seats.some(({ error }) => error === null);
    const isChange = scope !== null && !["none", "commit"].includes(scope.kind);
    const isReview = command === "review" || command === "convene";
    if (!id || !isReview || !isAnswered || !isChange || (result.branch ?? branch) !== branch)
      continue;
    const findings = result.findings.filter(
      (one) => one.verified && stands(one) && !isDismissed(one),
    );
    return { id, round: findRecords(ledger, id)[0]?.round ?? null, findings };
  }
  return null;
}

/** So few digits are never taken for the start of an id. */
export const isFindingNumber = (name: string): boolean => /^(#\d+|\d{1,3})$/.test(name);

export const LIST_FINDINGS = '"advisor findings" lists the findings that stand.';
export const LIST_RECORDS = '"advisor log" shows the ids of records.';

/** The only match of an id. A user may give just its start, in any letter case. */
export function findById<T>(
  find: (prefix: string) => T[],
  id: string,
  what: string,
  howToList: string,
): T {
  const prefix = id.trim().toLowerCase();
  const [first, second] = prefix === "" ? [] : find(prefix);
  if (second) {
    const message = `More than one ${what} has an id that starts with ${id}.`;
    throw new Fault("bad_usage", message, "Give more of it.");
  }
  if (first) return first;
  const kind = isFindingNumber(prefix) && what !== "record" ? "number" : "id";
  throw new Fault("bad_usage", `No ${what} has the ${kind} ${id}.`, howToList);
}

export function findRecord({ ledger }: Services, id: string): StoredRecord {
  const record = findById((prefix) => findRecords(ledger(), prefix), id, "record", LIST_RECORDS);
  if (!record.running) return record;
  throw new Fault("bad_usage", `${record.result.id} is still running.`, "Wait for it to end.");
}

/** The round of the record `id`, or the current round. */
export async function readRoundRecord(services: Services, id?: string): Promise<RoundRecord> {
  const round =
    id === undefined
      ? await currentRound(await openWorkspace(services))
      : findRecord(services, id).round;
  const results = round ? [...readRecords(services.ledger(), { round }, "oldest")] : [];
  const repository = results[0]?.repository;
  if (round && repository) return { id: round, repository, results };
  throw new Fault(
    "missing_evidence",
    "Nothing is recorded in that round. An edit starts a new one.",
    'Name a record of the round that you mean: "advisor log" shows the ids.',
  );
}
