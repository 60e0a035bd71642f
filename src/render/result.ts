import type { Result } from "../core/result.js";
import { isPanel } from "./describe/seats.js";
import { escapeCommands, printable, safeJson } from "./escape.js";
import type { RenderOptions } from "./formats/text.js";

export const FORMATS = [
  "text",
  "json",
  "markdown",
  "sarif",
  "github",
  "rdjson",
  "advisory",
] as const;
export type OutputFormat = (typeof FORMATS)[number];

/** Findings name their models only where several had a seat. */
function namePanel(result: Result): Result {
  if (isPanel(result)) return result;
  return { ...result, findings: result.findings.map((finding) => ({ ...finding, models: [] })) };
}

/** Loads only the format that is needed. The text has no final newline. */
export async function renderResult(
  result: Result,
  format: OutputFormat,
  options: RenderOptions,
): Promise<string> {
  if (format === "json") return safeJson(result);
  const shown = printable(namePanel(result));
  switch (format) {
    case "text":
      return escapeCommands(await (await import("./formats/text.js")).renderText(shown, options));
    case "markdown":
      return escapeCommands((await import("./formats/markdown.js")).renderMarkdown(shown));
    case "sarif":
      return safeJson((await import("./formats/sarif.js")).sarifOf(shown));
    case "github":
      return (await import("./formats/github.js")).renderGithub(shown);
    case "rdjson":
      return safeJson((await import("./formats/rdjson.js")).rdjsonOf(shown));
    case "advisory":
      return (await import("./formats/advisory.js")).renderAdvisoryReport(shown);
  }
}
