import { isObject, parseJson } from "../core/decode.js";
import type { ModelRequest, ToolCall } from "../core/model.js";
import { anyOf } from "../core/search.js";
import { toolCall } from "./apis/adapter.js";
import { endOfObject } from "./reply-json.js";

type Tools = ModelRequest["tools"];
type Found = { name: unknown; input: unknown; end: number };

/** Special tokens and other marks, which differ for each family of models. */
const MARK = /<[^<>\s]{1,40}>|\[\/?[A-Z_]{4,20}\]|```\w*/;

/** Where a call may start: a tool's name before its arguments, or a JSON object. */
function callStart(tools: Tools): RegExp {
  const name = `(${tools.map((tool) => tool.name).join("|")})`;
  return anyOf(
    "g",
    /<(?:function=|(?:invoke|function) name=)"?(\w+)"?>\s*/,
    new RegExp(
      `(?<=[>\\]=]\\s?)(?:functions\\.)?${name}(?::\\d+)?(?:${MARK.source}|json|\\s){0,8}(?=\\{)`,
    ),
    new RegExp(`\\b${name}(?:\\s*(?=<arg_key>)|\\((?=\\s*\\w+=))`),
    /\{(?=\s*"(?!tool_calls"))/,
  );
}
const ARGUMENT = anyOf(
  "y",
  /\s*<parameter(?:=| name=)"?(\w+)"?>([^<]*(?:<(?!\/parameter>)[^<]*)*)<\/parameter>/,
  /\s*<arg_key>(\w+)<\/arg_key>\s*<arg_value>([^<]*(?:<(?!\/arg_value>)[^<]*)*)<\/arg_value>/,
  /[\s,]*(\w+)=(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(\d+))/,
);
/** What models put around their calls. */
const MARKUP = anyOf("g", MARK, /[\s,;[\])}]/);
const CALL_TAG = /<(?:[|｜]|tool_?call|function|invoke)|\[TOOL_|"tool_calls"/i;
/** A longer reply is an answer. */
const MAX_LENGTH = 20_000;

function jsonAt(text: string, start: number): { value: unknown; end: number } {
  const end = endOfObject(text, start);
  return { value: parseJson(text.slice(start, end)), end };
}

/** Arguments in tags or in brackets are read as text, so the tool's schema says which ones are numbers. */
function taggedArguments(text: string, start: number, name: string, tools: Tools): Found {
  const properties = tools.find((tool) => tool.name === name)?.parameters.properties;
  const input: Record<string, unknown> = {};
  let end = start;
  ARGUMENT.lastIndex = start;
  for (let found = ARGUMENT.exec(text); found; found = ARGUMENT.exec(text)) {
    const [key = "", value = ""] = found.slice(1).filter((group) => group !== undefined);
    const schema = JSON.stringify(isObject(properties) ? properties[key] : null) ?? "";
    input[key] = /"(integer|number)"/.test(schema) ? parseJson(value) : value.trim();
    end = ARGUMENT.lastIndex;
  }
  return { name, input, end };
}

function callAt(text: string, start: RegExpExecArray, tools: Tools): Found {
  const name = start.slice(1).find(Boolean);
  const after = start.index + start[0].length;
  if (name && text[after] !== "{") return taggedArguments(text, after, name, tools);
  const { value, end } = jsonAt(text, name ? after : start.index);
  if (name) return { name, input: value, end };
  const call = isObject(value) && isObject(value.function) ? value.function : value;
  if (!isObject(call)) return { name: null, input: null, end };
  return {
    name: call.name ?? call.tool,
    input: call.arguments ?? call.args ?? call.parameters ?? call.input,
    end,
  };
}

/**
 * The tool calls that a model wrote as text, because its server did not parse them. They count only
 * at the end of the reply, so that an answer may quote one.
 */
export function writtenCalls(text: string, { tools, schema }: ModelRequest): ToolCall[] {
  if (tools.length === 0 || text.length > MAX_LENGTH) return [];
  const hasProse = (from: number, to?: number): boolean =>
    text.slice(from, to).replace(MARKUP, "") !== "";
  let calls: ToolCall[] = [];
  let end = 0;
  let followsProse = false;
  const starts = callStart(tools);
  for (let start = starts.exec(text); start; start = starts.exec(text)) {
    const { name, input, end: callEnd } = callAt(text, start, tools);
    starts.lastIndex = callEnd;
    const tool = tools.find((each) => each.name === name);
    if (!tool || input === undefined) continue;
    if (hasProse(end, start.index)) [calls, followsProse] = [[], true];
    calls.push(toolCall(`call_${calls.length}`, tool.name, input));
    end = callEnd;
  }
  // An answer in prose may end with an example.
  const isExample = followsProse && !schema && (!CALL_TAG.test(text) || /```\s*$/.test(text));
  return isExample || hasProse(end) ? [] : calls;
}
