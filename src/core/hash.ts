import { createHash } from "node:crypto";
import type { Clean } from "./clean.js";

/** A SHA-256 in hex over JSON values, unambiguous about where each ends. It holds none of their text. */
export function hashOf(...parts: unknown[]): Clean {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex") as Clean;
}
