import { marginOf } from "./literal.js";
import { kindOf, namesIn, ruleOf } from "./names.js";
import { isScrambled } from "./shapes.js";
import {
  type MultilineFinder,
  matches,
  type SecretSpan,
  type Substring,
  substringAt,
} from "./span.js";
import { isExpression, isSecretValue } from "./values.js";

interface TableHeader {
  cell: RegExp;
  titles: string[];
  /** The rows are the tuples of an SQL insert, not lines. */
  insert: boolean;
}

const COMMA_CELL = /( ?"[^"]*"| ?'[^']*'|[^,]*),?/g;
const CELL_BY_SEPARATOR = new Map([
  ["|", /([^|]*)\|?/g],
  ["\t", /([^\t]*)\t?/g],
  [",", COMMA_CELL],
  [";", /("[^"]*"|[^;]*);?/g],
  ["  ", /(\S+(?: \S+)*) */g],
]);
const INSERT = /INSERT INTO \S{1,100} ?\(([^()]{1,400})\)/i;
const TUPLE = /\((?:'[^']{0,200}'|[^()']|\(\)){1,400}\)/g;
const RULER = /^[\s|+:=-]{5,}$/;
const MAX_ROW = 2000;

/** Finds columns with a secret's name in CSV, Markdown, printed tables and SQL inserts. */
export class Tables implements MultilineFinder {
  readonly startsAtName = true;
  private header: TableHeader | null = null;

  get idle(): boolean {
    return this.header === null;
  }

  find(line: string): SecretSpan[] {
    const header = insertOf(line) ?? this.header;
    if (!header) return [];
    return rowsOf(line, header).flatMap((cells) =>
      cells.flatMap(({ start, end, value }, column) => {
        const title = header.titles[column] ?? "";
        const kind = kindOf(title);
        // A word in a Markdown or printed table is often a description.
        const isData = header.insert
          ? line.charAt(start - 1) === "'"
          : /\S[,;\t]\S/.test(line.slice(0, 200));
        const context = isData ? "string" : "loose";
        const secret =
          kind &&
          (isScrambled(value) || !isExpression(value)) &&
          // In data, a cell of several words is a password if its first word could be one.
          [value, isData ? (/^\w+(?=,? )/.exec(value)?.[0] ?? "") : ""].some((text) =>
            isSecretValue(text, kind, context),
          );
        return secret ? [{ start, end, rule: ruleOf(title), guess: kind === "hint" }] : [];
      }),
    );
  }

  advance(line: string): void {
    const current = this.header && continuesTable(line, this.header) ? this.header : null;
    this.header = insertOf(line) ?? current ?? titleRowOf(line);
    if (this.header?.insert && line.endsWith(";")) this.header = null;
  }
}

function continuesTable(line: string, header: TableHeader): boolean {
  if (rowsOf(line, header).length > 0) return true;
  return header.insert ? /values\s*$/i.test(line.slice(-20)) : RULER.test(line.slice(-40));
}

function insertOf(line: string): TableHeader | null {
  const titles =
    line.includes("INTO ") || line.includes("into ") ? INSERT.exec(line)?.[1] : undefined;
  return titles ? headerOf(titles, COMMA_CELL, true) : null;
}

function titleRowOf(line: string): TableHeader | null {
  if (line.length > 400 || namesIn(line).length === 0 || !/[|\t,;]|\S {2}/.test(line)) return null;
  const text = line.slice(marginOf(line).start);
  if (/[^\w\s()#/.|,;"'`\u00c0-\uffff-]|[,;(]$/.test(text)) return null;
  for (const [separator, cell] of CELL_BY_SEPARATOR)
    if (text.includes(separator)) return headerOf(text, cell, false);
  return null;
}

function headerOf(text: string, cell: RegExp, insert: boolean): TableHeader | null {
  const titles = cellsOf(text, 0, cell).map(({ value }) => value);
  const plain = titles.every(
    (title) => /^[\w ()#/.\u00c0-\uffff-]{0,30}$/.test(title) && title.split(" ").length < 5,
  );
  return plain && titles.length > 1 && titles.some(kindOf) ? { cell, titles, insert } : null;
}

function rowsOf(line: string, { cell, titles, insert }: TableHeader): Substring[][] {
  // An empty cell at the end is not counted.
  const missing = Number(/[,;\t]$/.test(line.slice(-1)));
  const isRow = ({ length }: Substring[]): boolean =>
    length === titles.length || length + missing === titles.length;
  if (insert) {
    const tuples = matches(TUPLE, line);
    return tuples
      .map(({ 0: text, index }) => cellsOf(text.slice(1, -1), index + 1, cell))
      .filter(isRow);
  }
  // A number at the start may be a line number or a cell.
  const rows = [marginOf(line).start, 0].map((at) => cellsOf(line.slice(at, MAX_ROW), at, cell));
  return rows.filter(isRow).slice(0, 1);
}

function cellsOf(row: string, offset: number, cell: RegExp): Substring[] {
  return [...row.matchAll(cell)].flatMap(({ 0: whole, 1: text = "", index }) => {
    const value = text.trim().replace(/^["'`]|["'`]$/g, "");
    return whole ? substringAt(offset + index + text.indexOf(value), value) : [];
  });
}
