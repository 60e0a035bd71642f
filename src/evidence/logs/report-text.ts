import { anyOf } from "../../core/search.js";
import { type ReportNode, TEXT_KEY } from "./report-tree.js";

// The reports of test runners and linters differ in their layout, but use the same few words.
const RESULT = /^(?:status|state|outcome|result)$/i;
const STATUS = anyOf("i", RESULT, /^(?:severity|level)$/);
const BAD_STATUS = /^(?:fail\w*|error\w*|fatal|broken|timed?.?out|unexpected|aborted|crashed)$/i;
const PROBLEM = /^(?:err|errors?|failures?|exception)$/i;
const LABEL =
  /^(?:(?:class|test|file|full)?_?name|title|nodeid|file(?:_?path)?|full_description)$/i;
const PLACE = /^(?:locations?|range|line(?:_?number)?)$/i;
const MESSAGE = /^(?:message|description|\w+_text)$/i;
const OUTPUT = /^(?:system-(?:out|err)|std(?:out|err)|output)$/i;
const BOOKKEEPING = /^time|Time$|^duration|(?:^|[a-z_])(?:Id|Index)$|^(?:id|url|xmlns.*)$/;
const MAX_LABELS = 4;
/** Values up to this length share a line. */
const SHORT_VALUE = 60;

function fieldOf(node: ReportNode, key: RegExp): string | undefined {
  return node.fields.find(([name]) => key.test(name))?.[1];
}

function has(node: ReportNode, key: RegExp): boolean {
  return fieldOf(node, key) !== undefined || node.children.some(({ name }) => key.test(name));
}

/** What a linter reports: a message about a place in the code. A test has a result instead. */
function isRemark(node: ReportNode): boolean {
  return has(node, PLACE) && has(node, MESSAGE) && !has(node, RESULT);
}

function hasFailed(node: ReportNode): boolean {
  const statuses = node.fields.filter(([key]) => STATUS.test(key));
  // ESLint's severity for an error is 2.
  if (statuses.length > 0)
    return statuses.some(([key, value]) => BAD_STATUS.test(value) || key + value === "severity2");
  return fieldOf(node, /^(?:ok|passed|success)$/) === "false" || isRemark(node);
}

/** JSON has an empty `err` for a test that passed. In XML, an empty `<failure/>` is a failure. */
function isProblem(node: ReportNode, isXml: boolean): boolean {
  const isEmpty = node.fields.length + node.children.length === 0;
  const isWarning = /^(?:warn|info)/i.test(fieldOf(node, STATUS) ?? "");
  return PROBLEM.test(node.name) && (isXml || !isEmpty) && !isWarning;
}

/** A node's own values: the long ones first, because they hold the messages. */
function fieldLines({ name, fields }: ReportNode): string[] {
  const shown = fields.filter(([key]) => !BOOKKEEPING.test(key));
  const isShort = ([, value]: [string, string]): boolean =>
    value.length <= SHORT_VALUE && !value.includes("\n");
  const isTextOnly = shown.length === 1 && shown[0]?.[0] === TEXT_KEY;
  const pair = ([key, value]: [string, string]): string =>
    `${key === TEXT_KEY ? name : key}: ${value.includes("\n") ? `\n${value}` : `"${value}"`}`;
  const short = shown.filter(isShort).map(pair).join(", ");
  return [
    ...shown.filter((field) => !isShort(field)).map(pair),
    ...(short ? [isTextOnly ? short : `${name} ${short}`.trim()] : []),
  ];
}

export function allLines(node: ReportNode): string[] {
  return [...fieldLines(node), ...node.children.flatMap(allLines)];
}

function labelsOf(node: ReportNode, above: string[]): string[] {
  const own = node.fields.filter(([key]) => LABEL.test(key)).map(([, value]) => value);
  return own.length === 0 ? above : [...new Set([...above, ...own])].slice(-MAX_LABELS);
}

/** Each innermost failure under a headline that names it. An entry may have several lines. */
export function failureLines(report: ReportNode, isXml: boolean): string[] {
  function search(node: ReportNode, isWanted: typeof hasFailed, above: string[]): string[] {
    // SARIF lists every rule with its level, whether it is broken or not.
    if (node.name === "rules") return [];
    const labels = labelsOf(node, above);
    const whole = (): string[] => {
      const line = fieldOf(node, /^line(?:_number)?$/);
      return [`FAILED ${labels.join(" › ")}${line ? `:${line}` : ""}`, ...new Set(allLines(node))];
    };
    if (isProblem(node, isXml)) return whole();
    const inner = node.children.flatMap((child) => search(child, isWanted, labels));
    if (inner.length === 0) return isWanted(node) ? whole() : [];
    if (!node.children.some((child) => isProblem(child, isXml))) return inner;
    return [...inner, ...node.children.filter(({ name }) => OUTPUT.test(name)).flatMap(allLines)];
  }
  const failures = search(report, hasFailed, []);
  // With no error, it is the warnings that made a linter fail.
  return failures.length > 0 ? failures : search(report, isRemark, []);
}
