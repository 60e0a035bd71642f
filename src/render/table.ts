import { withoutCommands } from "./inert.js";
import { widthOf, wrap } from "./layout.js";
import type { Terminal } from "./terminal.js";

const GAP = "  ";
/** With less room than this for the last column, columns do not help. */
const LEAST_LAST_COLUMN = 20;
const FIGURE = /^(?:[~<]*\$?[\d,.]+%?|unknown)$/;

/**
 * Rows in aligned columns, those of figures to the right. Cells may be coloured. In a narrow window the last column
 * wraps; where the others alone are too wide, each row runs on as text.
 */
export function table(rows: string[][], { width }: Terminal): string {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/[\r\n\t]+/g, " ")));
  const count = cells.reduce((most, row) => Math.max(most, row.length), 0);
  const columns = Array.from({ length: count }, (_, index) => {
    const column = cells.map((row) => row[index] ?? "");
    const body = column.slice(1).filter(Boolean);
    const figures = body.length > 0 && body.every((cell) => FIGURE.test(cell));
    return { size: column.reduce((most, cell) => Math.max(most, widthOf(cell)), 0), figures };
  });
  const leadWidth = columns.slice(0, -1).reduce((sum, { size }) => sum + size + GAP.length, 0);
  const aligned = leadWidth + Math.min(columns.at(-1)?.size ?? 0, LEAST_LAST_COLUMN) <= width;

  const write = (row: string[]): string => {
    if (!aligned) return wrap(row.filter(Boolean).join(GAP), width, "", GAP);
    const padded = columns.map(({ size, figures }, index) => {
      const cell = row[index] ?? "";
      const padding = " ".repeat(size - widthOf(cell));
      if (figures) return padding + cell;
      return index < count - 1 ? cell + padding : cell;
    });
    const last = padded.pop() ?? "";
    return wrap(last, width, padded.map((cell) => cell + GAP).join(""));
  };
  return withoutCommands(cells.map(write).join("\n"));
}
