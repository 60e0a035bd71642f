/** Signs that a change alters what a test expected on purpose, so that the test lost its point. */
import { baseName, isCode } from "../../core/file-kinds.js";
import { type ChangedFile, type CodeLine, withMark } from "./code-lines.js";
import { stemWordOf, wordsOf } from "./removed-code.js";

/** A smaller edit may be the very fault that the lost test would have found. */
const LARGE_EDIT = 8;
const CHANGELOG = /^(change(s|.?log)|history|news|.*\bnotes|upgrad\w+)\b/i;
const MAX_EDITS = 500;

/** One hunk of product code. */
export interface ProductEdit {
  stem: string;
  /** Of its changed lines, and of the function's signature. */
  words: Set<string>;
  /** How many lines it adds and removes. Zero if it only adds, which leaves the old code as it is. */
  rewritten: number;
}

export function editsOf({ name }: ChangedFile, lines: CodeLine[]): ProductEdit[] {
  const hunks: CodeLine[][] = [];
  for (const line of lines) {
    if (line.mark === " ") continue;
    if (hunks.at(-1)?.[0]?.hunk !== line.hunk) hunks.push([]);
    hunks.at(-1)?.push(line);
  }
  return hunks.map((hunk) => {
    const [removed, added] = [withMark(hunk, "-").length, withMark(hunk, "+").length];
    return {
      stem: stemWordOf(name),
      words: new Set(hunk.flatMap(({ code }) => wordsOf(code))),
      rewritten: removed > 0 ? removed + added : 0,
    };
  });
}

export function isChangelog({ name }: ChangedFile): boolean {
  return !isCode(name) && (CHANGELOG.test(baseName(name)) || name.startsWith(".changeset/"));
}

/** Whether the code that a test uses is largely rewritten, or is edited and the changelog says so. */
export function hasNewBehaviour(
  test: { stem: string; words: string[] },
  { edits, editsChangelog }: { edits: ProductEdit[]; editsChangelog: boolean },
): boolean {
  const words = [...new Set(test.words)];
  const used = edits
    .slice(0, MAX_EDITS)
    .filter((edit) => words.some((word) => edit.words.has(word)));
  if (editsChangelog) return used.length > 0 || edits.some(({ stem }) => stem === test.stem);
  return used.reduce((sum, { rewritten }) => sum + rewritten, 0) >= LARGE_EDIT;
}
