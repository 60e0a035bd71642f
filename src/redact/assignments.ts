import { GLANCE, type Literal, marginOf, readLiteral, readWhole } from "./literal.js";
import { kindOf, NAME_PART, type NameKind, ruleOf } from "./names.js";
import { isUuid, looksRandom, oddness } from "./randomness.js";
import { MARKER_START, matchAt, type Span } from "./span.js";
import { type Footing, isExpression, isSecretValue } from "./values.js";

/** In `code` a bare word is a variable, in `settings` it is a value, and a `secret` file is nothing but its value. */
export type Syntax = "code" | "settings" | "secret" | "unknown";

export function syntaxOf(path: string): Syntax {
  if (/(?:^|[/._-])(?:key|token|secret|pass(?:word|wd|phrase)?)(?:\.txt)?$/i.test(path)) return "secret";
  if (/(?:^|[/.])env(?:\.[\w.]+)?$|\.(?:ya?ml|ini|cfg|cnf|conf|properties)$|rc$|credentials$/i.test(path))
    return "settings";
  return /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|cs|php|swift|scala|[ch](?:pp|c)?|dart|exs?|lua|tf)$/i.test(path)
    ? "code"
    : "unknown";
}

interface Name {
  text: string;
  kind: NameKind;
  start: number;
  end: number;
}

const ANCHOR = new RegExp(NAME_PART, "gi");
const NAME_END = /[\w-]*(?:\.\d+|\.(?:value|data)\b)?/y;
/** Something other than plain words follows, so the costlier patterns are worth their time. */
const MAY_HAVE_VALUE = /(?![.;]\w|, ?\w)(?=.{5}).{0,80}?(?:[\d"'`=:>!#%^&*@]|[a-z][A-Z]|[\w+/]{12})/y;
const NAME_CHARACTER = /[\w.-]/;

/** `=`, `:` and their kin, after the quote, bracket, emphasis or type that may follow a name. */
const ASSIGNS =
  /["'`]?\]?(?:\*\*| \{ get;[\w; ]{0,20}\}| \d(?=:)|\.{2,40}| FOR \S{1,80})?(?:\??: ?&?(?:'static )?[A-Za-z][\w.<>[\]?| ]{0,40}? ?=(?= )|(?:\[\d*\]| (?:As )?[sS]tring)?[ \t]{0,40}(?:=>|[:?+]=|\|\|=|<-|=(?![=~])|:(?![:-]|\/\/))(?:\*\*(?= ))?)[ \t]{0,40}/y;
/** The name is itself a value, and its own value follows: XML attributes, property lists, name and value pairs. */
const PAIRED =
  /["']?,? {0,9}(?:\w+="[^"]{0,40}" ){0,3}["']?\w{0,9}[vV]alue["']? ?[=:] ?|<\/(?:key|name)> {0,9}<(?:string|value)>|["']?(?: [\w:]+="[^"]{0,80}"){0,4}>(?:<value>)?(?:<!\[CDATA\[)?(?=[^<]{1,2000}(?:<\/|\]\]>))/y;
/** A default, a comparison, an argument, a table's next cell, or the words of a sentence. */
const LEADS =
  /:-|["']?[\])]? ?(?:\|\||\?\?|\?:|or|[!=]==?) ?(?=["'])|["']\)?\.(?:unwrap_or|getOrElse|orElse|equals)\(|["']?, ?(?:default ?= ?)?(?=[b@]?["'])|\((?=[\w[\].( ]{0,30}["'])|[`*]{0,2} {0,40}\| {1,40}|(?: is \w{1,20})? (?:for|of) [\w@.' -]{1,40}: |[`*"']{0,2}(?: (?:for|of|on|to|in) [\w@. -]{1,40}?)?(?: (?:is|was|to|now|still|set|reset|changed|be|will|been|has)){1,4}:? | [-–] |["']?[ \t]{1,40}(?:[057] |-string )?/y;
/** Code around a literal, as in `[]byte("…")`, `Buffer.from("…")` and `["…"]`. */
const WRAPPER =
  /(?:new )?[\w.:[\]&<>!]{1,40}\( ?(?=[b@]?["'])|[[{] ?(?=["'][^"']{8,200}["'] ?[,\]])|(?:!!?\w+|&\w+) (?=\S)/y;
const SCHEME =
  /(?:Bearer|Basic|Token|Bot|ApiKey|Api-Key|Key|SSWS|OAuth|Splunk|NTLM|Negotiate|[A-Z][\w-]{1,20}(?= [\w+/=.:-]{20})) (?!Credential=)/iy;
const BRACED = /\{(?![a-z_.]+\})/y;
const CONCATENATION = / ?[+.&]? ?(?=["'])/y;

/** Values whose name says that they are secret, in any language's way of putting the two together. */
export function findAssignments(line: string, syntax: Syntax): Span[] {
  const spans: Span[] = syntax === "secret" ? wholeLine(line) : [];
  for (let from = 0, anchor = matchAt(ANCHOR, line, 0); anchor; anchor = matchAt(ANCHOR, line, from)) {
    const end = anchor.index + (matchAt(NAME_END, line, anchor.index)?.[0].length ?? 1);
    let start = anchor.index;
    while (start > from && NAME_CHARACTER.test(line.charAt(start - 1))) start--;
    from = end;
    if (!matchAt(MAY_HAVE_VALUE, line, end) || line.endsWith(MARKER_START, start)) continue;
    const text = line.slice(start, end);
    const kind = kindOf(text);
    if (!kind || isHarmless(line, start, text)) continue;
    for (const span of valueSpans(line, { text, kind, start, end }, syntax)) {
      spans.push(span);
      from = span.end;
    }
  }
  return spans;
}

function wholeLine(line: string): Span[] {
  const value = line.trim();
  const start = line.indexOf(value);
  const secret = !/=[^=]/.test(value) && isSecretValue(value.slice(0, GLANCE), "password", "loose");
  return secret ? [{ start, end: start + value.length, rule: "secret", block: true }] : [];
}

/** A shell variable that is only read, a test runner's `PASS`, and `Public Key:` in a listing. */
function isHarmless(line: string, start: number, name: string): boolean {
  if (line.charAt(start - 1) === "$" && /^["']? [^=]/.test(line.slice(start + name.length, start + name.length + 3)))
    return true;
  if (name === "PASS") return /^(?::| +[\w./-]+(?:\.\w+|[a-z_]{4})(?: |$))/.test(line.slice(start + 4, start + GLANCE));
  return /(?:public|host|cache|site|rsa|dsa|gpg|pgp|cache with|from) $/i.test(
    line.slice(Math.max(0, start - 12), start),
  );
}

function valueSpans(line: string, name: Name, syntax: Syntax): Span[] {
  const paired = matchAt(PAIRED, line, name.end);
  const assigns = paired ? null : matchAt(ASSIGNS, line, name.end);
  const link = (paired ?? assigns ?? matchAt(LEADS, line, name.end))?.[0];
  if (link === undefined) return [];
  const wrapper = matchAt(WRAPPER, line, name.end + link.length)?.[0] ?? "";
  let index = name.end + link.length + wrapper.length;
  // ODBC puts a password with symbols in braces.
  const braced = link === "=" && line.charAt(name.start - 1) === ";" && matchAt(BRACED, line, index) !== null;
  if (braced) index++;
  const stop = braced ? /}/ : stopOf(line, name, link);
  let literal = readLiteral(line, index, GLANCE, stop);
  let footing: Footing = "loose";
  if (paired) footing = literal.quoted || link.endsWith(">") ? "string" : "loose";
  else if (assigns && !wrapper) footing = footingOf(line, name, link, literal, syntax);
  else if (literal.quoted && /^(?:PASSWORD|set\w+)$/.test(name.text)) footing = "string";

  const scheme = /auth/i.test(name.text) ? (matchAt(SCHEME, line, literal.start)?.[0] ?? "") : "";
  if (scheme) {
    index = literal.start + scheme.length;
    literal = readLiteral(line, index, GLANCE, stop);
  }
  const phrase = assigns && !literal.quoted ? phraseAt(line, name, index, footing) : null;
  if (phrase) return [phrase];
  if (!isLiteral(line, name, literal, footing, syntax)) return [];
  if (!isSecretValue(literal.value, name.kind, footing) || namesSecret(name, literal, footing)) return [];
  if (name.kind === "hint" && isUuid(literal.value) && !/[a-z][_-]?key$/i.test(name.text) && !stop) return [];

  const rule = ruleOf(name.text);
  const spans: Span[] = [];
  for (let piece: Literal | null = readWhole(line, index, stop); piece; ) {
    spans.push({ start: piece.start, end: piece.end, rule, block: spans.length > 0 });
    const joint: string | undefined = piece.quoted ? matchAt(CONCATENATION, line, piece.after)?.[0] : undefined;
    piece = joint ? readWhole(line, piece.after + joint.length) : null;
  }
  return spans;
}

/** Deployment files and tools refer to a stored secret by its name: `secret: app-tls`, `--secret id=npmrc`. */
function namesSecret(name: Name, { value, quoted }: Literal, footing: Footing): boolean {
  if (quoted || footing === "setting" || !/^-*secrets?$/.test(name.text)) return false;
  return (
    /^id=|^[\da-f]{7,12}$/.test(value) || (/^[a-z]+(?:[-_][a-z]*\d{0,4}){1,2}$/.test(value) && oddness(value) < 0.4)
  );
}

/** What ends a bare value in the query, connection string, element or expansion that holds the name. */
function stopOf(line: string, name: Name, link: string): RegExp | undefined {
  const before = line.charAt(name.start - 1);
  if (/[>[]$/.test(link) && !link.includes("=>")) return /<\/|\]\]>/;
  if (before === "{") return /}/;
  if (link !== "=") return undefined;
  if (before === "?" || before === "&") return /[&#<>]/;
  return before === ";" ? /;/ : /[;&,](?=[\w ]{2,30}=)/;
}

function footingOf(line: string, name: Name, link: string, literal: Literal, syntax: Syntax): Footing {
  const variable = link === "=" && !/[a-z]/.test(name.text) && name.text !== "PWD";
  if (literal.quoted) {
    // In `"password: " + value` the quote closes a string, and in `a ? "password" : "text"` the colon assigns nothing.
    const before = line.slice(Math.max(0, name.start - 3), name.start);
    if (/^[\s,;)+.]/.test(literal.value) || /\? ["']$/.test(before)) return "loose";
    return variable ? "setting" : "string";
  }
  if (variable && syntax !== "code") return "setting";
  if (syntax === "code" || name.start > GLANCE || !/^\s*(?:#|$)/.test(line.slice(literal.end, literal.end + 40)))
    return "loose";
  if (marginOf(line).start < name.start) return "loose";
  // A word alone could be a variable or a type, unless the file is known to hold settings.
  return syntax === "settings" ? "string" : /^[a-z]+(?:-[a-z]+){2,}$/i.test(literal.value) ? "string" : "loose";
}

function isLiteral(line: string, name: Name, literal: Literal, footing: Footing, syntax: Syntax): boolean {
  const { value } = literal;
  if (literal.quoted) return line.charAt(literal.start - 1) !== "`" || !isExpression(value);
  if (footing === "setting") return !/^[\w.]+[([]$|^[a-z_.]+\(.*\)$|^(?:process|os)\./.test(value);
  if (isExpression(value)) return false;
  if (syntax !== "code" || !/^[\w$]+!?$/.test(value)) return true;
  const inText = /["'`#]|\/\/|^\s*\*/.test(line.slice(Math.max(0, name.start - GLANCE), name.start));
  return inText || (looksRandom(value) && oddness(value) > 0.55);
}

const PHRASE = /[a-z]+(?: [a-z]+){2,23}(?=\s*$|["'])/y;

/** Unquoted words to the line's end, where the name or the file says that they are one value. */
function phraseAt(line: string, name: Name, index: number, footing: Footing): Span | null {
  if (
    name.kind !== "password" ||
    (footing !== "setting" && !/phrase|mnemonic|psk|^-?[a-z_]*password$/i.test(name.text))
  )
    return null;
  const value = matchAt(PHRASE, line, index)?.[0];
  if (
    !value ||
    !isSecretValue(value, "password", "setting") ||
    (!/phrase|mnemonic|psk/i.test(name.text) && (name.start > GLANCE || marginOf(line).start < name.start))
  )
    return null;
  return { start: index, end: index + value.length, rule: "password" };
}
