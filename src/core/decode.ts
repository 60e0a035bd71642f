import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A file's bytes as text: UTF-8, or what its byte-order mark says, with every line ending in `\n` alone. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replaceAll("\r\n", "\n");
}
