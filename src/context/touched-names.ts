import type { Block } from "../code/blocks.js";
import { namesIn } from "../code/names.js";
import { outline } from "../code/outline.js";
import { withoutText } from "../code/text-lines.js";
import type { Source } from "../core/evidence.js";
import { servesTests } from "../core/file-kinds.js";
import { oneOf } from "../core/search.js";
import type { CodeFile } from "./code-file.js";

/** A changed file, and the functions that the change edits in it. */
export interface EditedFile {
  source: Source;
  file: CodeFile;
  /** Each block with its edited lines. */
  blocks: Map<Block, number[]>;
}

/** A name that the change touches, and so is worth searching for. */
export interface TouchedName {
  name: string;
  /**
   * - `edited`: its definition changed, so its users matter.
   * - `called`: a changed line calls it, so its definition matters.
   * - `state`: a field, constant or global on a changed line, so its other uses matter.
   */
  kind: "edited" | "called" | "state";
  weight: number;
  /** The changed files that touch it. */
  from: Set<string>;
}

/** Members of standard libraries. A search would find them everywhere. */
const isCommon = oneOf(`
  length size len push pop append get set add has map filter forEach join split trim keys values items
  error Error err Errorf Sprintf printf log console debug info warn warning toString String Object
  Array Promise JSON Math isinstance range list dict tuple sizeof strlen strcmp memcpy memset free
  malloc clone unwrap iter collect into Some main init test describe expect equal name value data
  path text format startswith endswith startsWith endsWith includes indexOf slice replace find
  constructor __init__ make print close Close read write next message result status`);
const IMPORT_OR_DIRECTIVE = /^\s*(#(?!\s*(if|el|def))|(import|from|using|use) )/;
const NAME_IN_PLACE = /(\.|->|::|@)?([A-Za-z_$][\w$]*)(\s*\(|\s*[-+|&]?=(?![=>]))?/g;
const TEST_WEIGHT = 0.2;

export function codeOf(line: string): string {
  return IMPORT_OR_DIRECTIVE.test(line) ? "" : withoutText(line);
}

/** The names to search for, the most important first. */
export function touchedNames(edited: EditedFile[]): TouchedName[] {
  const names = new Map<string, TouchedName>();
  for (const { source, file, blocks } of edited) {
    const add = (name: string | null, kind: TouchedName["kind"], importance: number): void => {
      if (!name || name.length < 3 || isCommon(name) || namesIn(name).length === 0) return;
      const weight = importance * (servesTests(source.name) ? TEST_WEIGHT : 1);
      const known = names.get(name) ?? { name, kind, weight: 0, from: new Set() };
      if (weight > known.weight) Object.assign(known, { kind, weight });
      known.from.add(source.name);
      names.set(name, known);
    };
    const changed = source.lines.filter(({ mark }) => mark === "+" || mark === "-");
    const textOf = (mark: string): string[] =>
      changed.filter((line) => line.mark === mark).map(({ text }) => text);
    const [added, removed] = [
      new Set(textOf("+").flatMap(namesIn)),
      new Set(textOf("-").flatMap(namesIn)),
    ];

    for (const [block, lines] of blocks) {
      const isNew = lines.includes(block.signature) && !removed.has(block.name ?? "");
      const isConstructor = /^(constructor|__init__|initialize)$/.test(block.name ?? "");
      const name = isConstructor
        ? file
            .blocksAt(block.start)
            .findLast((one) => !one.isFunction && one.start <= block.start && block.end <= one.end)
            ?.name
        : block.name;
      const importance = isNew
        ? 0.4
        : lines.includes(block.signature)
          ? 1.3
          : block.isFunction
            ? 1
            : 0.4;
      add(name ?? null, "edited", importance);
    }
    // Whatever still uses a removed definition is broken.
    const oldDefinitions = outline(
      file.path,
      textOf("-").filter((line) => /^\S|\b(def|fn|func|function) /.test(line)),
    );
    for (const definition of new Set(oldDefinitions)) {
      const [name] = definition?.names ?? [];
      if (name && !added.has(name)) add(name, "edited", 1.3);
    }

    const topLevel = new Set(
      file.lines
        .filter((line) => /^\w[^(]*(=|;$)/.test(line))
        .flatMap((line) => namesIn(line.split("=")[0] ?? "").slice(-1)),
    );
    const inFunctions = [...blocks.keys()].filter(({ isFunction }) => isFunction);
    const beside = source.lines.filter(
      ({ mark, number }) =>
        mark === " " &&
        inFunctions.some(({ signature, end }) => signature + 1 < number && number <= end),
    );
    for (const { mark, text } of [...changed, ...beside]) {
      for (const [, member, name = "", after] of codeOf(text).matchAll(NAME_IN_PLACE)) {
        // A name on both sides of the change is mostly just next to the edit.
        const novelty = mark === " " ? 0.35 : added.has(name) && removed.has(name) ? 0.6 : 1;
        if (after?.includes("(")) add(name, "called", 0.9 * novelty);
        else if (member || topLevel.has(name)) add(name, "state", (after ? 0.95 : 0.7) * novelty);
        else if (/^[A-Z]/.test(name))
          add(name, /[a-z]/.test(name) ? "called" : "state", 0.45 * novelty);
      }
    }
  }
  return [...names.values()].sort((a, b) => b.weight - a.weight);
}
