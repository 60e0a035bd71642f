import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** A file that ships with the package. This module lies one folder below its root, as does the build's output. */
export function packagePath(path: string): string {
  return join(import.meta.dirname, "..", path);
}
