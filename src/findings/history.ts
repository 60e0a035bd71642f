import * as z from "zod/mini";
import type { Clean, Sanitized } from "../core/clean.js";
import type { Source } from "../core/evidence.js";
import {
  applyRuling,
  dismissalHash,
  type Ruling,
  sameFinding,
  type TrackedFinding,
} from "./tracked-finding.js";

/** What has happened to a role's finding. `snapshot`, `from` and `to` are hashes of snapshots. */
export const historySchema = z.object({
  /** The work on which it was raised, and its file's name there. The latest comes last. */
  raised: z.array(z.object({ snapshot: z.string(), path: z.string() })),
  /** The edits that a review accepted as its fix. */
  fixes: z.array(z.object({ from: z.string(), to: z.string(), files: z.array(z.string()) })),
  /** The branch on which it last stood. */
  branch: z.nullable(z.string()),
  /** The row of the record since which it stands. */
  since: z.number(),
});
export type FindingHistory = Sanitized<z.infer<typeof historySchema>>;

export const NO_HISTORY: FindingHistory = { raised: [], fixes: [], branch: null, since: 0 };

/** A finding as the ledger has it. */
export interface StoredFinding {
  tracked: TrackedFinding;
  history: FindingHistory;
  /** A result has listed it as fixed, and it has not stood since. */
  cleared: boolean;
  ruling: Ruling | null;
}

/** A role's earlier finding in today's work. */
export interface EarlierFinding extends StoredFinding {
  /**
   * - `standing`: it counts against the work.
   * - `edited`: its code or its fix was edited, so the next review is asked about it.
   * - `gone`: its change was taken out of the work.
   * - `fixed`: a review resolved it, and that fix is still there.
   * - `unverified`: its quote was never found. It is kept only for its id and its ruling.
   */
  status: "standing" | "edited" | "gone" | "fixed" | "unverified";
  /** The lines around its quote. Null if the quote is no longer there. */
  excerpt: Source | null;
  /** For each time that it was raised, the sources and files that have changed since. */
  changedSince: string[][];
  /** The files of its change that are now as they were before that change. */
  reverted: Clean[];
  /** Its fixes that are undone. */
  undone: FindingHistory["fixes"];
}

/** What is known about the code in a scope before any model sees it. */
export interface KnownFindings {
  /** What the local checks find now. */
  local: TrackedFinding[];
  earlier: EarlierFinding[];
  /** The ledger's other findings near this code, such as those of other branches. */
  others: StoredFinding[];
  /** The team's committed dismissals that still apply, with today's line numbers. */
  team: { tracked: TrackedFinding; ruling: Ruling }[];
}

/** The user's own ruling comes first. A teammate's model may have quoted more or fewer lines. */
export function withRulings(
  tracked: TrackedFinding,
  own: Ruling | null,
  team: KnownFindings["team"],
): TrackedFinding {
  const shared = team.find(({ tracked: other }) =>
    tracked.finding.check || other.finding.check
      ? sameLocalFinding(other, tracked)
      : sameFinding(other, tracked),
  );
  const teamRuling = shared ? { ...shared.ruling, codeHash: dismissalHash(tracked) } : null;
  return applyRuling(tracked, own ?? teamRuling);
}

export function sameLocalFinding(a: TrackedFinding, b: TrackedFinding): boolean {
  // The team's dismissal of a secret in a private file has no quote.
  const fields = ["check", "source", ...(a.finding.quote ? ["quote" as const] : [])] as const;
  const sameWords = fields.every((field) => a.finding[field] === b.finding[field]);
  return sameWords && dismissalHash(a) === dismissalHash(b);
}

/** The earlier findings with one of these statuses that nobody has dismissed. */
export function undismissed(
  { earlier, team }: KnownFindings,
  ...statuses: EarlierFinding["status"][]
): EarlierFinding[] {
  return earlier.filter(
    ({ status, tracked, ruling }) =>
      statuses.includes(status) && withRulings(tracked, ruling, team).finding.state !== "dismissed",
  );
}

/** The local checks' findings and the roles' standing ones, dismissed or not. */
export function currentFindings({ local, earlier, team }: KnownFindings): TrackedFinding[] {
  const standing = earlier.filter(({ status }) => status === "standing");
  return [...local, ...standing.map(({ tracked, ruling }) => withRulings(tracked, ruling, team))];
}
