/** Finds definitions by indentation alone, so that it works for any language and for data files. */
import { endingOf, isProgram } from "../core/file-kinds.js";
import { type Definition, definitionOf, headOf, NOT_LOCAL } from "./definition.js";
import { stringStarts } from "./text-lines.js";

const COMMENT_OR_ANNOTATION =
  /^(\/\/|\/\*|\*(?!\w)|#(?!\s*define)|--\s|<!--|@\w+[\w.]*(\(|$)|\[[A-Z].*\]$)/;
const OPEN_ANNOTATION = /^@.*[([{,]$/;
const CLOSING_BRACKET = /^[)\]}>]/;
const CLAUSE = /^(\{$|(end|where)\b|(rescue|ensure)\b(?![(:]| = )|(catch|after)$)/;
const SQL_STATEMENT = /^(create|alter|drop|insert)\b/i;
/** As in C's `typedef struct { … } name;`. */
const NAME_AT_END = /^\} *(\w+);$/;

/** Whether a line belongs to the definition above it, although it is not indented further. */
function continuesAbove(path: string, head: string, isAtTop: boolean): boolean {
  if (CLOSING_BRACKET.test(head) || CLAUSE.test(head)) return true;
  if (head.startsWith(".")) return isProgram(path);
  return isAtTop && endingOf(path) === "sql" && !SQL_STATEMENT.test(head);
}

/** The index of the last line of an annotation whose arguments go on below it. */
function annotationEnd(lines: string[], start: number): number {
  const indentOf = (at: number): number => lines[at]?.search(/\S/) ?? 0;
  let next = start + 1;
  while (indentOf(next) < 0 || indentOf(next) > indentOf(start)) next++;
  return CLOSING_BRACKET.test(lines[next]?.trimStart() ?? "") ? next : next - 1;
}

/** For each line, the innermost definition that it is part of. */
export function outline(path: string, lines: string[]): (Definition | null)[] {
  const owners: (Definition | null)[] = [];
  const open: { indent: number; definition: Definition }[] = [];
  let comments: number[] = [];
  const starts = stringStarts(path, lines);
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (starts.has(index) || (owners[index - 1] && lines[index - 1]?.endsWith("\\"))) {
      owners[index] = owners[index - 1] ?? null;
      continue;
    }
    const indent = line.search(/\S/);
    const head = headOf(line);
    const isLabel = indent === 0 && /^\w+:$/.test(head) && isProgram(path);
    if (indent < 0 || isLabel || COMMENT_OR_ANNOTATION.test(head)) {
      const around = open.findLast((block) => block.indent < indent)?.definition ?? null;
      const last =
        OPEN_ANNOTATION.test(head) && isProgram(path) ? annotationEnd(lines, index) : index;
      for (let at = index; at <= last; at++) {
        owners[at] = around;
        if (indent >= 0 && !around?.isFunction) comments.push(at);
      }
      index = last;
      continue;
    }
    const continues = continuesAbove(path, head, indent === open[0]?.indent);
    while ((open.at(-1)?.indent ?? -1) >= indent + Number(continues)) open.pop();
    const parent = open.at(-1)?.definition ?? null;
    if (!continues && (!parent?.isFunction || NOT_LOCAL.test(head)))
      open.push({ indent, definition: definitionOf(path, { head, line: index, parent }) });
    const owner = open.at(-1)?.definition ?? null;
    owners[index] = owner;
    // Comments and annotations belong to the definition below them.
    for (const comment of comments) owners[comment] = owner;
    comments = [];
    const lateName = NAME_AT_END.exec(head)?.[1];
    if (lateName && !owner?.isFunction && open.at(-1)?.indent === indent)
      open.pop()?.definition.names.push(lateName);
  }
  return owners;
}
