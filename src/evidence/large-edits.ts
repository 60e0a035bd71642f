/** Kinds of files that are summarized only when their edit is large. A small edit is always sent. */
import { text } from "../core/clean.js";
import { isObject, parseJson } from "../core/decode.js";
import type { Source } from "../core/evidence.js";
import { isDataName, isDrawingName, isSettingsPath } from "../core/file-kinds.js";
import { anyOf } from "../core/search.js";
import type { FileVersions } from "./content.js";

/** Each kind, with the most characters of added and removed lines that are still sent. */
const SMALL_EDIT = {
  "minified file": 8000,
  "generated file, by its header": 8000,
  drawing: 2000,
  "data file": 16_000,
};
export type BulkKind = keyof typeof SMALL_EDIT;

const MINIFIED_NAME = /[.-]min\.(m?js|css)$|\.([cm]?js|css|d\.ts)\.map$/;
const MINIFIED_LINE = 500;
const HEADER_LINES = 5;
const COMMENT_START = /^\s*(\/\/|\/?\*|#|--|;|<!--|""")/;
/** "Generated" alone is not enough: people edit what a scaffolding tool generated. */
const GENERATED_WORDS = /@generated\b|generated\b[\s\S]*\b(do not|don't|never) (edit|modify)\b/i;
/** With these, an SVG file can run code, load something, or be a template. */
const ACTIVE_CONTENT = anyOf(
  "i",
  /[<:](script|foreignObject|iframe)\b|<!ENTITY|javascript:|@import|\son\w+\s*=/,
  /<\?(php|=)|<%|\{[{%]/,
  /(href|src)\s*=\s*["'](?!#|data:image\/(png|jpeg|gif|webp))|["'](xlink:)?href["']/,
);
const DATA_FOLDER = /(^|\/)(data|datasets?|fixtures?|__fixtures__|test_?data)\//i;
const MIN_RECORDS = 200;
/** Keys, at any depth, under which JSON holds something to run or rules to enforce. */
const ACTIVE_KEY =
  /"(\$schema|openapi|swagger|apiVersion|Statement|(java)?scripts?|func|command|cmd|exec|sql|jsCode)"\s*:/;

function hasGeneratedHeader(content: string): boolean {
  const head = content.slice(0, 1000).split("\n", HEADER_LINES);
  return GENERATED_WORDS.test(head.filter((line) => COMMENT_START.test(line)).join("\n"));
}

const isShort = (line: string): boolean => line.length < MINIFIED_LINE;

/** A script with one long line of data looks minified too, so its short lines must be unedited. */
function looksMinified(before: string, after = before): boolean {
  const shortCode = (content: string): string =>
    content
      .split("\n")
      .filter((line) => isShort(line) && !line.startsWith("//"))
      .join("\n");
  const isPacked = (content: string): boolean => {
    const lines = content.split("\n", 11).length;
    return lines <= 10 && content.length / lines > MINIFIED_LINE;
  };
  return isPacked(before) && isPacked(after) && shortCode(before) === shortCode(after);
}

/** JSON is often configuration. It is data in a folder for data, or as a long list of records. */
function isJsonData(path: string, content: string): boolean {
  if (!/\.json$/i.test(path) || ACTIVE_KEY.test(content)) return false;
  if (DATA_FOLDER.test(path)) return true;
  const value = parseJson(content);
  const fields = isObject(value) ? Object.entries(value) : [];
  if (fields.some(([key]) => isSettingsPath(key))) return false;
  const list = fields.length === 1 ? fields[0]?.[1] : value;
  return Array.isArray(list) && list.length >= MIN_RECORDS && typeof list[0] !== "string";
}

/** A rule must hold under both names and for both versions, so that a change cannot hide itself. */
export function bulkKindOf({ path, previous, before, after }: FileVersions): BulkKind | null {
  const named = (test: (name: string) => boolean): boolean => test(path) && test(previous);
  const texts = [before, after].flatMap((version) => version?.text ?? []);
  if (texts.length === 0) return null;
  if (named((name) => MINIFIED_NAME.test(name)) && !texts.at(-1)?.split("\n").every(isShort))
    return "minified file";
  if (before && /\.([cm]?js|css)$/.test(path) && looksMinified(before.text, after?.text))
    return "minified file";
  if (before && texts.every(hasGeneratedHeader)) return "generated file, by its header";
  if (texts.some((content) => content.startsWith("#!"))) return null;
  if (named(isDrawingName))
    return /\.svg$/i.test(path) && ACTIVE_CONTENT.test(after?.text ?? "") ? null : "drawing";
  const isData = (name: string): boolean =>
    !isSettingsPath(name) && (isDataName(name) || texts.every((one) => isJsonData(name, one)));
  return named(isData) ? "data file" : null;
}

/** Whether an edit of at least this many characters is sure to be summarized. */
export function isLargeEdit(kind: BulkKind | null, characters: number): kind is BulkKind {
  return kind !== null && characters > SMALL_EDIT[kind];
}

export function summarizeIfLarge(source: Source, kind: BulkKind | null): Source {
  const edited = source.lines.filter(({ mark }) => mark === "+" || mark === "-");
  const characters = edited.reduce((sum, line) => sum + line.text.length + 1, 0);
  if (!isLargeEdit(kind, characters)) return source;
  const added = edited.filter(({ mark }) => mark === "+").length;
  const note = text`+${added} -${edited.length - added} lines`;
  const notes = source.note ? text`${source.note}, ${note}` : note;
  return {
    ...source,
    note: notes,
    lines: [],
    hits: [],
    state: "summarized",
    reason: text`${kind}`,
  };
}
