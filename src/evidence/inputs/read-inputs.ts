import type { EvidenceOptions } from "../../core/evidence.js";
import { secretsIn } from "../changes/secrets.js";
import type { Gathered, InputContext } from "../context.js";
import type { ResolvedScope } from "../scope.js";
import { secretsInFiles, secretsInSummarized } from "./file-secrets.js";
import { namedFiles, treeSources } from "./files.js";
import { withListedFiles } from "./listed-files.js";
import { readLog, withTracedSources } from "./log.js";
import { openInput, textOf } from "./open.js";
import { patchChange } from "./patch.js";

export async function readInputs(
  { kind, wholeFiles, failedRun }: ResolvedScope,
  { patch, log, files = [] }: EvidenceOptions,
  piped: boolean,
  context: InputContext,
): Promise<Gathered[]> {
  const parts: Gathered[] = [];
  if (patch !== undefined) {
    const input = await openInput(patch, context);
    const whole = await textOf(input);
    parts.push(withListedFiles(await patchChange(input.name, whole, context), whole, context));
  }
  const named = files.length > 0 ? await namedFiles(files, context) : [];
  const unchanged = wholeFiles ? await treeSources(wholeFiles, context) : [];
  // Beside a change or a log, a named file is background, and is not itself under review.
  const isBackground = kind !== "none" || patch !== undefined || log !== undefined;
  const reviewed = [...(isBackground ? [] : named), ...unchanged];
  const checked = context.command === "check" ? [...named, ...unchanged] : reviewed;
  const secrets = [
    ...(await secretsInFiles(reviewed, context)),
    ...(await secretsInSummarized(checked, context)),
  ];
  parts.push({ sources: [...named, ...unchanged], secrets });
  if (piped) parts.push(await (await import("./piped.js")).readPiped(context));
  // `check` is asked what is in the named files and text, whenever it was added.
  if (context.command === "check") {
    const whole = parts.flatMap(({ sources }) => sources).filter(({ kind }) => kind !== "diff");
    parts.push({ sources: [], secrets: whole.flatMap(secretsIn) });
  }
  if (log !== undefined) parts.push(await readLog(await openInput(log, context), context));
  if (failedRun) parts.push(await withTracedSources(failedRun.log, context));
  for (const part of context.command === "check" ? [] : parts) {
    if (!part.sources.some(({ kind }) => kind === "log")) continue;
    const { withoutPrivateLines } = await import("./private-lines.js");
    part.sources = await withoutPrivateLines(part.sources, context);
  }
  return parts;
}
