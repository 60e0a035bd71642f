import type { Clean } from "./clean.js";
import type { ToolName } from "./evidence.js";
import type { Severity } from "./severity.js";

export interface Role {
  id: Clean;
  kind: "advisor" | "specialist" | "head";
  /** One line. */
  description: Clean;
  instructions: Clean;
  /** `shipped`, or the file that it came from. */
  origin: Clean;
  /** It came from the repository, so its model must stay with the slot's provider. */
  untrusted: boolean;
  enabled: boolean;
  /** `provider/id[:effort]`, or `small` for the small model of the slot's provider. */
  model: Clean | null;
  tools: ToolName[];
  maxSeverity: Severity;
  /** The most findings below blocker that one answer may hold. */
  maxNotes: number | null;
  /** When a WATCHDOG roster wants it to look at an agent's run. */
  cadence: { mode: "turn" | "agent-end"; interval: number } | null;
}
