/**
 * Tells an edit of white space alone from one that can change what a file means. In doubt, white
 * space means nothing: a finding then keeps standing, which is the safe mistake.
 */
import type { Line } from "../core/evidence.js";
import { baseName, endingOf, isDocs, isProgram } from "../core/file-kinds.js";
import { anyOf, oneOf } from "../core/search.js";
import { withoutSpaces } from "../findings/passages.js";

/** Where white space has a meaning in one kind of file, apart from its strings. */
interface Syntax {
  /** Finds the comments and strings, and splits the rest into words and single characters. */
  tokens: RegExp;
  /** A space next to one of these characters means nothing. */
  loose: RegExp;
  /** Line breaks count, except inside brackets. */
  lines?: boolean;
  /** It counts whether a line is indented more or less than those above it, but not by how much. */
  indentation?: boolean;
  tabs?: boolean;
}

const WORD = /\s+|\w+|\\.|./;
const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'/;
const LONG_STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|`[^`\\]*(?:\\[\s\S][^`\\]*)*`/;
const COMMENT = /(?:\/\/|# |-- ).*|\/\*[\s\S]*?(?:\*\/|$)/;

const CODE: Syntax = { tokens: anyOf("g", COMMENT, LONG_STRING, STRING, WORD), loose: /\W/ };
const BLOCKS_BY_INDENTATION: Syntax = {
  tokens: anyOf("g", /#.*/, LONG_STRING, STRING, WORD),
  loose: /\W/,
  lines: true,
  indentation: true,
};
const STYLES: Syntax = { ...CODE, loose: /[{}();,:<>=/]/ };
const PROSE: Syntax = { tokens: anyOf("g", WORD), loose: /\|/, indentation: true };
/** Shell scripts, settings and all that is unknown. */
const LINES: Syntax = { tokens: anyOf("g", STRING, WORD), loose: /[{}();,|]/, lines: true };

const hasIndentedBlocks = oneOf("py pyi pyw ipynb bzl star gd nim hs elm fs coffee");
const isIndentedSettings = oneOf("yml yaml mk makefile gnumakefile sass styl pug haml slim");
const isFreeForm = oneOf("json jsonc json5 sql tf hcl proto graphql toml");
const isMarkup = oneOf("css scss less html htm xml svg");

function syntaxOf(path: string): Syntax {
  const ending = endingOf(path) || baseName(path).toLowerCase();
  if (hasIndentedBlocks(ending)) return BLOCKS_BY_INDENTATION;
  if (isIndentedSettings(ending)) return { ...LINES, indentation: true, tabs: true };
  if (isProgram(path) || isFreeForm(ending)) return CODE;
  if (isMarkup(ending)) return STYLES;
  return isDocs(path) || ending === "txt" ? PROSE : LINES;
}

/** For each line's indentation in turn: a `<` for each block that it ends, and `>` if it starts one. */
function blockMarker(): (indentation: string) => string {
  const widths: number[] = [];
  return ({ length }) => {
    if (widths.length === 0) widths.push(length);
    let marks = "";
    for (; (widths.at(-1) ?? -1) > length; marks += "<") widths.pop();
    if (widths.at(-1) === length) return marks;
    widths.push(length);
    return `${marks}>`;
  };
}

const indentationOf = (line: string): string => line.slice(0, line.search(/\S|$/));

/** A string of several lines may move with its code, so only its own blocks count. */
function stringToken(token: string): string {
  const [first, ...rest] = token.split("\n");
  const marks = blockMarker();
  return [first, ...rest.map((line) => marks(indentationOf(line)) + line.trimStart())].join("\n");
}

/** The text's words and signs, and the white space that has a meaning. */
function tokensOf(path: string, lines: string[]): string[] {
  const syntax = syntaxOf(path);
  const filled = lines.map((line) => line.replace(/^\uFEFF/, "").trimEnd()).filter(Boolean);
  const marks = blockMarker();
  const tokens: string[] = [];
  let brackets = 0;
  let space = "";
  for (const [token] of `\n${filled.join("\n")}\n`.matchAll(syntax.tokens)) {
    if (/^\s/.test(token)) {
      space = token;
      continue;
    }
    const startsLine = space.startsWith("\n") && brackets === 0;
    const tab = syntax.tabs && space.includes("\t") ? "\t" : "";
    const layout = startsLine && syntax.indentation ? marks(space.slice(1)) + tab : "";
    const neighbours = `${tokens.at(-1)?.at(-1) ?? ""}${token[0]}`;
    if (layout || (startsLine && syntax.lines)) tokens.push(`\n${layout}`);
    else if (space && tokens.length > 0 && !syntax.loose.test(neighbours)) tokens.push(" ");
    // In JavaScript and Go, a line break after `return` ends the statement.
    else if (startsLine && tokens.at(-1) === "return" && token !== "}") tokens.push("\n");
    tokens.push(/^["'`]/.test(token) ? stringToken(token) : withoutSpaces(token));
    space = "";
    if (syntax === BLOCKS_BY_INDENTATION && /^[()[\]{}]$/.test(token))
      brackets = Math.max(0, brackets + ("([{".includes(token) ? 1 : -1));
  }
  return tokens;
}

/** The two versions of a file differ at most in white space that has no meaning. */
export function sameBeyondSpacing(path: string, before: string[], after: string[]): boolean {
  if (withoutSpaces(before.join("")) !== withoutSpaces(after.join(""))) return false;
  return tokensOf(path, before).join("\0") === tokensOf(path, after).join("\0");
}

/**
 * The two diffs of a file make the same edit, apart from such white space. It counts the runs of
 * three tokens that each adds and removes, so their unchanged lines make no difference.
 */
export function sameEditBeyondSpacing(path: string, one: Line[], other: Line[]): boolean {
  const counts = new Map<string, number>();
  const count = (diff: Line[], without: Line["mark"], step: number): void => {
    const side = diff.filter(({ mark }) => mark !== without && mark !== "@");
    const tokens = tokensOf(
      path,
      side.map(({ text }) => text),
    );
    for (let at = 0; at < tokens.length + 2; at++) {
      const run = [tokens[at - 2], tokens[at - 1], tokens[at]].join("\0");
      counts.set(run, (counts.get(run) ?? 0) + step);
    }
  };
  count(one, "-", 1);
  count(one, "+", -1);
  count(other, "-", -1);
  count(other, "+", 1);
  return [...counts.values()].every((sum) => sum === 0);
}
