/** Decides what an earlier finding means for today's work. It depends on content, not on order. */

import { extname } from "node:path";
import { isCodeSource, type Source } from "../core/evidence.js";
import { isDocs } from "../core/file-kinds.js";
import { withLines } from "../evidence/redacted.js";
import { followQuote, sourcesOf } from "../findings/follow.js";
import type { EarlierFinding, StoredFinding } from "../findings/history.js";
import { locateAgain } from "../findings/locate.js";
import { type TrackedFinding, withFinding } from "../findings/tracked-finding.js";
import { changedSince } from "./changed-since.js";
import {
  type FixState,
  hasChange,
  isSameWork,
  type Raised,
  revertedFiles,
  stateOfFix,
} from "./since-raised.js";
import type { Work } from "./work.js";

const EXCERPT_LINES = 6;

/**
 * Null if the finding has nothing to do with today's evidence, as on another branch.
 * `intent` is what the change is said to be for, which a finding may quote too.
 */
export async function followFinding(
  work: Work,
  stored: StoredFinding,
  intent: Source[],
): Promise<EarlierFinding | null> {
  const { history, cleared } = stored;
  const raised = history.raised.flatMap(({ snapshot: hash, path }) => {
    const snapshot = work.find(hash);
    return snapshot ? [{ snapshot, path }] : [];
  });
  const tracked = withFinding(followRename(work, stored.tracked, raised), {
    state: "open",
    dismissal: undefined,
  });
  const earlier = { ...stored, tracked, excerpt: null, changedSince: [], reverted: [], undone: [] };
  if (!tracked.finding.verified) return { ...earlier, status: "unverified" };

  const found = await followQuote(tracked, {
    sources: [...work.sources, ...intent],
    lookups: work.lookups,
  });
  // A narrowed run leaves findings in other files alone, unless its own files caused them.
  if (work.scope.only && sourcesOf(tracked, work.sources).length === 0) {
    const names = new Set(work.sources.map(({ name }) => name));
    const isCause = tracked.reviewedFiles.every((name) => names.has(name) || isDocs(name));
    const isNamed = (await work.scope.only.select([tracked.finding.source])).size > 0;
    if (!found || !(isCause || isNamed)) return null;
  }
  if (!found || !(await hasAnyChange(work, raised, found.tracked))) {
    if (cleared) return null;
    // The quote can be there without its change if the lines around it were edited.
    const status = found ? "edited" : await whyMissing(work, tracked, raised.at(-1));
    if (!status || !(await isSameWork(work, history, raised))) return null;
    // The same patch with fewer unchanged lines can lose a quote, though nothing was edited.
    const mayBeUnchanged =
      !found && status === "edited" && tracked.inCode && !work.snapshot.diffsApply;
    const changes = mayBeUnchanged ? await changesSince(work, raised) : [];
    if (isAsRaised(changes) && sourcesOf(tracked, work.sources).length > 0)
      return { ...earlier, status: "standing", changedSince: changes };
    return { ...earlier, tracked: found?.tracked ?? tracked, status };
  }

  const changes = await changesSince(work, raised);
  const fixes = await Promise.all(history.fixes.map((fix) => stateOfFix(work, fix)));
  return {
    ...earlier,
    tracked: found.tracked,
    status: isAsRaised(changes) ? "standing" : statusAfterFixes(stored, fixes),
    excerpt: excerptAround(found.tracked, found.source),
    changedSince: changes,
    reverted: await revertedFiles(work, raised.at(-1)),
    undone: history.fixes.filter((_, index) => fixes[index] === "undone"),
  };
}

function changesSince(work: Work, raised: Raised[]): Promise<string[][]> {
  return Promise.all(raised.map((one) => changedSince(work, one)));
}

const isAsRaised = (changes: string[][]): boolean => changes.some((names) => names.length === 0);

/** Git compares with the base, so after a second rename it no longer knows the finding's name. */
function followRename(work: Work, tracked: TrackedFinding, raised: Raised[]): TrackedFinding {
  if (sourcesOf(tracked, work.sources).length > 0) return tracked;
  const namesAtBase = raised.map(
    ({ snapshot, path }) => snapshot.sources.find(({ name }) => name === path)?.previous,
  );
  const today = work.sources.find(({ name, previous = name }) => namesAtBase.includes(previous));
  return today && !tracked.lookedUp ? withFinding(tracked, { source: today.name }) : tracked;
}

async function hasAnyChange(work: Work, raised: Raised[], today: TrackedFinding): Promise<boolean> {
  for (const one of raised) if (await hasChange(work, one, today)) return true;
  return raised.length === 0;
}

function statusAfterFixes(
  { history, cleared }: StoredFinding,
  fixes: FixState[],
): EarlierFinding["status"] {
  // Findings from ledger format 1 have no history, only the mark that they were cleared.
  if (fixes.includes("kept") || (cleared && history.raised.length === 0)) return "fixed";
  return fixes.includes("edited") ? "edited" : "standing";
}

function excerptAround({ finding, lastLine }: TrackedFinding, source: Source): Source {
  const lines = source.lines.filter(
    ({ number }) => number >= finding.line - EXCERPT_LINES && number <= lastLine + EXCERPT_LINES,
  );
  return withLines(source, lines);
}

/** Why a finding's quote is not in today's evidence. Null if that is just about other code. */
async function whyMissing(
  work: Work,
  tracked: TrackedFinding,
  raised: Raised | undefined,
): Promise<"edited" | "gone" | null> {
  const { source } = tracked.finding;
  const [own] = sourcesOf(tracked, work.sources);
  if (own && (!isCodeSource(own) || own.state !== "whole")) return null;
  if (own && (own.kind === "diff" || !work.lookups)) return "edited";
  const isWorkInHand = work.scope.kind === "work" || work.scope.kind === "diff";
  if (!tracked.inCode || (!own && !isWorkInHand)) return null;

  const file = await work.lookups?.file(source);
  const hasQuote = !!file && locateAgain({ ...tracked, removed: false }, [file]) !== null;
  // A finding about removed lines holds while the file lacks them.
  const isQuoteAsRaised = hasQuote !== tracked.removed;
  if (own) return isQuoteAsRaised ? null : "edited";
  if (!raised?.snapshot.diffsApply) return null;
  if (isQuoteAsRaised && (await hasChange(work, raised, tracked))) return null;
  const mayBeItsFile = ({ name, change }: Source): boolean =>
    change === "added" &&
    extname(name) === extname(source) &&
    !tracked.reviewedFiles.includes(name);
  return !file && work.sources.some(mayBeItsFile) ? "edited" : "gone";
}
