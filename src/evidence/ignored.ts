import type { IgnorePatterns } from "../core/evidence.js";
import { Fault } from "../core/fault.js";
import { runWithTimeout } from "./patterns.js";

/** The paths that are never sent, each with its pattern. */
export interface IgnoredPaths {
  /** By the user's patterns, or by the base's. */
  agreed: Map<string, string>;
  /** By the patterns of the change or of the working tree alone. */
  byChange: Map<string, string>;
}

/** Each list is matched alone, so that a `!` in one cannot undo a pattern of another. */
export async function ignoredPaths(
  { user, base, change, checkout = [], ignoreCase = false }: IgnorePatterns,
  paths: string[],
): Promise<IgnoredPaths> {
  const agreed = new Map([
    ...(await matches(base, paths, ignoreCase)),
    ...(await matches(user, paths, ignoreCase)),
  ]);
  const newer = [checkout, change].filter(
    (list) => list.length > 0 && JSON.stringify(list) !== JSON.stringify(base),
  );
  const others = newer.length > 0 ? paths.filter((path) => !agreed.has(path)) : [];
  const found = await Promise.all(newer.map((list) => matches(list, others, ignoreCase)));
  return { agreed, byChange: new Map(found.flat()) };
}

/** Each path that the patterns name, read as lines of a .gitignore, with the deciding pattern. */
async function matches(
  patterns: string[],
  paths: string[],
  ignoreCase: boolean,
): Promise<[string, string][]> {
  if (patterns.length === 0 || paths.length === 0) return [];
  const { default: ignore } = await import("ignore");
  // A patch may name any path, such as `../a` or `/tmp/a`.
  const matcher = ignore({ ignoreCase, allowRelativePaths: true });
  const timeout = new Fault(
    "bad_config",
    "The ignore patterns take too long to match.",
    "Use fewer patterns, or fewer wildcards in each.",
  );
  return runWithTimeout(() => {
    matcher.add(patterns.flatMap((pattern) => pattern.split(/\r?\n/)));
    return paths.flatMap((path): [string, string][] => {
      const { ignored, rule } = matcher.test(path);
      return ignored ? [[path, rule?.pattern ?? ""]] : [];
    });
  }, timeout);
}
