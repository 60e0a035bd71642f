import { marginOf } from "./literal.js";
import { kindOf, NAME_PART, type NameKind, ruleOf } from "./names.js";
import { matches, type Range, type Span } from "./span.js";
import { isExpression, isSecretValue } from "./values.js";

interface Header {
  cell: RegExp;
  columns: ({ kind: NameKind; rule: string } | null)[];
}

/** A cell, for each way of setting columns apart: bars, tabs, commas, semicolons and alignment. */
const CELLS: [string, RegExp][] = [
  ["|", /([^|]*)\|?/g],
  ["\t", /([^\t]*)\t?/g],
  [",", /( ?"[^"]*"| ?'[^']*'|[^,]*),?/g],
  [";", /("[^"]*"|[^;]*);?/g],
  ["  ", /(\S+(?: \S+)*) */g],
];
const COMMA = CELLS[2]?.[1] as RegExp;
const INSERT = /INSERT INTO \S{1,100} ?\(([^()]{1,400})\)/i;
const LONGEST_ROW = 2000;

function cellsOf(line: string, from: number, cell: RegExp): (Range & { value: string })[] {
  return [...line.slice(from).matchAll(cell)].flatMap(({ 0: whole, 1: text = "", index }) => {
    if (!whole) return [];
    const value = text.trim().replace(/^["'`]|["'`]$/g, "");
    const start = from + index + text.indexOf(value);
    return [{ start, end: start + value.length, value }];
  });
}

function headerOf(text: string, cell: RegExp): Header | null {
  const titles = cellsOf(text, 0, cell).map(({ value }) => value);
  if (titles.length < 2 || !titles.every((title) => /^[\w ()#/.-]{0,30}$/.test(title) && title.split(" ").length < 5))
    return null;
  const columns = titles.map((title) => {
    const kind = kindOf(title);
    return kind && { kind, rule: ruleOf(title) };
  });
  return columns.some(Boolean) ? { cell, columns } : null;
}

function insertOf(line: string): Header | null {
  const titles = INSERT.exec(line)?.[1];
  return titles ? headerOf(titles, COMMA) : null;
}

/** Follows the columns of CSV, Markdown and printed tables, and of SQL inserts, that have a secret's name. */
export class Tables {
  private header: Header | null = null;
  private inserting = false;

  get idle(): boolean {
    return this.header === null;
  }

  find(line: string): Span[] {
    const insert = line.includes("INTO ") || line.includes("into ") ? insertOf(line) : null;
    const header = insert ?? this.header;
    if (!header) return [];
    const rows =
      insert || this.inserting
        ? matches(/\((?:'[^']{0,200}'|[^()']|\(\)){1,400}\)/g, line).map(({ 0: row, index }) => ({
            row: row.slice(1, -1),
            shift: index + 1,
            from: 0,
          }))
        : [{ row: line.slice(0, LONGEST_ROW), shift: 0, from: marginOf(line).start }];
    return rows.flatMap(({ row, shift, from }) => {
      const cells = rowOf(row, from, header);
      return (cells ?? []).flatMap(({ start, end, value }, index) => {
        const column = header.columns[index];
        const secret = column && !isExpression(value) && isSecretValue(value, column.kind, "loose");
        return secret ? [{ start: start + shift, end: end + shift, rule: column.rule }] : [];
      });
    });
  }

  /** Moves past a line, as it is after redaction. */
  advance(line: string): void {
    if (this.header) {
      const goesOn = this.inserting
        ? /^\W*values|\(/i.test(line.slice(0, 40)) && !line.endsWith(";")
        : /^[\s|+:=-]{5,}$/.test(line.slice(-40)) ||
          rowOf(line.slice(0, LONGEST_ROW), marginOf(line).start, this.header);
      if (goesOn && !(line.includes("INTO ") && this.inserting)) return;
      this.header = null;
    }
    if (line.length > 400 || !NAME_PART.test(line)) return;
    this.inserting = /into /i.test(line) && INSERT.test(line);
    if (this.inserting) this.header = line.endsWith(";") ? null : insertOf(line);
    else if (!/[=:{]|[,;(]$/.test(line.slice(marginOf(line).start))) {
      const text = line.slice(marginOf(line).start);
      const cell = CELLS.find(([separator]) => text.includes(separator))?.[1];
      this.header = cell ? headerOf(text, cell) : null;
    }
  }
}

/** The cells of a row with as many as the header has. A number that starts it may be a margin or the first cell. */
function rowOf(line: string, from: number, { cell, columns }: Header): ReturnType<typeof cellsOf> | undefined {
  return [from, 0].map((start) => cellsOf(line, start, cell)).find(({ length }) => length === columns.length);
}
