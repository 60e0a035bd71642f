import { hashOf } from "../core/clean.js";
import { isObject, parseJson } from "../core/decode.js";

const INLINE_PICTURE = /(data:image\/[\w.+-]+;base64,)([\w+/=]{200,})/g;
const MEDIA_TYPE = /^(image|audio|video)\/|^application\/pdf$|^(png|jpeg)$/;
/** Python writes these, though JSON lacks them. A string never ends with its line. */
const NOT_A_NUMBER = /(?<= )(NaN|-?Infinity)(?=,?\r?\n)/g;
const BASE_64 = /base64,[\w+/=\s]+/g;
/** A key of this length may be a secret. */
const LONG_KEY = 20;
const CELL_START = "# %% [";

export const isNotebookName = (path: string): boolean => /\.ipynb$/i.test(path);

/** A hash takes a picture's place, so that a new picture is still an edit. */
export const pictureMark = (data: string): string => `[picture ${hashOf(data).slice(0, 8)}]`;

function cellText(cell: unknown): string | null {
  if (!isObject(cell) || !/^\w+$/.test(String(cell.cell_type))) return null;
  const parts = [cell.source ?? [], cell.input ?? []].flat();
  if (parts.some((part) => typeof part !== "string")) return null;
  const source = parts
    .join("")
    .replaceAll("\r\n", "\n")
    .replace(INLINE_PICTURE, (_, start, data) => start + pictureMark(data))
    // Otherwise code could pose as the start of a Markdown cell.
    .replace(/^#* %% \[/gm, (start) => (start[0] === "#" ? `#${start}` : start));
  return `${CELL_START}${cell.cell_type}]\n${source.replace(/(?<=[^\n])$/, "\n")}`;
}

/** The strings of outputs and metadata, without pictures. */
function otherStrings(notebook: unknown): string {
  const strings: string[] = [];
  const waiting = [notebook];
  for (const value of waiting) {
    if (typeof value === "string") strings.push(value.trimEnd());
    if (typeof value !== "object" || value === null) continue;
    for (const [key, inner] of Object.entries(value)) {
      const isSource = "cell_type" in value && (key === "source" || key === "input");
      if (key.length >= LONG_KEY) strings.push(key);
      if (key === "image/svg+xml") strings.push([inner].flat().join("").replace(BASE_64, ""));
      else if (!isSource && !MEDIA_TYPE.test(key)) waiting.push(inner);
    }
  }
  return strings.join("\n");
}

/** A Jupyter notebook of format 3 or 4 as a script. Null for other text, such as a conflict. */
export function readNotebook(json: string): { source: string; outputs: string } | null {
  const notebook = parseJson(json) ?? parseJson(json.replace(NOT_A_NUMBER, "null"));
  if (!isObject(notebook)) return null;
  const sheets = Array.isArray(notebook.worksheets) ? notebook.worksheets : [];
  const lists = [notebook, ...sheets].map((sheet) => sheet?.cells).filter(Array.isArray);
  const cells = lists.flat().map(cellText);
  if (lists.length === 0 || cells.includes(null)) return null;
  return { source: cells.join(""), outputs: otherStrings(notebook) };
}
