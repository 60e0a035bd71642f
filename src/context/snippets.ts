/** The pieces of code that could be context, each with how useful it is likely to be. */
import { posix } from "node:path";
import type { Block } from "../code/blocks.js";
import { mayDefine } from "../code/definition.js";
import { namesIn } from "../code/names.js";
import { servesTests } from "../core/file-kinds.js";
import type { CodeFile } from "./code-file.js";
import { codeOf, type EditedFile, type TouchedName } from "./touched-names.js";

export interface Snippet {
  file: CodeFile;
  lines: number[];
  score: number;
  /** The changed files that it is context for. */
  from: Set<string>;
}

/** A function of up to this many lines is shown whole. */
const SHORT = { edited: 120, definition: 45 };
/** The lines on each side of an edit in a long function, a call and another use: close, or wide. */
const AROUND = { edit: 14, call: [6, 22], use: [2, 8] } as const;
/** Of a longer definition, this many lines are shown. */
const DEFINITION_START = 24;
const MAX_USES_A_FILE = 12;

const lengthOf = ({ signature, end }: Block): number => end - signature + 1;

/** From 1 for the same file down to 0.35 for one far away. Tests count less. */
export function nearness(path: string, from: Set<string>): number {
  const folders = posix.dirname(path).split("/");
  const scores = [...from].map((other) => {
    if (other === path) return 1;
    const others = posix.dirname(other).split("/");
    const differs = folders.findIndex((folder, index) => folder !== others[index]);
    return (
      0.35 +
      (0.45 * (differs < 0 ? folders.length : differs)) / Math.max(folders.length, others.length)
    );
  });
  return Math.max(...scores) * (servesTests(path) ? 0.25 : 1);
}

/** Close to 1 for a name with few uses. */
export function rarity(uses: number): number {
  return 1 / (1 + Math.log2(Math.max(1, uses / 4)) / 2);
}

/** The signature, which may have several lines. */
function signatureLines(file: CodeFile, { signature, end }: Block): number[] {
  const lines = file.range(signature, Math.min(signature + 5, end));
  const last = lines.findIndex((at) => /[{:)]\s*$|=>/.test(file.lines[at] ?? ""));
  return lines.slice(0, Math.max(last, 0) + 1);
}

/** Each edited function whole. Of a long one: its start, the lines near the edits, and their variables' uses. */
export function editedSnippets({ source, file, blocks }: EditedFile): Snippet[] {
  const from = new Set([source.name]);
  const weight = servesTests(source.name) ? 0.15 : 1;
  return [...blocks].flatMap(([block, edited]) => {
    const snippet = (lines: number[], score: number): Snippet => ({
      file,
      lines,
      from,
      score: score * weight,
    });
    const within = (at: number, distance: number): number[] =>
      file.range(Math.max(at - distance, block.signature), Math.min(at + distance, block.end));
    const whole = file.range(Math.max(block.start, block.signature - 8), block.end);
    if (!block.isFunction) return lengthOf(block) <= SHORT.definition ? [snippet(whole, 0.8)] : [];

    const near = [
      ...signatureLines(file, block),
      ...edited.flatMap((at) => within(at, AROUND.edit)),
    ];
    const changed = source.lines.filter(
      ({ mark, number }) => mark !== " " && edited.includes(number - 1),
    );
    const variables = new Set(changed.flatMap(({ text }) => namesIn(codeOf(text))));
    const usesByName = [...variables].map((name) =>
      whole.filter((at) => hasName(file.lines[at], name)),
    );
    const uses = usesByName.filter(({ length }) => length <= 8).flat();
    return [
      snippet([...new Set(near)], 5),
      snippet([...new Set(uses.flatMap((at) => within(at, 1)))], 3),
      snippet(whole, lengthOf(block) <= SHORT.edited ? 3 : 0.5),
    ];
  });
}

/** The lines near one, within its function. A function that is not much longer is taken whole. */
function linesAround(file: CodeFile, at: number, distance: number): number[] {
  const block = file.blockAt(at);
  if (!block || at < block.signature) return [at];
  if (lengthOf(block) <= 3 * distance) return file.range(block.signature, block.end);
  return file.range(Math.max(at - distance, block.signature), Math.min(at + distance, block.end));
}

function hasName(line: string | undefined, name: string): boolean {
  return !!line?.includes(name) && namesIn(codeOf(line)).includes(name);
}

export function usesIn(file: CodeFile, name: string): number[] {
  return file.linesWith(name).filter((at) => hasName(file.lines[at], name));
}

/** A snippet whose lines are not yet worked out, because most score too low to be shown. */
type Candidate = Pick<Snippet, "file" | "score"> & { lines(): number[] };

function definitionAt(file: CodeFile, at: number, name: string): Block | undefined {
  if (!mayDefine(file.lines[at] ?? "", name)) return undefined;
  return file.blocksAt(at).find((block) => block.signature === at && block.name === name);
}

function isPrototype(file: CodeFile, block: Block): boolean {
  return (
    block.isFunction &&
    /;\s*$/.test(file.lines[block.end] ?? "") &&
    lengthOf(block) < 5 &&
    !file.range(block.signature, block.end).some((at) => /[{=]/.test(file.lines[at] ?? ""))
  );
}

/** The definition and the uses of one name, down to `minScore`. Each further use counts less. */
export function nameSnippets(
  touched: TouchedName,
  uses: Map<CodeFile, number[]>,
  total: number,
  minScore: number,
): Snippet[] {
  const { name, kind, weight, from } = touched;
  const definitions: Candidate[] = [];
  const others: Candidate[] = [];
  const wider: Candidate[] = [];
  const write = new RegExp(`${name.replaceAll("$", "\\$")}\\s*([-+|&]?=(?!=)|\\+\\+|--)`);
  for (const [file, lines] of uses) {
    const near = nearness(file.path, from);
    const writes = new Set(lines.filter((at) => write.test(file.lines[at] ?? "")));
    const likely = [...new Set([...writes, ...lines])].slice(0, MAX_USES_A_FILE);
    // A definition is less indented than the uses.
    const leftmost = lines
      .map((at) => ({ at, indent: file.lines[at]?.search(/\S/) ?? 0 }))
      .sort((a, b) => a.indent - b.indent)
      .slice(0, 3);
    for (const at of new Set([...leftmost.map(({ at }) => at), ...likely])) {
      const defined = definitionAt(file, at, name);
      if (defined) {
        const last = lengthOf(defined) <= SHORT.definition ? defined.end : at + DEFINITION_START;
        const importance = isPrototype(file, defined) ? 0.3 : kind === "called" ? 1.6 : 1;
        const score = importance * (0.4 + 0.6 * near) * Math.sqrt(rarity(total));
        const first = Math.max(defined.start, at - 8);
        definitions.push({ file, score, lines: () => file.range(first, last) });
      } else if (!file.shown.has(at)) {
        const importance = { edited: 1.5, called: 0.25, state: writes.has(at) ? 1 : 0.7 }[kind];
        const score = importance * near * rarity(total);
        const [close, wide] = kind === "edited" ? AROUND.call : AROUND.use;
        others.push({ file, score, lines: () => linesAround(file, at, close) });
        wider.push({ file, score: score / 3, lines: () => linesAround(file, at, wide) });
      }
    }
  }
  // With many definitions of one name, it is unclear which is meant.
  const ranked = (candidates: Candidate[], decay: number): Snippet[] =>
    candidates
      .sort((a, b) => b.score - a.score)
      .flatMap(({ file, score: own, lines }, index) => {
        const score = weight * own * decay ** index;
        return score >= minScore ? { file, from, score, lines: lines() } : [];
      });
  return [...ranked(definitions, 0.4), ...ranked(others, 0.75), ...ranked(wider, 0.6)];
}
