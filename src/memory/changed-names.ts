/** Works out which names an edit is about, and which names a file has to do with. */

import { type Definition, moduleName } from "../code/definition.js";
import { namesIn } from "../code/names.js";
import { outline } from "../code/outline.js";
import {
  declaredNames,
  isImport,
  isPlainMethod,
  namesAround,
  publicNames,
} from "../code/public-names.js";
import { namesByLine } from "../code/text-lines.js";
import { touchedDefinitions } from "../code/touched-definitions.js";
import type { Clean } from "../core/clean.js";
import type { Line } from "../core/evidence.js";
import { baseName, isCode, isDocs, isLockfile } from "../core/file-kinds.js";
import { editsBetween } from "../evidence/changes/edits.js";
import { lineHash } from "./snapshot.js";

/** A file's lines, and those of them that a model gets. */
export interface FileVersion {
  lines: string[];
  shown: Line[];
}

/** How one file differs from the version that a review saw. */
export interface FileEdit {
  /** The names whose definitions were added, removed or edited. */
  edited: string[];
  /** The classes that changed with those definitions, and the file's own users of them. */
  affected: string[];
  /** The names in and near the edited lines. */
  used: string[];
  /** `lineHash` of the old lines in and next to each edit. */
  oldLines: Set<Clean>;
}

/** The names that an unchanged file has to do with. */
export interface FileNames {
  inFile: string[];
  /** In the lines that a model gets. */
  shown: string[];
  /** Declared by, or around, the lines that a model gets. */
  defined: string[];
  /** Each `a as b` in the file. */
  aliases: { name: string; alias: string }[];
}

const NEARBY_LINES = 3;
/** Removed lines have lost their surroundings, so a local variable must not count as declared. */
const CLEAR_DECLARATION = /^\S|\b(def|fn|fun|func|function|public|protected) /;
export const definesNothing = (path: string): boolean =>
  (isDocs(path) && !isCode(path)) || isLockfile(path);

/** These names, and those of the shown definitions that use them, directly or through others. */
function withUsers(start: string[], lines: { owner: Definition; names: string[] }[]): string[] {
  const usersOf = new Map<string, Set<Definition>>();
  for (const { owner, names } of lines) {
    for (const name of names) usersOf.set(name, (usersOf.get(name) ?? new Set()).add(owner));
  }
  const found = new Set(start);
  // A loop over a set also visits what is added on the way.
  for (const name of found) {
    for (const user of usersOf.get(name) ?? []) for (const one of publicNames(user)) found.add(one);
  }
  return [...found];
}

export function describeEdit(path: string, before: FileVersion, after: FileVersion): FileEdit {
  const edits = editsBetween(before.lines, after.lines);
  const range = (from: number, to: number): number[] =>
    Array.from({ length: to - from }, (_, offset) => from + offset);
  // With another base or scope, a model sees lines for the first time that were not edited.
  const seen = new Set(before.shown.map(({ mark, text }) => mark + text));
  const newlyShown = after.shown.filter(({ mark, text }) => mark !== "@" && !seen.has(mark + text));
  const unseen = newlyShown.filter(({ mark }) => mark !== " " || edits.length === 0);
  const oldIndexes = edits.flatMap(({ oldStart, oldEnd }) => range(oldStart, oldEnd));
  const newIndexes = [
    ...edits.flatMap(({ newStart, newEnd }) => range(newStart, newEnd)),
    ...unseen.map(({ number }) => number - 1),
  ];

  const owners = outline(path, after.lines);
  const touched = [
    ...touchedDefinitions(path, before.lines, oldIndexes),
    ...touchedDefinitions(path, after.lines, newIndexes, owners),
  ];
  // Other code takes names from a file's imports only if that file stands for its folder.
  const exportsImports = /^(index|mod|lib|__init__)\./.test(baseName(path));
  const isAddedOrRemoved = before.lines.length === 0 || after.lines.length === 0;
  const edited = new Set([
    ...touched.flatMap(({ definition }) =>
      exportsImports || !isImport(definition) ? publicNames(definition) : [],
    ),
    ...(isAddedOrRemoved ? moduleName(path) : []),
  ]);
  const classes = touched.flatMap(({ definition, isHead }) =>
    isImport(definition) || (isPlainMethod(definition) && !isHead)
      ? []
      : namesAround(definition.parent),
  );

  // A function that uses an edited name in the same file behaves differently too.
  const names = namesByLine(path, after.lines);
  const users = withUsers(
    touched.flatMap(({ definition }) => (isImport(definition) ? [] : publicNames(definition))),
    after.shown.flatMap(({ number }) => {
      const owner = owners[number - 1];
      return owner?.kind === "declaration" ? { owner, names: names[number - 1] ?? [] } : [];
    }),
  );

  const nearby = [...newIndexes, ...edits.map(({ newStart }) => newStart)].flatMap((index) =>
    range(index - NEARBY_LINES, index + NEARBY_LINES + 1).filter(
      (other) => owners[other] === owners[index],
    ),
  );
  const removed = unseen.filter(({ mark }) => mark === "-").flatMap(({ text }) => namesIn(text));
  const aroundEdits = edits.flatMap(({ oldStart, oldEnd }) =>
    before.lines.slice(Math.max(0, oldStart - 1), oldEnd + 1),
  );
  // Unchanged lines that come with a new edit may reveal a fault in the code that they belong with.
  const revealed = newlyShown.filter(({ mark }) => mark === " ").map(({ number }) => number - 1);
  const read = new Set([...nearby, ...revealed]);
  return {
    edited: [...edited],
    affected: [
      ...classes,
      ...users,
      ...revealed.flatMap((index) => declaredNames(owners[index] ?? null)),
    ],
    used: [...[...read].flatMap((index) => names[index] ?? []), ...removed],
    oldLines: new Set(aroundEdits.map(lineHash)),
  };
}

export function describeFile(path: string, { lines, shown }: FileVersion): FileNames {
  const names = namesByLine(path, lines);
  const removed = shown.filter(({ mark }) => mark === "-").map(({ text }) => text);
  const kept = shown.filter(({ mark }) => mark !== "-" && mark !== "@");
  const shownNames = [
    ...kept.flatMap(({ number }) => names[number - 1] ?? []),
    ...namesByLine(path, removed).flat(),
  ];
  if (definesNothing(path)) return { inFile: shownNames, shown: [], defined: [], aliases: [] };

  const owners = outline(path, lines);
  const definitions = new Set([
    ...kept.map(({ number }) => owners[number - 1] ?? null),
    ...outline(
      path,
      removed.filter((line) => CLEAR_DECLARATION.test(line)),
    ),
  ]);
  const aliases = lines
    .filter((line) => line.includes(" as "))
    .flatMap((line) => [...line.matchAll(/\b(\w+) as (\w+)/g)]);
  return {
    inFile: [...shownNames, ...names.flat()],
    shown: shownNames,
    defined: [...definitions].flatMap(declaredNames),
    aliases: aliases.map(([, name = "", alias = ""]) => ({ name, alias })),
  };
}
