import type { Finding } from "./result.js";

/** Nobody has set it aside: no person, no Head and no verifying pass. */
export function stands(finding: Finding): boolean {
  return finding.state !== "dismissed" && finding.overruled === undefined && finding.refuted === undefined;
}
