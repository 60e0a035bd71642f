import type { Source } from "../../core/evidence.js";
import { type RecordedRun, runsAsSources } from "../../workspace/recorded-runs.js";
import type { Inputs } from "../inputs.js";
import type { RunContext } from "../run.js";

/** Recorded runs as evidence, without the lines that they printed of private files. */
export async function runsToSend(
  context: RunContext,
  { ignore, evidence: { repoFiles } }: Inputs,
  runs: RecordedRun[],
): Promise<Source[]> {
  if (runs.length === 0) return [];
  const { withoutPrivateLines } = await import("../../evidence/inputs/private-lines.js");
  const privacy = { ...context, repoFiles, ignore: async () => ignore };
  return withoutPrivateLines(runsAsSources(runs), privacy);
}
