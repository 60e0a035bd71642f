/** Compares today's work with the work on which a finding was raised, or was fixed. */
import type { Clean } from "../core/clean.js";
import { isCodeSource } from "../core/evidence.js";
import type { FindingHistory } from "../findings/history.js";
import { comparable, withoutSpaces } from "../findings/passages.js";
import type { TrackedFinding } from "../findings/tracked-finding.js";
import { editPresence, isPartlyUndone, lacksDiff, type Versions } from "./edit-presence.js";
import type { Snapshot } from "./snapshot.js";
import type { Work } from "./work.js";

/** The work on which a finding was raised, and the name that its file had there. */
export interface Raised {
  snapshot: Snapshot;
  path: Clean;
}

export type FixState = "kept" | "edited" | "undone";

/** A file in the two snapshots and today, each under its own name. Null if one is unknown. */
async function readVersions(
  work: Work,
  [before, after]: [Snapshot, Snapshot],
  [oldName, name, nameToday]: [string, string, string],
): Promise<Versions | null> {
  const read = async (snapshot: Snapshot, path: string) =>
    (await work.read(snapshot, [path])).get(path);
  const old = await read(before, oldName);
  const edited = await read(after, name);
  const now = await read(work.snapshot, nameToday);
  return old && edited && now ? { path: nameToday, before: old, after: edited, now } : null;
}

/** The change brought in the quoted code, which is still there, though its lines may break elsewhere. */
function addsQuote({ finding }: TrackedFinding, before: string[], now: string[]): boolean {
  const has = (lines: string[]): boolean =>
    comparable(lines.join("")).includes(comparable(finding.quote));
  return has(now) && !has(before);
}

/** Today's work has some of the change on which a finding was raised. In doubt it does. */
export async function hasChange(
  work: Work,
  { snapshot, path }: Raised,
  today: TrackedFinding,
): Promise<boolean> {
  const diffs = snapshot.sources.filter(({ kind }) => kind === "diff");
  // Any file of the change may have caused a finding in code that was only looked up.
  const causes = today.lookedUp ? diffs : diffs.filter(({ name }) => name === path);
  if (causes.length === 0) return true;
  const base = { ...snapshot, files: {}, sources: [] };
  for (const cause of causes) {
    const { name, previous } = cause;
    const nameToday = name === path ? today.finding.source : name;
    // A summarized file has no lines to compare.
    if (work.sources.some((one) => one.name === nameToday && one.state !== "whole")) return true;
    if (snapshot.diffsApply && work.snapshot.diffsApply) {
      if (!(await work.changedFiles(snapshot))?.includes(name)) return true;
      const versions = await readVersions(work, [base, snapshot], [previous, name, nameToday]);
      if (!versions || editPresence(versions) !== "none") return true;
      if (name === path && addsQuote(today, versions.before, versions.now)) return true;
    } else {
      const now = (await work.read(work.snapshot, [nameToday])).get(nameToday);
      const diff = work.shownLines(cause);
      if (!now || !lacksDiff(diff, now, work.snapshot.diffsApply)) return true;
      const before = diff.filter(({ mark }) => mark !== "+").map(({ text }) => text);
      if (name === path && !today.lookedUp && addsQuote(today, before, now)) return true;
    }
  }
  return false;
}

/** Today's work continues the work on which a finding was raised, even if its lines were edited. */
export async function isSameWork(
  work: Work,
  { branch }: FindingHistory,
  raised: Raised[],
): Promise<boolean> {
  if (raised.length === 0) return true;
  const addedLines = ({ sources }: Snapshot): string[] =>
    sources.filter(isCodeSource).flatMap((source) =>
      work
        .shownLines(source)
        .filter(({ mark, text }) => (mark === "+" || source.kind === "file") && /\w{3}/.test(text))
        .map(({ text }) => `${source.name} ${withoutSpaces(text)}`),
    );
  const today = new Set(addedLines(work.snapshot));
  const sharesLines = ({ snapshot }: Raised): boolean =>
    addedLines(snapshot).some((line) => today.has(line));
  return raised.some(sharesLines) || (branch !== null && (await work.continuesBranch(branch)));
}

/** Nobody knows which part of an edit was the fix, so it is undone as soon as any part is. */
export async function stateOfFix(
  work: Work,
  { from, to, files }: FindingHistory["fixes"][number],
): Promise<FixState> {
  if (to === work.hash) return "kept";
  const [unfixed, fixed] = [work.find(from), work.find(to)];
  if (!unfixed || !fixed) return "edited";
  // One call of git for each snapshot loads all of the files.
  await Promise.all([unfixed, fixed, work.snapshot].map((one) => work.read(one, files)));
  let state: FixState = "kept";
  for (const path of files) {
    const versions = await readVersions(work, [unfixed, fixed], [path, path, path]);
    if (versions && editPresence(versions) === "all") continue;
    if (versions && isPartlyUndone(versions)) return "undone";
    state = "edited";
  }
  return state;
}

/** The files of the change that are now as they were before it. */
export async function revertedFiles(work: Work, raised: Raised | undefined): Promise<Clean[]> {
  if (!raised?.snapshot.diffsApply || !work.snapshot.diffsApply) return [];
  const { commit, sources } = raised.snapshot;
  const changed = await work.changedFiles({ commit, files: {} });
  const diffs = sources.filter(({ kind }) => kind === "diff");
  const reverted: Clean[] = [];
  for (const { name } of diffs) {
    if (!changed || changed.includes(name)) continue;
    // A narrower scope, such as --staged, leaves a file out without reverting it.
    if (!(await work.isStillInWorkingTree(raised.snapshot, name))) reverted.push(name);
  }
  return reverted;
}
