export const SEVERITIES = ["nit", "concern", "blocker"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const FAIL_LEVELS = [...SEVERITIES, "never"] as const;
export type FailOn = (typeof FAIL_LEVELS)[number];

export function rank(severity: Severity): number {
  return SEVERITIES.indexOf(severity);
}

export function atLeast(severity: Severity, level: Severity): boolean {
  return rank(severity) >= rank(level);
}
