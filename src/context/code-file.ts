import { type Block, blockAround, indentedBlocks, topLevelRange } from "../code/blocks.js";
import { parseBlocks } from "../code/parser.js";
import { countTokens } from "../core/tokens.js";
import { codeLines } from "../evidence/content.js";
import type { RepoFiles } from "../evidence/repo-files.js";
import { withDiskCopy } from "../git/blobs.js";

/** A longer line is cut, as in a look-up. */
export const MAX_LINE_LENGTH = 400;
const MAX_FILE_BYTES = 1_000_000;

/** A file that context is taken from. Its text is not yet redacted. Lines count from 0. */
export class CodeFile {
  /** The lines that the request already has, and those that were chosen as context. */
  readonly shown = new Set<number>();
  readonly chosen = new Set<number>();
  readonly #ranges: { start: number; end: number; blocks: Block[] }[] = [];
  #text: string | undefined;

  constructor(
    readonly path: string,
    readonly lines: string[],
  ) {}

  /** Parses the statement around a line, unless it is over `maxLength`. Returns its length. */
  async parseAround(at: number, maxLength: number): Promise<number> {
    if (this.#rangeAt(at)) return 0;
    const { start, end } = topLevelRange(this.lines, at);
    const { length } = this.lines.slice(start, end).join("\n");
    if (length > maxLength) return 0;
    this.#ranges.push({ start, end, blocks: await parseBlocks(this.path, this.lines, start, end) });
    return length;
  }

  /** The blocks of the statement around a line. Where it was not parsed, indentation decides. */
  blocksAt(at: number): Block[] {
    const known = this.#rangeAt(at);
    if (known) return known.blocks;
    const { start, end } = topLevelRange(this.lines, at);
    const blocks = indentedBlocks(this.path, this.lines, start, end);
    this.#ranges.push({ start, end, blocks });
    return blocks;
  }

  blockAt(at: number): Block | undefined {
    return blockAround(this.blocksAt(at), at);
  }

  /** One search of the whole text is much faster than one for each line. */
  linesWith(word: string): number[] {
    this.#text ??= this.lines.join("\n");
    const found: number[] = [];
    let at = -1;
    let nextLine = 0;
    for (let index = this.#text.indexOf(word); index >= 0; ) {
      while (nextLine <= index) nextLine += (this.lines[++at] as string).length + 1;
      found.push(at);
      index = this.#text.indexOf(word, nextLine);
    }
    return found;
  }

  /** The tokens that these lines would add to the request. */
  cost(lines: number[]): number {
    const added = lines.filter((at) => !this.shown.has(at));
    const texts = added.map((at) => this.lines[at]?.slice(0, MAX_LINE_LENGTH));
    return added.length === 0 ? 0 : countTokens(texts.join("\n ")) + Math.ceil(added.length / 4);
  }

  choose(lines: number[]): void {
    for (const at of lines) {
      if (!this.shown.has(at)) this.chosen.add(at);
      this.shown.add(at);
    }
  }

  /** The numbers from `first` to `last`, as far as the file has such lines. */
  range(first: number, last: number): number[] {
    const start = Math.max(first, 0);
    const length = Math.min(last, this.lines.length - 1) - start + 1;
    return Array.from({ length }, (_, index) => start + index);
  }

  #rangeAt(at: number): { blocks: Block[] } | undefined {
    return this.#ranges.find(({ start, end }) => start <= at && at < end);
  }
}

/** The readable text files among the paths, in their order. */
export async function readCode(repoFiles: RepoFiles, paths: string[]): Promise<CodeFile[]> {
  const listed = await repoFiles.files();
  const files = paths
    .flatMap((path) => listed.get(path) ?? [])
    .map((file) => withDiskCopy(repoFiles.repository, file, MAX_FILE_BYTES));
  const read = new Map<string, CodeFile>();
  for await (const [{ path }, content] of repoFiles.readAll(files)) {
    if (content.kind !== "text" || content.size > MAX_FILE_BYTES) continue;
    read.set(path, new CodeFile(path, codeLines(content.text)));
  }
  return paths.flatMap((path) => read.get(path) ?? []);
}
