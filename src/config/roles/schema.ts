import * as z from "zod/mini";
import { field } from "../../core/described.js";
import { SEVERITIES } from "../../core/severity.js";

/** The front matter of a role's Markdown file. Its id is the file's name, and its instructions are the text below. */
export const roleSchema = z.object({
  description: field(z.string(), "One line for the roster."),
  model: field(z.string(), "PROVIDER/MODEL[:EFFORT], or small for the small model of the slot's provider."),
  tools: field(z.array(z.string()), "Any of read, grep and glob. All three by default; [] for none."),
  maxSeverity: field(z.enum(SEVERITIES), "The highest severity of its findings."),
  enabled: field(z.boolean(), "False refuses every call of this role."),
});
