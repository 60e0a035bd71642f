import * as z from "zod/mini";
import { type Clean, hashOf, oneLine, type Sanitized, slice, text } from "../core/clean.js";
import { atLeast, rank, SEVERITIES } from "../core/finding.js";
import { type Finding, findingSchema } from "../core/result.js";
import { samePoint } from "./same-point.js";

/** A finding, with what is needed to recognize it after the code has moved. */
export const trackedFindingSchema = z.object({
  finding: findingSchema,
  lastLine: z.number(),
  /** Its quote has lines that the change removes. */
  removed: z.boolean(),
  /** It is in a diff or a file, not in a log, a transcript or other text. */
  inCode: z._default(z.boolean(), true),
  /** A hash of the whole quoted lines, as they were sent. */
  codeHash: z.string(),
  /** The same with the secrets that were redacted there. The ledger stores it encrypted. */
  secretHash: z.optional(z.string()),
  /** Those secrets are all random tokens or keys, so `secretHash` cannot confirm a guess. */
  unguessable: z.optional(z.boolean()),
  /** Hashes of the lines around it. */
  nearbyLines: z.array(z.string()),
  /** How many lines of its source contain the start of its quote. */
  occurrences: z.number(),
  /** It is outside the evidence, in code that a model looked up. */
  lookedUp: z.boolean(),
  /** The sources that were under review when it last stood. */
  reviewedFiles: z.array(z.string()),
});
export type TrackedFinding = Sanitized<z.infer<typeof trackedFindingSchema>>;

/** A person's decision on a finding, with the severity and the code that the person saw. */
export const rulingSchema = z.object({
  kind: z.enum(["dismissed", "accepted"]),
  severity: z.enum(SEVERITIES),
  codeHash: z.string(),
  reason: z.string(),
});
export type Ruling = Sanitized<z.infer<typeof rulingSchema>>;

export function withFinding(tracked: TrackedFinding, change: Partial<Finding>): TrackedFinding {
  return { ...tracked, finding: { ...tracked.finding, ...change } };
}

export function withNumber(tracked: TrackedFinding, numbers: Map<Clean, number>): TrackedFinding {
  return withFinding(tracked, { number: numbers.get(tracked.finding.id) ?? null });
}

/** A dismissal lapses when this changes. */
export function dismissalHash({ secretHash, codeHash }: TrackedFinding): Clean {
  return secretHash ?? codeHash;
}

/** Starts to track a finding at the place that it names, without searching for its quote. */
export function track(
  finding: Omit<Finding, "id" | "number" | "state" | "replacement" | "models">,
  codeHash = text``,
): TrackedFinding {
  return {
    finding: {
      id: text``,
      number: null,
      models: [],
      replacement: text``,
      ...finding,
      state: "new",
    },
    lastLine: finding.line,
    removed: false,
    inCode: false,
    codeHash,
    nearbyLines: [],
    occurrences: 0,
    lookedUp: false,
    reviewedFiles: [],
  };
}

/** Gives a finding an unused id, made from what it says and not from its line number. */
export function assignId(tracked: TrackedFinding, usedIds: Set<Clean>): TrackedFinding {
  const { source, quote, title, check, verified } = tracked.finding;
  for (let attempt = 0; ; attempt++) {
    const hash = hashOf(
      source,
      oneLine(quote),
      check ?? title,
      verified,
      tracked.codeHash,
      attempt,
    );
    const id = slice(hash, 0, 8);
    if (usedIds.has(id)) continue;
    usedIds.add(id);
    return withFinding(tracked, { id });
  }
}

/** Unverified findings have no true place, so only their quotes are compared. */
function samePlace(a: TrackedFinding, b: TrackedFinding): boolean {
  if (a.finding.verified !== b.finding.verified) return false;
  if (!a.finding.verified) return oneLine(a.finding.quote) === oneLine(b.finding.quote);
  const overlap = a.finding.line <= b.lastLine && b.finding.line <= a.lastLine;
  return a.finding.source === b.finding.source && a.removed === b.removed && overlap;
}

/** The same point at the same place. Both must have been located in the same version. */
export function sameFinding(a: TrackedFinding, b: TrackedFinding): boolean {
  return samePlace(a, b) && samePoint(a.finding, b.finding);
}

/** The one with the shorter quote, so that an edit next to the fault does not clear it. */
function narrower(a: TrackedFinding, b: TrackedFinding): TrackedFinding {
  const longer = b.lastLine - b.finding.line - (a.lastLine - a.finding.line);
  return longer < 0 || (longer === 0 && !a.finding.edit && b.finding.edit) ? b : a;
}

/** One finding from two: the words of the more severe (or the first), and the roles of both. */
export function combine(
  first: TrackedFinding,
  second: TrackedFinding,
  place = narrower(first, second),
): TrackedFinding {
  const [a, b] = [first.finding, second.finding];
  const ranked = rank(b.severity) > rank(a.severity) ? ([b, a] as const) : ([a, b] as const);
  const [{ severity, title, why, fix }] = ranked;
  // A replacement fits only the quote that it came with.
  const { quote, line } = place.finding;
  const { replacement, edit } =
    ranked.find((one) => one.edit && one.quote === quote && one.line === line) ?? place.finding;
  return withFinding(place, { severity, title, why, fix, replacement, edit, ...raisersOf(a, b) });
}

export function raisersOf(a: Finding, b: Finding): Pick<Finding, "roles" | "models"> {
  return {
    roles: [...new Set([...a.roles, ...b.roles])],
    models: [...new Set([...a.models, ...b.models])],
  };
}

export function combineDuplicates(all: TrackedFinding[]): TrackedFinding[] {
  const distinct: TrackedFinding[] = [];
  for (const tracked of all) {
    const index = distinct.findIndex((other) => sameFinding(other, tracked));
    const duplicate = distinct[index];
    if (duplicate) distinct[index] = combine(duplicate, tracked);
    else distinct.push(tracked);
  }
  return distinct;
}

/** A dismissal covers only what the person saw: no higher severity, other code or other secret. */
export function applyRuling(tracked: TrackedFinding, ruling: Ruling | null): TrackedFinding {
  const { finding } = tracked;
  const covers =
    ruling?.codeHash === dismissalHash(tracked) && atLeast(ruling.severity, finding.severity);
  if (covers && ruling.kind === "dismissed") {
    return withFinding(tracked, { state: "dismissed", dismissal: ruling.reason });
  }
  const isTakenBack = ruling !== null && finding.state === "dismissed";
  return isTakenBack ? withFinding(tracked, { state: "open", dismissal: undefined }) : tracked;
}

export function bySeverity(a: Finding, b: Finding): number {
  return rank(b.severity) - rank(a.severity) || Number(b.verified) - Number(a.verified);
}
