import { noteKey } from "../core/filler.js";
import { atLeast } from "../core/severity.js";
import { bySeverity, type Sighting } from "../core/sighting.js";
import { gateOf } from "../core/verdict.js";
import type { Case } from "./case.js";
import type { Run } from "./run.js";

/** Sets the result's findings. What a transcript's agent was already told is withheld, unless it bears on the verdict. */
export function showFindings({ result, options }: Run, { evidence }: Case, sightings: Sighting[]): void {
  const advice = (evidence.transcript?.advice ?? []).map(({ severity, text }) => ({ severity, key: noteKey(text) }));
  const findings = sightings.map((sighting) => sighting.finding);
  result.findings = findings
    .filter(({ title, severity }) => {
      const told = advice.some((given) => atLeast(given.severity, severity) && given.key.includes(noteKey(title)));
      return !told || atLeast(severity, gateOf(options.failOn));
    })
    .sort(bySeverity);
  result.withheld = findings.length - result.findings.length;
}
