import { type Clean, oneLine, slice } from "./clean.js";
import { hashOf } from "./hash.js";
import type { Located } from "./quotes.js";
import type { Finding } from "./result.js";
import { samePoint } from "./same-point.js";
import { atLeast, rank, type Severity } from "./severity.js";

/** A finding, with what it takes to know it again after the code has moved. */
export interface Sighting {
  finding: Finding;
  lastLine: number;
  /** It is about lines that the change removes. */
  removed: boolean;
  /** A hash of the secrets that were taken out of the quoted lines; empty where there were none. */
  seal: Clean;
  /** For a finding in a file that was only looked up: the sources that were under review. */
  reachedFrom: Clean[];
}

/** A person's word on a finding, at the severity that it had then. */
export interface Ruling {
  kind: "dismissed" | "accepted";
  severity: Severity;
  reason: Clean;
}

export function sealOf(digests: string[]): Clean {
  return slice(hashOf(digests), 0, digests.length > 0 ? 8 : 0);
}

/** The sighting, moved to where its quote was found. */
export function placeAt(sighting: Sighting, { source, line, lastLine, removed, quote }: Located): Sighting {
  const secrets = source.hits.filter((hit) => hit.line <= lastLine && hit.lastLine >= line);
  return {
    ...sighting,
    finding: { ...sighting.finding, source: source.name, line, quote, verified: true },
    lastLine,
    removed,
    seal: sealOf(secrets.map((hit) => hit.digest)),
  };
}

/** A first id, from what the finding says and not from where it stands. `taken` ids are passed over. */
export function identify(sighting: Sighting, taken: Set<Clean>): Sighting {
  const { source, quote, title, check, verified } = sighting.finding;
  for (let twin = 0; ; twin++) {
    const id = slice(hashOf(source, oneLine(quote), check ?? title, verified, sighting.seal, twin), 0, 8);
    if (taken.has(id)) continue;
    taken.add(id);
    return { ...sighting, finding: { ...sighting.finding, id } };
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
  return { ...lead, finding: { ...lead.finding, id: first.finding.id, roles, refuted } };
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

/** A dismissal covers the severity that the person saw, and none above it. */
export function applyRuling(finding: Finding, ruling: Ruling | null): Finding {
  if (ruling?.kind !== "dismissed" || !atLeast(ruling.severity, finding.severity)) return finding;
  return { ...finding, state: "dismissed", dismissal: ruling.reason };
}

export function bySeverity(a: Finding, b: Finding): number {
  return rank(b.severity) - rank(a.severity) || Number(b.verified) - Number(a.verified);
}
