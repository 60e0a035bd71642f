import { type Clean, oneLine, slice, text } from "./clean.js";
import type { Source } from "./evidence.js";
import { hashOf } from "./hash.js";
import { locate } from "./quotes.js";
import type { Finding } from "./result.js";
import { samePoint } from "./same-point.js";
import { atLeast, rank, type Severity } from "./severity.js";

/** A finding, with what it takes to know it again after the code has moved. */
export interface Sighting {
  finding: Finding;
  lastLine: number;
  /** Its quote holds lines that the change removes. */
  removed: boolean;
  /** A hash of the secrets that were taken out of the quoted lines; empty where there were none. */
  seal: Clean;
  /** For a finding in a file that was only looked up: the sources that were under review. */
  reachedFrom: Clean[];
}

/** A person's word on a finding, with the severity and the seal that it had then. */
export interface Ruling {
  kind: "dismissed" | "accepted";
  severity: Severity;
  seal: Clean;
  reason: Clean;
}

export function withFinding(sighting: Sighting, change: Partial<Finding>): Sighting {
  return { ...sighting, finding: { ...sighting.finding, ...change } };
}

export function sealOf(digests: string[]): Clean {
  return slice(hashOf(digests), 0, digests.length > 0 ? 8 : 0);
}

/** The source as it is after the change. */
export function liveSide(source: Source): Source {
  return { ...source, lines: source.lines.filter((line) => line.mark !== "-") };
}

/** The sighting at the place where these sources have its quote, or null where they do not have it. */
export function place(sighting: Sighting, sources: Source[]): Sighting | null {
  const located = locate(sighting.finding.quote, sources, sighting.finding);
  if (!located) return null;
  const { source, line, lastLine, quote } = located;
  const secrets = source.hits.filter((hit) => hit.line <= lastLine && hit.lastLine >= line);
  return {
    ...withFinding(sighting, { source: source.name, line, quote, verified: true }),
    lastLine,
    removed: located.removed || !locate(quote, [liveSide(source)], sighting.finding),
    seal: sealOf(secrets.map((hit) => hit.digest)),
  };
}

/** A finding that is taken at its word: one that is not yet placed, or one that our own code placed. */
export function sightingOf(finding: Omit<Finding, "id" | "state">, seal = text``): Sighting {
  const unplaced = { lastLine: finding.line, removed: false, reachedFrom: [] };
  return { finding: { id: text``, ...finding, state: "new" }, seal, ...unplaced };
}

/** A first id, from what the finding says and not from where it stands. `taken` ids are passed over. */
export function identify(sighting: Sighting, taken: Set<Clean>): Sighting {
  const { source, quote, title, check, verified } = sighting.finding;
  for (let twin = 0; ; twin++) {
    const id = slice(hashOf(source, oneLine(quote), check ?? title, verified, sighting.seal, twin), 0, 8);
    if (taken.has(id)) continue;
    taken.add(id);
    return withFinding(sighting, { id });
  }
}

function samePlace(a: Sighting, b: Sighting): boolean {
  const [first, second] = [a.finding, b.finding];
  if (first.source !== second.source || first.verified !== second.verified) return false;
  if (!first.verified) return oneLine(first.quote) === oneLine(second.quote);
  return a.removed === b.removed && first.line <= b.lastLine && second.line <= a.lastLine;
}

/** The same point at the same place. Both must have been placed in the same state of the code. */
export function sameFinding(a: Sighting, b: Sighting): boolean {
  return samePlace(a, b) && samePoint(a.finding, b.finding);
}

/** One finding out of two: the words of the more severe, the id of the first, the roles of both. */
export function combine(first: Sighting, second: Sighting): Sighting {
  const lead = rank(second.finding.severity) > rank(first.finding.severity) ? second : first;
  const roles = [...new Set([...first.finding.roles, ...second.finding.roles])];
  // It falls only if every role that raised it saw it refuted.
  const refuted = second.finding.refuted === undefined ? undefined : first.finding.refuted;
  return withFinding(lead, { id: first.finding.id, roles, refuted });
}

export function mergeSightings(sightings: Sighting[]): Sighting[] {
  const merged: Sighting[] = [];
  for (const sighting of sightings) {
    const index = merged.findIndex((other) => sameFinding(other, sighting));
    const twin = merged[index];
    if (twin) merged[index] = combine(twin, sighting);
    else merged.push(sighting);
  }
  return merged;
}

/** A dismissal covers what the person saw: no higher severity, and no other secret behind the same marker. */
export function applyRuling(sighting: Sighting, ruling: Ruling | null): Sighting {
  const { finding, seal } = sighting;
  const covered = ruling?.kind === "dismissed" && ruling.seal === seal && atLeast(ruling.severity, finding.severity);
  return covered ? withFinding(sighting, { state: "dismissed", dismissal: ruling.reason }) : sighting;
}

export function bySeverity(a: Finding, b: Finding): number {
  return rank(b.severity) - rank(a.severity) || Number(b.verified) - Number(a.verified);
}
