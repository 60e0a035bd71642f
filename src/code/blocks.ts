import type { Definition } from "./definition.js";
import { outline } from "./outline.js";

/** A function or a type in a file. Lines count from 0, and `end` is its last line. */
export interface Block {
  name: string | null;
  /** The line with its name. Comments and annotations may come before it, from `start` on. */
  signature: number;
  start: number;
  end: number;
  isFunction: boolean;
}

/** A line that starts something at the top level: not a bracket, label, comment or directive. */
const TOP_LEVEL = /^(?!end\b|where\b|\w+:$)[\w$]/;
const ABOVE_DEFINITION = /^(\s*\/?\*|\/\/|#(?!\s*(end|el))|@|\[)/;
const FIELD_ASSIGNMENT = /^\s*(self\.|this\.|@)\w+ *[:=](?!.*(=>|\bfunction\b))/;

/** The top-level statement that has a line, with the comments above it. `end` is exclusive. */
export function topLevelRange(lines: string[], at: number): { start: number; end: number } {
  let start = Math.min(at, lines.length - 1);
  while (start > 0 && !TOP_LEVEL.test(lines[start] ?? "")) start--;
  let end = start + 1;
  while (end < lines.length && (end <= at || !TOP_LEVEL.test(lines[end] ?? ""))) end++;
  // The comments at the end belong to the next statement.
  while (end > at + 1 && ABOVE_DEFINITION.test(lines[end - 1] ?? "")) end--;
  // In C, the return type may stand on a line of its own.
  while (
    start > 0 &&
    (ABOVE_DEFINITION.test(lines[start - 1] ?? "") || /^\w[\w *]*$/.test(lines[start - 1] ?? ""))
  )
    start--;
  return { start, end };
}

/** A signature may name types too, so a function is known by the name before its parameters. */
function blockName({ names, isFunction, head }: Definition): string | null {
  const beforeParameters = isFunction
    ? /([\w$]+) ?$/.exec(head.split("(")[0] ?? "")?.[1]
    : undefined;
  return names.find((name) => name === beforeParameters) ?? names[0] ?? null;
}

function isInFunction(definition: Definition | null): boolean {
  return !!definition && (definition.isFunction || isInFunction(definition.parent));
}

/** Inside a function, a statement can look like a definition, but it has no body. */
function isInnerDefinition({ signature, end }: Block, lines: string[]): boolean {
  const endsAsStatement = /^\s*[^\s}].*;/.test(lines[end] ?? "");
  return end > signature && !endsAsStatement && !FIELD_ASSIGNMENT.test(lines[signature] ?? "");
}

/** The blocks in a range of lines, from their indentation. Outer ones come first. */
export function indentedBlocks(path: string, lines: string[], start: number, end: number): Block[] {
  const blocks = new Map<Definition, Block>();
  for (const [index, owner] of outline(path, lines.slice(start, end)).entries()) {
    const at = start + index;
    if (lines[at]?.trim() === "") continue;
    for (let definition = owner; definition; definition = definition.parent) {
      const { isFunction, line } = definition;
      const block = blocks.get(definition);
      if (block) block.end = at;
      else
        blocks.set(definition, {
          name: blockName(definition),
          signature: start + line,
          start: at,
          end: at,
          isFunction,
        });
    }
  }
  return [...blocks]
    .filter(([{ parent }, block]) => !isInFunction(parent) || isInnerDefinition(block, lines))
    .map(([, block]) => block)
    .sort((a, b) => a.start - b.start || b.end - a.end);
}

/** The named function around a line. If there is none, the innermost block of several lines. */
export function blockAround(blocks: Block[], at: number): Block | undefined {
  const around = blocks.filter(({ start, end }) => start <= at && at <= end);
  return (
    around.findLast(({ isFunction }) => isFunction) ??
    around.findLast(({ signature, end }) => end > signature) ??
    around.at(-1)
  );
}
