import { marginOf, readWhole } from "./literal.js";
import { kindOf, NAME_PART, type NameKind, ruleOf } from "./names.js";
import { looksRandom } from "./randomness.js";
import { captured, MARKER_START, matchAt, matches, type Span } from "./span.js";
import { type Footing, isExpression, isSecretValue, isStandIn } from "./values.js";

/** A name whose value is on the lines below it. */
interface Opening {
  /**
   * - `text`: a block scalar, a here-document or a triple-quoted string
   * - `nested`: a list, a map, or a value that was wrapped onto the next line
   * - `data` and `secret-data`: the entries of a Kubernetes object that may be, or is, a Secret
   * - `next`: a flag or a label, with its value alone on the next line that has text
   * - `pair`: a `name` entry, with a `value` entry soon after it
   */
  form: "text" | "nested" | "data" | "secret-data" | "next" | "pair";
  kind: NameKind;
  rule: string;
  indent: number;
  /** The word that ends a here-document. Other forms end with their indentation. */
  until?: string;
}

export const NESTING_CUE = /data"?:|kind"?:/;
const OPENER =
  /([\w.-]{1,100})["'\]]{0,2}(?:: \w{1,20})? {0,40}(?:[:=]|:=|=>|>|\() ?(?:([|>][+-]?\d?)|(?:\$\(cat )?<<[<~-]? ?["']?(\w{1,40})["']?|("""|'''|`)|[[({\\]|["'][^"']{0,200}["'] ?[+.\\]?)?$/;
const NAME_ENTRY =
  /^[{ ]{0,2}["']?[\w:]{0,9}(?:name|key)["']? ?[:=] ?["']?([\w.:/-]{1,100})["']?,?$|^<(?:key|name)>([\w. -]{1,100})<\/|^(?:variable|output) "([\w-]{1,100})"|^<\w+ (?:name|key)="([\w.:-]{1,100})">?$/i;
/** A flag in a list of arguments, a form's part, or a label. */
const LONE_NAME = /^["']?([a-z-]{4,40}|[A-Z][\w ]{3,40}(?=:$))["':]?,?$|form-data; name="([\w-]{1,40})"$/;
const VALUE_ENTRY = /[{ ]{0,2}["']?(?:[\w:]{0,9}value|default)["']? {0,20}[:=] ?|<(?:string|value|data)>/iy;
const ENTRY = /["']?[\w.-]{1,100}["']?(?:: +| +=>? )/y;
const DATA = /^"?(data|stringData)"?:(?: \{)?$/;
const LONGEST_TEXT = 200;

/** Follows names whose values stand on other lines. */
export class Nesting {
  private open: Opening | null = null;
  private age = 0;
  private sawText = false;
  private inSecret = false;

  get idle(): boolean {
    return this.open === null;
  }

  /** Only the next line tells whose value this is. */
  static awaitsNext(line: string): boolean {
    return /alue|ALUE|efault/.test(line) && matchAt(VALUE_ENTRY, line, marginOf(line).start) !== null;
  }

  find(line: string, next: string): Span[] {
    if (line.includes('ata":')) {
      const inline = inlineEntries(line);
      if (inline.length > 0) return inline;
    }
    if (!this.open && !Nesting.awaitsNext(line)) return [];
    const { start, indent } = marginOf(line);
    const entry = matchAt(VALUE_ENTRY, line, start)?.[0];
    const open = this.open && this.holds(this.open, line) ? this.open : null;
    if (entry) {
      // A name on the next line is this value's own, unless it starts another item.
      const below = marginOf(next);
      const sibling = below.indent === indent && !/- $/.test(next.slice(0, below.start)) && !entry.startsWith("<");
      const owner = open?.form === "pair" ? open : sibling ? pairOf(next.slice(below.start), indent) : null;
      if (owner) return valueAt(line, start + entry.length, owner, "string");
    }
    if (!open || open.form === "pair") return [];
    if (open.form === "text") return textAt(line, start, open);
    if (open.form === "next" && indent <= open.indent) return valueAt(line, start, open, "loose");
    const key = matchAt(ENTRY, line, start)?.[0] ?? "";
    const index = start + key.length;
    if (open.form === "nested" || open.form === "next") {
      const named = key !== "" && !entry;
      if (
        named &&
        /(?:\b[nxy]|id|name|sha\d*|sum|hash|integrity|rev|commit|version|uid|public\w*|cert\w*)\W+$/i.test(key)
      )
        return [];
      if (named) return valueAt(line, index, { ...open, kind: "hint" }, "loose");
      return valueAt(line, index, open, "loose").map((span) => ({ ...span, block: true }));
    }
    const { value, ...place } = readWhole(line, index);
    const secret = open.form === "secret-data" ? value.length > 3 && !isStandIn(value) : key !== "" && isBase64(value);
    return secret ? [{ start: place.start, end: key ? place.end : line.length, rule: "secret" }] : [];
  }

  /** Moves past a line, as it is after redaction. */
  advance(line: string): void {
    if (this.open && !this.holds(this.open, line)) this.open = null;
    this.age++;
    if (line.trim().length > 8) this.sawText = true;
    if (line.length > 400) return;
    if (line.includes("kind"))
      this.inSecret = /\bkind"?: "?Secret\b/.test(line) || (this.inSecret && !/\bkind"?:/.test(line));
    if (this.open?.form === "text" || this.open?.form === "secret-data") return;
    const data = line.includes("ata");
    if (!data && !NAME_PART.test(line)) {
      if (this.open?.form === "pair" && (Nesting.awaitsNext(line) || NAME_ENTRY.test(line.slice(marginOf(line).start))))
        this.open = null;
      return;
    }
    const { start, indent } = marginOf(line);
    const text = line.slice(start).trimEnd();
    const section = data ? DATA.exec(text)?.[1] : undefined;
    const opening: Opening | null = section
      ? {
          form: section === "stringData" || this.inSecret ? "secret-data" : "data",
          kind: "password",
          rule: "secret",
          indent,
        }
      : (pairOf(text, indent) ?? openingOf(text, indent));
    if (opening || this.open?.form === "pair") {
      this.open = opening ?? (NAME_ENTRY.test(text) || Nesting.awaitsNext(line) ? null : this.open);
      if (opening) [this.age, this.sawText] = [0, false];
    }
  }

  private holds(open: Opening, line: string): boolean {
    if (open.until) return this.age < LONGEST_TEXT && !line.includes(open.until);
    const { start, indent } = marginOf(line);
    if (open.form === "pair")
      return (
        this.age < (line.includes("default") || /description|type|sensitive/.test(line) ? 5 : 1) &&
        indent >= open.indent
      );
    if (open.form === "next" && !this.sawText) return true;
    return start === line.length || indent > open.indent;
  }
}

function pairOf(text: string, indent: number): Opening | null {
  const name = NAME_ENTRY.exec(text)?.slice(1).find(Boolean) ?? "";
  const kind = kindOf(name);
  return kind && { form: "pair", kind, rule: ruleOf(name), indent };
}

function openingOf(text: string, indent: number): Opening | null {
  const [, flag, field] = LONE_NAME.exec(text) ?? [];
  const lone = kindOf(flag ?? field ?? "");
  if (lone) return { form: "next", kind: lone, rule: ruleOf(text), indent };
  if (!/[:=>|[({\\+."'`\w-]$/.test(text) || !/[:=>(]/.test(text)) return null;
  const [, name = "", scalar, word, quotes] =
    OPENER.exec(text.replace(/ <<(?=-?['"]?\w+['"]?$)(?<![=:] <<)/, "=<<")) ?? [];
  const kind = kindOf(name);
  if (!kind || text.includes(`</${name}`)) return null;
  const until = word ?? quotes;
  return { form: scalar || until ? "text" : "nested", kind, rule: ruleOf(name), indent, until };
}

function valueAt(line: string, index: number, { kind, rule }: Opening, footing: Footing): Span[] {
  const { start, end, after, value, quoted } = readWhole(line, index, /<\//);
  const alone = /^(?:[\s,;+.)\]}\\]{0,9}$|<\/| +#| ?\/?>)/.test(line.slice(after, after + 12));
  return alone && (quoted || !isExpression(value)) && isSecretValue(value, kind, footing) ? [{ start, end, rule }] : [];
}

/** A line of a text block is the secret itself, unless it is a setting of its own, which the other rules judge. */
function textAt(line: string, start: number, { kind, rule }: Opening): Span[] {
  const value = line.slice(start).trimEnd();
  if (
    value.includes(MARKER_START) ||
    /^(?:BEGIN|END) /.test(value) ||
    !isSecretValue(value.slice(0, 200), kind, "string")
  )
    return [];
  return [{ start, end: start + value.length, rule, block: true }];
}

/** The entries of a Secret that is written as one line of JSON. */
function inlineEntries(line: string): Span[] {
  if (!/"kind": ?"Secret"/.test(line)) return [];
  return matches(/"(?:data|stringData)": ?\{[^{}]*/g, line).flatMap(({ 0: entries, index }) =>
    matches(/": ?"([^"]{4,})"/dg, entries)
      .map(captured)
      .map(({ start, end }) => ({ start: index + start, end: index + end, rule: "secret" })),
  );
}

/** A hunk may not show the object's kind, but only a Secret encodes its entries. */
function isBase64(value: string): boolean {
  if (value.length < 12 || value.length % 4 !== 0 || !/^[A-Za-z\d+/]+={0,2}$/.test(value)) return false;
  return (
    /^[\n -~]+$/.test(Buffer.from(value, "base64").toString("latin1")) || (value.endsWith("=") && looksRandom(value))
  );
}
