/** Finds what a follow-up goes on from: the chain of records, and the finding if there is one. */
import { Fault } from "../../core/fault.js";
import type { Finding, Result } from "../../core/result.js";
import { listWorktrees } from "../../git/worktrees.js";
import { findRecords, readRecords } from "../../ledger/records.js";
import { LIST_RECORDS } from "../../workspace/history.js";
import { findShown } from "../../workspace/shown.js";
import type { ResultPart, RunContext } from "../run.js";

/** Older turns than these would rarely fit into a request. */
const MAX_TURNS = 100;

export interface Thread {
  /** The consultations, newest first. Each followed the next. */
  turns: Result[];
  /** The one finding that the first turn was about. Its record is then the last turn. */
  finding: Finding | null;
  result: ResultPart;
}

/** A model answered in it. A refusal, a failed call and a check have nothing to go on from. */
function isConsultation({ seats }: Result): boolean {
  return seats.some(({ status }) => status === "answered" || status === "reused");
}

function lastConsultation({ ledger, checkout }: RunContext): Result {
  for (const result of readRecords(ledger(), { checkout }, "newest"))
    if (isConsultation(result)) return result;
  throw new Fault(
    "missing_evidence",
    "There is nothing to go on from: no model has answered here yet.",
    "Ask without -c, or name a record or a finding with --about.",
  );
}

/** Another repository has its own rules on what is private, so its records stay there. */
async function isOwnRecord(
  { host, root, redactor }: RunContext,
  { repository }: Result,
): Promise<boolean> {
  const isAt = (folder: string): boolean => redactor.text(folder) === repository;
  return isAt(root) || (await listWorktrees(host)).some(isAt);
}

async function namedStart(
  context: RunContext,
  name: string | number,
): Promise<Result & { finding?: Finding }> {
  const { result } = await findShown(context, name);
  if (result.finding) return result;
  if (!(await isOwnRecord(context, result))) {
    const message = `${name} is a record of another repository or folder.`;
    throw new Fault("bad_usage", message, "Ask in the place where it was made.");
  }
  if (isConsultation(result) || result.findings.length > 0) return result;
  const message = `There is nothing to go on from: ${result.id} has no answer and no finding.`;
  throw new Fault("missing_evidence", message, LIST_RECORDS);
}

export async function findThread(context: RunContext): Promise<Thread> {
  const { about, continue: goesOn } = context.options;
  if (about !== undefined && goesOn)
    throw new Fault("bad_usage", "-c and --about both say what to go on from.", "Use one of them.");
  const start: Result & { finding?: Finding } =
    about === undefined ? lastConsultation(context) : await namedStart(context, about);
  const { id = null, number } = start.finding ?? {};
  const follows = { record: start.id, finding: id, ...(number && { number }) };

  const turns: Result[] = [];
  const notices: string[] = [];
  let link: Result["follows"] = follows;
  while (link && !link.finding && turns.length < MAX_TURNS) {
    const earlier: Result | undefined = findRecords(context.ledger(), `${link.record}`)[0]?.result;
    if (!earlier) break;
    turns.push(earlier);
    link = earlier.follows;
  }
  let finding: Finding | null = null;
  if (link?.finding) {
    const shown = link === follows ? start : await prunable(findShown(context, link.finding));
    finding = shown?.finding ?? null;
    if (shown?.id && finding) turns.push(shown);
  }
  if (link && !finding)
    notices.push(
      "The start of this conversation was pruned or is too far back, so it was not sent.",
    );
  return { turns, finding, result: { follows, notices } };
}

/** A finding that was fixed may have been pruned since. */
function prunable(
  shown: ReturnType<typeof findShown>,
): Promise<(Result & { finding?: Finding }) | null> {
  return shown.then(
    ({ result }) => result,
    (error) =>
      error instanceof Fault && error.code === "bad_usage" ? null : Promise.reject(error),
  );
}
