/** Finds definitions by indentation alone, so that it works for any language and for data files. */
import { baseName, isProgram } from "../core/file-kinds.js";
import { anyOf } from "../core/search.js";
import { namesIn } from "./names.js";

/** A function, type, constant, key or top-level statement. */
export interface Definition {
  /** What other code can call it. In doubt there are too many names, never too few. */
  names: string[];
  /** It has parameters, so the plain variables inside it are local. */
  isFunction: boolean;
  /** An import, a call or a condition has names too, but it declares none of them. */
  kind: "declaration" | "import" | "statement";
  parent: Definition | null;
  /** The index of its first line, without comments and annotations. */
  line: number;
}

/** Names are near the start of a line, and this keeps the patterns fast on huge lines. */
const HEAD_LENGTH = 300;
const COMMENT_OR_ANNOTATION =
  /^(\/\/|\/?\*|#(?!\s*define)|--\s|<!--|@\w+[\w.]*(\(|$)|\[[A-Z].*\]$)/;
/** Stricter, because `*p = 1`, `#include` and annotations use names. */
const COMMENT = /^\s*(\/\/|\/\*(?!.*\*\/.*\w)|(\*|--|#(?! +define))(\s|$))/;
const CONDITION = /^(if|elif|else|for|while|with|try|except|assert)\b/;
const LEADING_ANNOTATIONS = /^(@[\w.]+(\([^()]*\))? +)+(?=\w)/;
/** As in `const a = 1, b = 2` and `{ "a": 1, "b": 2 }`. */
const FURTHER_NAME = /[,;{] *["']?[\w$]+["']? *[:=]/g;
const IMPORT = /^(import|from|use|using|package)\s/;
/** These have a bracket, but no parameters. */
const NO_FUNCTION = /\b(class|table) [\w ]*\(|\b(struct|record) \w+ ?\(|^(const|var|type) \($/i;
const CONTINUES_BLOCK = /^([)\]}>]|\{$|(end|where)\b|(rescue|ensure)\b(?![(:]| = ))/;
/** As in `find<T, List<U>>(`. */
const TYPE_PARAMETERS = /(?<=\w)<([^<>()]|<[^<>()]*>)*>(?=\()/;
const DECLARATION = new RegExp(
  String.raw`(?:^|\s|^\()(?:function\*?|def(?:p|n|un|macro)?|fn|func|fun|sub|class|struct|enum|` +
    "interface|trait|module|" +
    String.raw`namespace|type|record|object|message|#\s*define)\s+(?:\([^)]*\)\s*)?([\w$.]+)`,
);
/** What counts as a definition even inside a function: another function, or an object's field. */
const NOT_LOCAL = anyOf(
  "",
  DECLARATION,
  /^(async )?(?!(if|for|foreach|while|switch|catch|lock|using)\()[\w$]+\([^()]*\)(:[^{]+)? ?\{$/,
  /^[\w$ .]+[=:] ?(async )?(function\b|([\w$]+|\([^()]*\)(:[^=]+)?) ?=>)/,
  /^((self|this|exports)\.|@|\$this->)[\w$]+[^=(]*=(?!=)/,
);
/** Other files know these only by the file's name. */
const UNNAMED_EXPORT = /^(export default|module\.exports|return)\b/;

/** The name by which other files import this one. */
export function moduleName(path: string): string[] {
  const isFolderModule = /^(index|mod|__init__)\./.test(baseName(path));
  const name = path.split("/").at(isFolderModule ? -2 : -1) ?? "";
  return namesIn(name.replace(/(?<=.)\.[^.]*$/, ""));
}

const headOf = (line: string): string =>
  line
    .trimStart()
    .slice(0, HEAD_LENGTH)
    .trimEnd()
    .replace(LEADING_ANNOTATIONS, "")
    .replace(TYPE_PARAMETERS, "");

function describe(head: string): Pick<Definition, "names" | "kind"> {
  const [left = "", sign] = /^(.*?)([(=]|(?<!:):(?!:)|$)/.exec(head)?.slice(1) ?? [];
  // The name before the parameters differs in `fun Order.total()` and `struct user *find()`.
  // In `Order::total()` both names count, because a constructor or an operator has no other.
  const nameCount = /::\S* ?$/.test(left) ? 2 : 1;
  const beforeParameters = sign === "(" ? namesIn(`${left}(`).slice(-nameCount) : [];
  const declared = DECLARATION.exec(head)?.[1];
  if (IMPORT.test(head)) return { kind: "import", names: namesIn(head) };
  if (CONDITION.test(head)) return { kind: "statement", names: namesIn(head) };
  if (declared) {
    const names = new Set([...namesIn(`${declared}(`), ...beforeParameters]);
    return { kind: "declaration", names: [...names] };
  }
  if (sign !== "(") {
    const further = head.includes("(") ? [] : (head.match(FURTHER_NAME) ?? []);
    return { kind: "declaration", names: [left, ...further].flatMap(namesIn) };
  }
  // A call, unlike a declaration, can affect everything that it names.
  const isCall = /^(await )?[\w$.]+ ?$/.test(left) && !NOT_LOCAL.test(head);
  if (!isCall) return { kind: "declaration", names: beforeParameters };
  // In C, a function whose type is on the line above looks like a call.
  const hasTypedParameter = /^[\w ]+\([\w ]+[ *]+\w+[,)]/.test(head);
  return { kind: hasTypedParameter ? "declaration" : "statement", names: namesIn(head) };
}

/** A quick look at one line. It rules out most uses of a name before their file is outlined. */
export function mayDefine(line: string, name: string): boolean {
  const head = headOf(line);
  const { kind, names } = describe(head);
  const isUse =
    kind === "statement" && /^\s/.test(line) && (head.endsWith(";") || CONDITION.test(head));
  return !isUse && names.includes(name);
}

/** If this line starts a string of several lines, the text that ends that string. */
function stringEnd(line: string): string | undefined {
  if (COMMENT.test(line)) return undefined;
  const quotes = /(?:^|[\s\w=(,])("""|'{3}|`)/.exec(line)?.[1];
  if (quotes && line.split(quotes).length % 2 === 0) return quotes;
  return /<<[<~-]?['"]?([A-Z_]{2,})['"]?[;,)]*\s*$/.exec(line.slice(0, HEAD_LENGTH))?.[1];
}

/** For each line inside a string of several lines, the index of the line that started it. */
function stringStarts(path: string, lines: string[]): Map<number, number> {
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

const isDocString = (line = ""): boolean => /^\s*("""|'{3})/.test(line);

/** For each line, the names that it uses. Comments and Python's doc strings use none. */
export function namesByLine(path: string, lines: string[]): string[][] {
  const starts = stringStarts(path, lines);
  return lines.map((line, index) => {
    const start = starts.get(index) ?? index;
    const isDocumentation = isDocString(lines[start]) && /:\s*$/.test(lines[start - 1] ?? ":");
    return isProgram(path) && (isDocumentation || COMMENT.test(line)) ? [] : namesIn(line);
  });
}

/** For each line, the innermost definition that it is part of. */
export function outline(path: string, lines: string[]): (Definition | null)[] {
  const owners: (Definition | null)[] = [];
  const open: { indent: number; definition: Definition; inBraces?: boolean }[] = [];
  let comments: number[] = [];
  const starts = stringStarts(path, lines);
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (starts.has(index)) {
      owners[index] = owners[index - 1] ?? null;
      continue;
    }
    const indent = line.search(/\S/);
    const head = headOf(line);
    const isLabel = indent === 0 && /^\w+:$/.test(head) && isProgram(path);
    // A macro inside a function is not indented, but does not end that function.
    const isInnerMacro = head.startsWith("#") && open[0]?.inBraces && open[0].definition.isFunction;
    if (indent < 0 || isLabel || isInnerMacro || COMMENT_OR_ANNOTATION.test(head)) {
      owners[index] = open.findLast((block) => block.indent < indent)?.definition ?? null;
      if (indent >= 0 && !owners[index]?.isFunction) comments.push(index);
      continue;
    }
    const continues = CONTINUES_BLOCK.test(head);
    while ((open.at(-1)?.indent ?? -1) >= indent + Number(continues)) open.pop();
    const parent = open.at(-1)?.definition ?? null;
    if (!continues && (!parent?.isFunction || NOT_LOCAL.test(head))) {
      const { names: own, kind } = describe(isDocString(head) ? "" : head);
      const isUnnamed = !parent && (own.length === 0 || UNNAMED_EXPORT.test(head));
      const names = isUnnamed ? [...own, ...moduleName(path)] : own;
      const isFunction = head.includes("(") && !NO_FUNCTION.test(head) && !CONDITION.test(head);
      open.push({ indent, definition: { names, kind, isFunction, parent, line: index } });
    }
    if (open[0]?.indent === indent) open[0].inBraces = head.endsWith("{");
    const owner = open.at(-1)?.definition ?? null;
    owners[index] = owner;
    // Comments and annotations belong to the definition below them.
    for (const comment of comments) owners[comment] = owner;
    comments = [];
  }
  return owners;
}
