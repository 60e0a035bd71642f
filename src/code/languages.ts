import { endingOf } from "../core/file-kinds.js";

/**
 * Languages whose files can use each other's names, each with the grammar of its file endings.
 * Indentation finds the functions of C, C++, C# and shell scripts. Node 24 takes 100 to 500 MB to
 * optimize each of their grammars, however little is parsed.
 */
const FAMILIES: Record<string, string | null>[] = [
  { c: null, h: null, cc: null, cpp: null, cxx: null, hh: null, hpp: null, m: null, mm: null },
  {
    ...{ js: "javascript", jsx: "javascript", mjs: "javascript", cjs: "javascript" },
    ...{ ts: "typescript", mts: "typescript", cts: "typescript", tsx: "tsx" },
    ...{ vue: null, svelte: null, astro: null },
  },
  { py: "python", pyi: "python" },
  { java: "java", kt: null, scala: null, groovy: null },
  { rb: "ruby", rake: "ruby", erb: null },
  { sh: null, bash: null },
  { go: "go" },
  { rs: "rust" },
  { php: "php" },
];

/** The build copies these into the package. */
export const GRAMMARS: string[] = [
  ...new Set(FAMILIES.flatMap((family) => Object.values(family).flatMap((name) => name ?? []))),
];

function familyOf(path: string): Record<string, string | null> {
  const ending = endingOf(path);
  return FAMILIES.find((family) => Object.hasOwn(family, ending)) ?? { [ending]: null };
}

export function grammarOf(path: string): string | null {
  return familyOf(path)[endingOf(path)] ?? null;
}

/** The endings of the files that can use this file's names. */
export function relatedEndings(path: string): string[] {
  return Object.keys(familyOf(path));
}
