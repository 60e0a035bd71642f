/** Reads what one line defines, in any language. */
import { baseName } from "../core/file-kinds.js";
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
  /** The start of that line. */
  head: string;
}

/** Names are near the start of a line, and this keeps the patterns fast on huge lines. */
export const HEAD_LENGTH = 300;
const CONDITION = /^(if|elif|else|for|while|with|try|except|assert)\b/;
const LEADING_ANNOTATIONS = /^(@[\w.]+(\([^()]*\))? +)+(?=\w)/;
/** As in `find<T, List<U>>`. */
const TYPE_PARAMETERS = /(?<=\w)<([^<>]|<[^<>]*>)*>/g;
/** As in `const a = 1, b = 2` and `{ "a": 1, "b": 2 }`. */
const FURTHER_NAME = /[,;{] *["']?[\w$]+["']? *[:=]/g;
const IMPORT = /^(import|from|use|using|package)\s/;
/** These have a bracket, but no parameters. */
const NO_FUNCTION = /\b(class|table) [\w ]*\(|\b(struct|record) \w+ ?\(|^(const|var|type) \($/i;
const DECLARATION = new RegExp(
  String.raw`(?:^|\s|^\()(?:function\*?|def(?:p|n|un|macro)?|fn|func|fun|sub|class|struct|enum|` +
    "interface|trait|module|" +
    String.raw`namespace|type|record|object|message|#\s*define)\s+(?:\([^)]*\)\s*)?([\w$.:]+)`,
);
/** What counts as a definition even inside a function: another function, or an object's field. */
export const NOT_LOCAL = anyOf(
  "",
  DECLARATION,
  /^(async )?(?!(if|for|foreach|while|switch|catch|lock|using)\()[\w$]+\([^()]*\)(:[^{]+)? ?\{$/,
  /^[\w$ .]+[=:] ?(async )?(function\b|([\w$]+|\([^()]*\)(:[^=]+)?) ?=>)/,
  /^((self|this|exports)\.|@|\$this->)[\w$]+[^=(]*=(?!=)/,
);
/** Other files know these only by the file's name. */
const UNNAMED_EXPORT = /^(export default|module\.exports|return)\b/;

export const isDocString = (line = ""): boolean => /^\s*("""|'{3})/.test(line);

/** The name by which other files import this one. */
export function moduleName(path: string): string[] {
  const isFolderModule = /^(index|mod|__init__)\./.test(baseName(path));
  const name = path.split("/").at(isFolderModule ? -2 : -1) ?? "";
  return namesIn(name.replace(/(?<=.)\.[^.]*$/, ""));
}

/** The start of a line, without the parts that come between a definition and its name. */
export function headOf(line: string): string {
  const start = line.trimStart().slice(0, HEAD_LENGTH).trimEnd();
  return start.replace(LEADING_ANNOTATIONS, "").replace(TYPE_PARAMETERS, "");
}

function describe(head: string): Pick<Definition, "names" | "kind"> {
  const [left = "", sign] = /^\(?(.*?)([(=]|(?<!:):(?!:)|$)/.exec(head)?.slice(1) ?? [];
  // In `Order::total()` both names count, because a constructor or an operator has no other.
  const nameCount = /::\S* ?$/.test(left) ? 2 : 1;
  // The name before the parameters differs in `fun Order.total()` and `struct user *find()`.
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

/** The definition that starts with this line. */
export function definitionOf(
  path: string,
  { head, line, parent }: Pick<Definition, "head" | "line" | "parent">,
): Definition {
  const { names: own, kind } = describe(isDocString(head) ? "" : head);
  const isUnnamed = !parent && (own.length === 0 || UNNAMED_EXPORT.test(head));
  const names = isUnnamed ? [...own, ...moduleName(path)] : own;
  const isFunction = head.includes("(") && !NO_FUNCTION.test(head) && !CONDITION.test(head);
  return { names, kind, isFunction, parent, line, head };
}

/** A quick look at one line. It rules out most uses of a name before their file is outlined. */
export function mayDefine(line: string, name: string): boolean {
  const head = headOf(line);
  const { kind, names } = describe(head);
  const isUse =
    kind === "statement" && /^\s/.test(line) && (head.endsWith(";") || CONDITION.test(head));
  return !isUse && names.includes(name);
}
