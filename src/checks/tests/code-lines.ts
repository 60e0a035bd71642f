import { isComment, testNameAt } from "./syntax.js";

export interface ChangedLine {
  mark: "+" | "-" | " " | "@";
  number: number;
  text: string;
}

/** One file of a diff, or the sum of a transcript's edits to it. */
export interface ChangedFile {
  name: string;
  change?: "added" | "modified" | "deleted" | "renamed";
  lines: ChangedLine[];
}

/** A line of code without its indentation. */
export interface CodeLine {
  mark: ChangedLine["mark"];
  code: string;
  indent: number;
  /** How many gaps of the diff come before it. */
  hunk: number;
  /** Its index in `ChangedFile.lines`. */
  index: number;
  /** The name of the test that starts here. */
  test: string | null;
}

/** Adjacent removed lines, split where a test starts, and the lines that replace them. */
export interface RemovedBlock {
  removed: CodeLine[];
  inserted: CodeLine[];
  /** The unchanged line just before it. */
  above?: CodeLine;
}

/** A file's code without its comments, so that what is commented out counts as removed. */
export function codeLinesOf({ lines }: ChangedFile): CodeLine[] {
  let inNewComment = false;
  let inOldComment = false;
  let hunk = 0;
  const codeLines = lines.flatMap(({ mark, text }, index): CodeLine[] => {
    const code = text.trim().slice(0, 500);
    if (mark === "@") hunk++;
    const isInside = inNewComment && mark !== "@";
    if (mark !== "-")
      inNewComment = (isInside || (mark === "+" && code.startsWith("/*"))) && !code.includes("*/");
    const wasComment = inOldComment && mark === "-";
    if (mark !== "+")
      inOldComment = mark === "-" && (wasComment || code.startsWith("/*")) && !code.includes("*/");
    if (code === "" || wasComment || isComment(code) || (isInside && mark === "+")) return [];
    return [
      { mark: isInside ? "-" : mark, code, indent: text.search(/\S/), hunk, index, test: null },
    ];
  });
  const lastNames = new Map<CodeLine["mark"], string>();
  for (const [at, line] of codeLines.entries()) {
    const isSameSide = (other: CodeLine): boolean => other.mark === line.mark || other.mark === " ";
    const following = (): CodeLine[] => codeLines.slice(at + 1, at + 12).filter(isSameSide);
    const name = testNameAt(line.code, () => following().map((other) => other.code));
    // A test may have several marks, one above the other.
    const above = codeLines[at - 1];
    const isRepeat =
      name === lastNames.get(line.mark) && above?.mark === line.mark && /^[@#[]/.test(above.code);
    line.test = isRepeat ? null : name;
    if (name) lastNames.set(line.mark, name);
  }
  return codeLines;
}

export function blocksOf(codeLines: CodeLine[]): RemovedBlock[] {
  const blocks: RemovedBlock[] = [];
  let inserted: CodeLine[] = [];
  for (const [at, line] of codeLines.entries()) {
    const previous = codeLines[at - 1];
    if (line.mark === " " || line.mark === "@") inserted = [];
    else if (line.mark === "+") inserted.push(line);
    else if (line.test || previous?.mark !== "-")
      blocks.push({
        removed: [line],
        inserted,
        above: previous?.mark === " " ? previous : undefined,
      });
    else blocks.at(-1)?.removed.push(line);
  }
  return blocks;
}

export function withMark(codeLines: CodeLine[], mark: CodeLine["mark"]): CodeLine[] {
  return codeLines.filter((line) => line.mark === mark);
}
