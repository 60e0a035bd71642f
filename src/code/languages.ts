import { endingOf } from "../core/file-kinds.js";

/**
 * Languages whose files can use each other's names, each with the grammar of its file endings.
 * C and shell scripts have none: indentation finds their functions, and Node 24 takes 250 MB to
 * optimize the C++ grammar and 500 MB for Bash's, however little is parsed.
 */
const FAMILIES: Record<string, string | null>[] = [
  {
    c: null,
    h: null,
    cc: "cpp",
    cpp: "cpp",
    cxx: "cpp",
    hh: "cpp",
    hpp: "cpp",
    m: null,
    mm: null,
  },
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
  { cs: "c-sharp" },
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
