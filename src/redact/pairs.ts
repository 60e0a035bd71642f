import { marginOf, valueAt } from "./literal.js";
import { kindOf, namesIn, ruleOf } from "./names.js";
import { type MultilineFinder, matchAt, type SecretSpan } from "./span.js";
import { isSecretValue } from "./values.js";

export const PAIR_TRIGGER = /value["']? ?[:=](?!=)/;
const NAME_ENTRY =
  /[{ ]{0,2}["']?[\w:]{0,9}(?:name|key)["']? ?[:=] ?["']?([\w.:/-]{1,100})["']?,?$|<(?:key|name)>([\w. -]{1,100})<\/|(?:variable|output) "([\w-]{1,100})"|<\w+ (?:name|key)="([\w.:-]{1,100})">?$/iy;
const VALUE_ENTRY =
  /[{ ]{0,2}["']?(?:[\w:]{0,9}value|default)["']? {0,20}[:=] ?|<(?:string|value|data)>/iy;
/** Entries that may come between a name and its value. */
const BETWEEN = /["']?(?:description|type|sensitive|enabled|equal)\b/iy;

function nameOf(line: string): string | null {
  const name = matchAt(NAME_ENTRY, line, marginOf(line).start)?.slice(1).find(Boolean);
  return name && kindOf(name) ? name : null;
}

function valueEntryOf(line: string): RegExpExecArray | null {
  if (!/alue|ALUE|efault|<string>|<data>/.test(line)) return null;
  return matchAt(VALUE_ENTRY, line, marginOf(line).start);
}

/** Finds a `name` entry and a `value` entry on adjacent lines, in either order. */
export class Pairs implements MultilineFinder {
  readonly startsAtName = true;
  private name: string | null = null;

  get idle(): boolean {
    return this.name === null;
  }

  /** The name of a value may be on the next line. */
  static needsNextLine(line: string): boolean {
    return valueEntryOf(line) !== null;
  }

  find(line: string, next: string): SecretSpan[] {
    const entry = valueEntryOf(line);
    const name = entry && (this.name ?? (isSameItem(line, next) ? nameOf(next) : null));
    const kind = name && kindOf(name);
    const literal = kind && valueAt(line, entry.index + entry[0].length);
    if (!literal || !isSecretValue(literal.value, kind, "string")) return [];
    return [{ ...literal, rule: ruleOf(name) }];
  }

  advance(line: string): void {
    if (this.name && matchAt(BETWEEN, line, marginOf(line).start)) return;
    const hasEntry =
      namesIn(line).length > 0 && /(?:name|key)["']? ?[:=>]|(?:variable|output) "/i.test(line);
    this.name = hasEntry ? nameOf(line) : null;
  }
}

function isSameItem(line: string, next: string): boolean {
  const { start, indent } = marginOf(next);
  const startsItem = next.endsWith("- ", start) || "<{".includes(next.charAt(start));
  return indent === marginOf(line).indent && !startsItem;
}
