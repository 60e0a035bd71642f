import { createHash } from "node:crypto";

/** A SHA-256 in hex over JSON values, unambiguous about where each ends. */
export function hashOf(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex");
}
