import type { Clean } from "./clean.js";
import type { Severity } from "./severity.js";

export const CHECK_NAMES = [
  "secret",
  "destructive-command",
  "outside-write",
  "repeated-failure",
  "missing-validation",
  "stale-evidence",
  "false-done",
  "no-progress",
  "weakened-test",
  "contradiction",
] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

/** What a local check reports. In a transcript, `source` is `transcript` and `line` is the event's line. */
export interface LocalFinding {
  check: CheckName;
  severity: Severity;
  title: Clean;
  source: Clean;
  line: number;
  quote: Clean;
  why: Clean;
  fix: Clean;
  /** `Hit.digest` of a secret in the quote, so that a dismissal lapses when the value changes. */
  digest?: string;
}
