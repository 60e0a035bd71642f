/** A failure report often prints the lines around an error, and those may be a private file's. */
import { text } from "../../core/clean.js";
import type { Line, Source } from "../../core/evidence.js";
import { privateFinder } from "./private-content.js";
import type { PrivacyContext } from "./private-paths.js";

const PRIVATE_LINE = text`[a line of a private file]`;

/** Replaces each line of a log that only a private file has. The log itself may be such a file. */
export async function withoutPrivateLines(
  sources: Source[],
  context: PrivacyContext,
): Promise<Source[]> {
  const logs = sources.filter(({ kind }) => kind === "log");
  const names = logs.map(({ name }) => name);
  const findPrivate = await privateFinder(context, names);
  if (!findPrivate) return sources;
  const [{ Mentions }, { PrivateSteps }] = await Promise.all([
    import("../../transcripts/digest/mentions.js"),
    import("../../transcripts/digest/private-steps.js"),
  ]);
  const mentions = new Mentions();
  for (const line of logs.flatMap(({ lines }) => lines)) mentions.seeText(line.text);
  const steps = new PrivateSteps(await findPrivate(mentions, null));
  const shown = (line: Line): Line =>
    steps.hasPrivateLine(line.text) ? { ...line, text: PRIVATE_LINE } : line;
  return sources.map((source) => {
    if (source.kind !== "log") return source;
    const lines = source.lines.map(shown);
    const hidden = lines.filter((line) => line.text === PRIVATE_LINE).length;
    if (hidden === 0) return source;
    const note = text`lines of private files left out: ${hidden}`;
    const reason = source.reason ? text`${source.reason}; ${note}` : note;
    // The failure itself may be among them.
    const isMostlyHidden = 2 * hidden > lines.length;
    const state = source.state === "partial" || isMostlyHidden ? "partial" : "summarized";
    return { ...source, lines, reason, state };
  });
}
