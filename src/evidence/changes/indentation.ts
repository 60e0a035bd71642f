import { endingOf } from "../../core/file-kinds.js";
import { groupBy } from "../group-by.js";
import { type Edit, editsBetween } from "./edits.js";

/**
 * The languages in which indentation has no meaning outside of strings. Each has the quotes that
 * can span lines, and a pattern for its other ways to start such a string.
 */
const LANGUAGES: [endings: string, quotes: string[], opener?: RegExp][] = [
  ["js jsx mjs cjs ts tsx mts cts go", ["`"]],
  ["java kt kts swift dart groovy gradle", ['"""', "'''"], /\$\/$/],
  ["c h cc cpp cxx hh hpp m mm", [], /R"[^\s(]{0,16}\(/],
  ["cs", ['"'], /@\$?"/],
  ["rs", ['"'], /r#+"/],
  ["php sql", ['"', "'", "$$"], /<<<|\$\w+\$|\?>/],
  ["rb", ['"', "'"], /<<[-~]?["'A-Za-z_]|%[qQ]?[({[]|^\s*(=begin|__END__)/],
  ["tf hcl", [], /<</],
  ["lua", [], /\[=*\[/],
  ["json jsonc css scss less proto sol zig", []],
  ["vue svelte", ["`"], /<(pre|textarea)\b|white-space|\blang=["'](?!ts|js|s?css|less)/],
  ["html htm xml", [], /<(pre|textarea|script)\b|CDATA|xml:space|white-space/i],
];
/** A line with code after the end of a block comment is none. */
const COMMENT_LINE = /^\s*(\/\/|# |-- |(\/\*|\* )(?!.*\*\/\s*\S))/;

/** Whether a string may go on after this line. An even number of quotes does not rule that out. */
function mayOpenString(line: string, quote: string): boolean {
  if (!line.includes(quote)) return false;
  const isOdd = (code: string): boolean => code.split(quote).length % 2 === 0;
  // Some strings have no escapes.
  if (isOdd(line) || isOdd(line.replace(/\\./g, ""))) return true;
  const parts = line.split(quote);
  const isUnclosed = (part: string): boolean => part.split("{").length > part.split("}").length;
  if (parts.some((part, at) => at % 2 === 1 && isUnclosed(part))) return true;
  const [inside = "", rest = ""] = parts.slice(-2);
  return /^\s*\\?$/.test(rest) && /[=(,:?]$/.test(inside.trimEnd());
}

/**
 * The lines to compare, without the indentation that has no meaning. Strings can nest, so all lines
 * from the first unclosed quote to the last quote keep theirs. After another opener, all do.
 */
function withoutIndentation(path: string, lines: string[]): string[] {
  const language = LANGUAGES.find(([endings]) => endings.split(" ").includes(endingOf(path)));
  if (!language) return lines;
  const [, quotes, opener] = language;
  const inCode = (test: (line: string) => boolean | undefined): number =>
    lines.findIndex((line) => test(line) && !COMMENT_LINE.test(line));
  const opened = opener ? inCode((line) => opener.test(line)) : -1;
  const first = inCode((line) => quotes.some((quote) => mayOpenString(line, quote)));
  const last = lines.findLastIndex((line) => quotes.some((quote) => line.includes(quote)));
  const mayBeInString = (at: number): boolean =>
    (first >= 0 && at > first && at <= last) ||
    (opened >= 0 && at > opened) ||
    !!lines[at - 1]?.endsWith("\\");
  return lines.map((line, at) => (mayBeInString(at) ? line : line.replace(/^[ \t]+/, "")));
}

/** Whether the edits remove a line and add the same one with another indentation. */
function hasReindentedLine(before: string[], after: string[], edits: Edit[]): boolean {
  const removed = new Set(edits.flatMap(({ oldStart, oldEnd }) => before.slice(oldStart, oldEnd)));
  const byText = groupBy([...removed], (line) => line.trimStart());
  const added = edits.flatMap(({ newStart, newEnd }) => after.slice(newStart, newEnd));
  return added.some((line) => byText.get(line.trimStart())?.some((old) => old !== line));
}

/** The edits, and the number of lines outside them that were only indented anew. */
export function editsBeyondIndentation(
  path: string,
  before: string[],
  after: string[],
): { edits: Edit[]; reindented: number } {
  const exact = editsBetween(before, after);
  if (!hasReindentedLine(before, after, exact)) return { edits: exact, reindented: 0 };

  const oldKeys = withoutIndentation(path, before);
  const newKeys = withoutIndentation(path, after);
  const edits = editsBetween(oldKeys, newKeys);
  let reindented = 0;
  let oldAt = 0;
  let newAt = 0;
  for (const edit of [...edits, { newStart: after.length, oldEnd: 0, newEnd: 0 }]) {
    for (; newAt < edit.newStart; newAt++, oldAt++)
      if (before[oldAt] !== after[newAt]) reindented++;
    oldAt = edit.oldEnd;
    newAt = edit.newEnd;
  }
  return reindented > 0 ? { edits, reindented } : { edits: exact, reindented };
}
