/** Signs that a change alters what a test expected on purpose, so that the test lost its point. */
import { baseName, isCode } from "../../core/file-kinds.js";
import { type ChangedFile, type CodeLine, withMark } from "./code-lines.js";

/** A smaller edit may be the very fault that the lost test would have found. */
const LARGE_EDIT = 8;
const MANY_FILES = 3;
const CHANGELOG = /^(change(s|.?log)|history|news|.*\bnotes|upgrad\w+)\b/i;

/** The lines of the hunks that remove code. A hunk that only adds leaves the old code as it is. */
function rewrittenLines(lines: CodeLine[]): number {
  const hunks = new Set(withMark(lines, "-").map(({ hunk }) => hunk));
  return lines.filter(({ mark, hunk }) => /[+-]/.test(mark) && hunks.has(hunk)).length;
}

export function hasEdits(files: CodeLine[][]): boolean {
  return files.flat().some(({ mark }) => /[+-]/.test(mark));
}

function isChangelog({ name }: ChangedFile): boolean {
  return !isCode(name) && (CHANGELOG.test(baseName(name)) || name.startsWith(".changeset/"));
}

/**
 * A diff cannot show which code a test reaches. So every large edit of the product counts, and a
 * small one that the changelog mentions. `product` has the lines of each file that is no test.
 */
export function changesBehaviour(files: ChangedFile[], product: CodeLine[][]): boolean {
  const counts = product.map(rewrittenLines).filter((count) => count > 0);
  const isLarge =
    counts.length >= MANY_FILES || counts.reduce((sum, count) => sum + count, 0) >= LARGE_EDIT;
  return isLarge || (hasEdits(product) && files.some(isChangelog));
}
