/** Tells code from comments and strings, with no parser. */
import { isProgram } from "../core/file-kinds.js";
import { HEAD_LENGTH, isDocString } from "./definition.js";
import { namesIn } from "./names.js";

/** `*p = 1`, `#include` and annotations are no comments: they use names. */
const COMMENT = /^\s*(\/\/|(\*|--|#(?! +define))(\s|$))/;
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\*.*?(\*\/|$)|(\/\/| # ).*/g;
const MAX_CODE_LENGTH = 1000;

function isComment(line: string): boolean {
  if (!/^\s*\/\*/.test(line)) return COMMENT.test(line);
  const end = line.indexOf("*/", line.indexOf("/*") + 2);
  return end < 0 || !/\w/.test(line.slice(end));
}

/** A line without its strings and comments. A very long line is data, and has no code. */
export function withoutText(line: string): string {
  const isCode = line.length <= MAX_CODE_LENGTH && !isComment(line);
  return isCode ? line.replace(STRING_OR_COMMENT, " ") : "";
}

/** If this line starts a string of several lines, the text that ends that string. */
function stringEnd(line: string): string | undefined {
  if (isComment(line)) return undefined;
  const quotes = /(?:^|[\s\w=(,])("""|'{3}|`)/.exec(line)?.[1];
  if (quotes && line.split(quotes).length % 2 === 0) return quotes;
  return /<<[<~-]?['"]?([A-Z_]{2,})['"]?[;,)]*\s*$/.exec(line.slice(0, HEAD_LENGTH))?.[1];
}

/** For each line inside a string of several lines, the index of the line that started it. */
export function stringStarts(path: string, lines: string[]): Map<number, number> {
  const starts = new Map<number, number>();
  if (!isProgram(path)) return starts;
  for (let start = 0; start < lines.length; start++) {
    const closing = stringEnd(lines[start] ?? "");
    if (!closing) continue;
    let end = start + 1;
    while (end < lines.length && !lines[end]?.includes(closing)) end++;
    if (end === lines.length) break;
    for (let index = start + 1; index <= end; index++) starts.set(index, start);
    start = end;
  }
  return starts;
}

/** For each line, the names that it uses. Comments and Python's doc strings use none. */
export function namesByLine(path: string, lines: string[]): string[][] {
  const starts = stringStarts(path, lines);
  return lines.map((line, index) => {
    const start = starts.get(index) ?? index;
    const isDocumentation = isDocString(lines[start]) && /:\s*$/.test(lines[start - 1] ?? ":");
    return isProgram(path) && (isDocumentation || isComment(line)) ? [] : namesIn(line);
  });
}

/** For each line, the index of the line with the innermost bracket that is open at its start. */
export function openBrackets(path: string, lines: string[]): (number | undefined)[] {
  const starts = stringStarts(path, lines);
  const open: number[] = [];
  return lines.map((line, index) => {
    const innermost = open.at(-1);
    const isInString = starts.has(index) && starts.has(index + 1);
    for (const bracket of (!isInString && withoutText(line).match(/[()[\]{}]/g)) || []) {
      if ("([{".includes(bracket)) open.push(index);
      else open.pop();
    }
    return innermost;
  });
}
