import * as z from "zod/mini";
import { isObject, parseJson } from "../core/decode.js";
import type { Problem } from "../core/fault.js";

type ParsedReply<T> = { ok: true; value: T } | { ok: false; error: Problem };

/** Converts a schema to the subset of JSON Schema that every provider accepts. */
export function portableSchema(schema: z.ZodMiniType): Record<string, unknown> {
  const { $schema: _, ...portable } = z.toJSONSchema(schema);
  return portable;
}

/** Where the object that opens at `start` ends. Braces in its strings do not count. */
export function endOfObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (inString && char === "\\") at++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === "{") depth++;
    else if (!inString && char === "}" && --depth === 0) return at + 1;
  }
  return text.length;
}

/** A string, with its colon if it is a key. Or a comment, a last comma or a brace. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*"?)(\s*:)?|\/\/[^\n]*|,(?=\s*[}\]])|[{}]/gs;

/** Escapes a line break, and a backslash that starts no escape, as in `\d`. */
function repairedString(string: string): string {
  return string.replace(/(\\(?:["\\/bfnrt]|u[\da-fA-F]{4}))|\\'|\\|[^ -\uffff]/g, (found, valid) =>
    valid ? found : JSON.stringify(found.at(-1)).slice(1, -1),
  );
}

/**
 * Reads JSON with the slips that leave no doubt about its meaning. JSON keeps only the last of two
 * equal keys, so those are added to `repeated`.
 */
function readObject(json: string, repeated: string[]): unknown {
  const open: Set<string>[] = [];
  const value = parseJson(
    json.replace(TOKEN, (token, string?: string, colon = "") => {
      if (token === "{") open.push(new Set());
      if (token === "}") open.pop();
      if (!string) return /[{}]/.test(token[0] ?? "") ? token : "";
      if (colon && open.at(-1)?.has(string)) repeated.push(string);
      if (colon) open.at(-1)?.add(string);
      return repairedString(string) + colon;
    }),
  );
  // Some models put the answer under the schema's name.
  const [only, ...others] = isObject(value) ? Object.values(value) : [];
  return isObject(only) && others.length === 0 ? only : value;
}

interface ReplyParts {
  /** The outermost objects. Undefined stands for one that is not valid JSON. */
  objects: unknown[];
  /** The texts before, between and after them. */
  prose: string[];
  repeatedKeys: string[];
}

export function objectsIn(text: string): ReplyParts {
  const opening = /\{\s*"/g;
  const parts: ReplyParts = { objects: [], prose: [], repeatedKeys: [] };
  let end = 0;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    parts.prose.push(text.slice(end, found.index));
    end = endOfObject(text, found.index);
    parts.objects.push(readObject(text.slice(found.index, end), parts.repeatedKeys));
    opening.lastIndex = end;
  }
  parts.prose.push(text.slice(end));
  return parts;
}

export function malformedReply(cause: string): ParsedReply<never> {
  const fix =
    "Ask again, or choose a model and server that follow a JSON schema: advisor model list";
  const message = `The model's reply ${cause}.`;
  return { ok: false, error: { code: "malformed_response", message, fix } };
}

/**
 * Finds the answer in a reply, which may also contain prose, a code fence or a draft. It must be
 * the last object and the only valid one: a valid draft before a broken answer, or two different
 * answers, could hide a finding.
 */
export function parseReply<T>(text: string, schema: z.ZodMiniType<T>): ParsedReply<T> {
  const { objects, prose, repeatedKeys } = objectsIn(text);
  if (objects.length === 0) return malformedReply("is not the JSON object that was asked for");
  // A stray closing brace shows that the last object was only a quotation inside a broken one.
  if (objects.at(-1) === undefined || /^[^{]*\}/.test(prose.at(-1) ?? "")) {
    return malformedReply("is not valid JSON: it may have an unescaped quote or a missing bracket");
  }
  if (repeatedKeys[0]) return malformedReply(`has ${repeatedKeys[0].slice(0, 40)} twice`);
  const last = schema.safeParse(objects.pop());
  if (!last.success) {
    const fields = last.error.issues.slice(0, 3).map((issue) => issue.path.join("."));
    return malformedReply(`does not follow the schema: ${fields.join(", ")} missing or wrong`);
  }
  const answer = JSON.stringify(last.data);
  const differs = (object: unknown): boolean => {
    const earlier = schema.safeParse(object);
    return earlier.success && JSON.stringify(earlier.data) !== answer;
  };
  return objects.some(differs)
    ? malformedReply("holds two answers that differ")
    : { ok: true, value: last.data };
}
