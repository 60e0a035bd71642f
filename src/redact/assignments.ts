import { isInText, type Literal, MAX_PEEK, marginOf, readLiteral, readWhole } from "./literal.js";
import { isPassCommand, isPasswordName, kindOf, type NameKind, namesIn, ruleOf } from "./names.js";
import { isHex, isUuid, randomness } from "./randomness.js";
import { type Separator, separatorAt } from "./separators.js";
import { isScrambled } from "./shapes.js";
import { matchAt, type SecretSpan, substringAt, textBefore } from "./span.js";
import type { Syntax } from "./syntax.js";
import { isExpression, isSecretValue, MIN_HINT_LENGTH, type ValueContext } from "./values.js";

interface SecretName {
  line: string;
  syntax: Syntax;
  name: string;
  kind: NameKind;
  start: number;
  end: number;
}

interface ValueStart {
  index: number;
  /** What ends an unquoted value, besides white space and quotes. */
  stop?: RegExp;
  /** The value is an argument, so it may be the name of a secret that the call looks up. */
  wrapped?: boolean;
}

/** A cheap test that skips names with only plain words after them. */
const MAY_HAVE_VALUE =
  / [a-z]{8,40}(?:$| -)|(?![.;]\w|, ?\w)(?=.{5}).{0,80}?(?:[\d"'`=:：>!#%^&*@„“«「]|[a-z][A-Z]|[\w+/]{12})/y;

/** Code around a literal, as in `[]byte("…")`, `Buffer.from("…")` and `["…"]`. */
const WRAPPER =
  /(?:new )?[\w.:[\]&<>!]{1,40}\( ?(?=[b@]?["'])|[[{] ?(?=["'][^"']{8,200}["'] ?[,\]])|(?:!!?\w+|&\w+) (?=\S)/y;
const SCHEME =
  /["'`]?(?:Bearer|Basic|Token|Bot|ApiKey|Api-Key|Key|SSWS|OAuth|Splunk|NTLM|Negotiate|[A-Z][\w-]{1,20}(?= [\w+/=.:-]{20})) (?!Credential=)/iy;
const PHRASE = /(?:[a-z]+(?: [a-z]+){2,23}|(?:\p{L}+ ){1,5}\p{L}*\d+[!#$*]?)(?=\s*$|["']| +#)/uy;
/** A password that is shown in groups of equal length, as an app password is. */
const GROUPS =
  /[a-z\d]{4}(?: [a-z\d]{4}){3,15}(?![\w=])|[a-z\d]{5}(?: [a-z\d]{5}){3,15}(?![\w=])/iy;
/** GraphQL's `String!` and `[ID!]`, or any such type that ends an argument or names a secret. */
const SCALAR_TYPE = /^\[*(?:[A-Za-z]*String|ID|Int|Float|Boolean)[!\]]+(?![\w!])/;
const OTHER_TYPE =
  /^\[*(?:[A-Z][A-Za-z]*[!\]]+[,)]|[A-Za-z]*(?:Token|Password|Secret|Key|Input|Credentials?|JWT)[!\]]+(?![\w!]))/;
/** A call that fills the form field or setting which its first argument names. */
const FILL = /(?:fill|type|send_?keys|set(?:value|property|default)?|put|append)\(["'][^,]*$/i;
/** A flag, a directive or a part of a connection string, whose bare word cannot be a variable. */
const OPTION =
  /(?:--[\w-]*password[= ]|\b(?:user[ \w]{0,4}|uid)=[\w.@-]+[ ;&](?:password|pwd)=|\bENV \w*pass(?:word)? |requirepass )$/i;
const BRACED = /\{(?![a-z_.]+\})/y;
const REST_OF_WORD = /\S*[^\s"'`,;.)\]}\\]/y;
const REST_OF_LINE = /(?:\S| (?![ #;]))*[^\s"'`,;.)\]}\\]/y;
const CONCATENATION = / ?[+.&]? ?(?=["'])/y;

/** Finds the values that follow a secret's name, in any language. */
export function findAssignments(line: string, syntax: Syntax): SecretSpan[] {
  const spans = syntax === "secret" ? wholeLine(line) : [];
  let from = 0;
  for (const { start, end, value: name } of namesIn(line)) {
    if (start < from || !(isPassCommand(name) || matchAt(MAY_HAVE_VALUE, line, end))) continue;
    const kind = kindOf(name);
    if (!kind || (kind === "hint" && line.length - end <= MIN_HINT_LENGTH)) continue;
    const key = { line, syntax, name, kind, start, end };
    const found = valueSpans(key);
    if (found.length === 0 || isHarmless(key)) continue;
    for (const span of found) {
      spans.push(span);
      from = span.end;
    }
  }
  return spans;
}

function wholeLine(line: string): SecretSpan[] {
  const value = line.trim();
  if (/=[^=]/.test(value) || !isSecretValue(value.slice(0, MAX_PEEK), "password", "loose"))
    return [];
  return [{ ...substringAt(line.indexOf(value), value), rule: "secret", block: true }];
}

/** A shell variable that is only read, `Public Key:`, or a part of an ARN. */
function isHarmless({ line, start, end }: SecretName): boolean {
  const before = textBefore(line, start, 12);
  const after = line.slice(end, start + MAX_PEEK);
  if (before.endsWith("$") && /^["']? [^=]/.test(after)) return true;
  return /(?:public|host|cache|site|rsa|dsa|gpg|pgp|cache with|from) $|^\d{11}:$/i.test(before);
}

function valueSpans(key: SecretName): SecretSpan[] {
  const { line, name, kind } = key;
  const separator = separatorAt(line, key.end);
  if (!separator) return [];
  const { index, stop, wrapped } = valueStart(key, separator.text);
  const literal = readLiteral(line, index, MAX_PEEK, stop);
  const { value, quoted } = literal;
  const groups = matchAt(GROUPS, line, literal.start)?.[0];
  if (
    groups &&
    (quoted ? groups === value : separator.form !== "loose") &&
    randomness(groups) >= 0.2
  )
    return [{ ...substringAt(literal.start, groups), rule: ruleOf(name) }];
  if (kind === "hint" && value.length < MIN_HINT_LENGTH) return [];
  if (/pin$|p(?:ass|in_?)code/i.test(name) && /^\d{4,12}$/.test(value))
    return [{ ...literal, rule: "password" }];
  const context =
    wrapped || key.syntax === "translation" ? "loose" : contextOf(key, separator, literal);
  const phrase = separator.form === "operator" && !quoted && phraseAt(key, index, context);
  if (phrase) return [phrase];
  if (!isSecretValue(value, kind, context) || !isLiteral(key, literal, context)) return [];
  if (isIdentifier(key, literal, context)) return [];
  const isArgument = context === "loose" && (wrapped || separator.text.startsWith(","));
  if (isArgument && /^[a-z]+\d?$|:/.test(value)) return [];
  const whole = readWhole(line, index, stop);
  if (separator.form === "operator" && !quoted)
    whole.end += restOfSetting(key, separator, whole).length;
  const guess = kind === "hint" && !/\w{2}key$|secret|passw/i.test(name);
  return joinedValues(line, whole, ruleOf(name)).map((span) => ({ ...span, guess }));
}

/** A setting on a line of its own has one value, whatever characters are in it. */
function restOfSetting(key: SecretName, { text }: Separator, { end }: Literal): string {
  const { line, syntax, name } = key;
  const isVariable = !/[a-z]/.test(name);
  if (syntax === "code" || !(isVariable || isSettings(syntax)) || !startsLine(key)) return "";
  const rest = text !== "=" && isSettings(syntax) ? REST_OF_LINE : REST_OF_WORD;
  return matchAt(rest, line, end)?.[0] ?? "";
}

const isSettings = (syntax: Syntax): boolean => syntax === "settings" || syntax === "credentials";

/** Skips a call around the value, and a scheme such as `Bearer`. */
function valueStart({ line, name, start, end }: SecretName, separator: string): ValueStart {
  if (line.endsWith("${", start) && /^:?[-=]?$/.test(separator)) return { index: start - 2 };
  const wrapper = matchAt(WRAPPER, line, end + separator.length)?.[0] ?? "";
  const index = end + separator.length + wrapper.length;
  const before = line.charAt(start - 1);
  // ODBC puts a password with symbols in braces.
  if (before === ";" && matchAt(BRACED, line, index)) return { index: index + 1, stop: /}/ };
  const scheme = (/auth/i.test(name) && matchAt(SCHEME, line, index)?.[0]) || "";
  return { index: index + scheme.length, stop: stopOf(before, separator), wrapped: !!wrapper };
}

function joinedValues(line: string, first: Literal, rule: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let piece = first;
  for (;;) {
    spans.push({ ...piece, rule, block: spans.length > 0 });
    const operator = piece.quoted && matchAt(CONCATENATION, line, piece.after)?.[0];
    if (!operator) return spans;
    piece = readWhole(line, piece.after + operator.length);
  }
}

/** The value only refers to a secret or a record: `secret: app-tls`, `--secret id=npmrc`. */
function isIdentifier(
  { name, kind }: SecretName,
  literal: Literal,
  context: ValueContext,
): boolean {
  const { value, quoted } = literal;
  if (context === "loose" && /^\w*_id=/.test(value)) return true;
  if (kind === "hint" && isUuid(value)) return !/[a-z][_-]?key$/i.test(name);
  if (name === "pass" && context === "loose") return /^[a-z]+(?:_[a-z\d]+)+$/.test(value);
  if (quoted || context === "setting" || !/^-*secrets?$/.test(name)) return false;
  return (
    /^id=|^[\da-f]{7,12}$/.test(value) ||
    (/^[a-z]+(?:[-_][a-z]*\d{0,4}){1,2}$/.test(value) && randomness(value) < 0.4)
  );
}

/** What ends an unquoted value in an element, expansion, query or connection string. */
function stopOf(before: string, separator: string): RegExp | undefined {
  if (/[>[]$/.test(separator) && !separator.includes("=>")) return /<\/|\]\]>/;
  if (before === "{") return /}/;
  if (separator !== "=") return undefined;
  if (before === "?" || before === "&") return /[&#<>]/;
  return before === ";" ? /;/ : /[;&,](?=[\w ]{2,30}=)/;
}

function contextOf(key: SecretName, { form, text }: Separator, literal: Literal): ValueContext {
  const { line, syntax, name, start } = key;
  if (form === "entry") return "string";
  if (form === "pair") return literal.quoted || text.endsWith(">") ? "string" : "loose";
  if (/^[a-z]{8,}$/i.test(literal.value) && OPTION.test(textBefore(line, literal.start, 60)))
    return text === "=" || matchAt(/$| -/y, line, literal.end) ? "string" : "loose";
  if (form === "loose") {
    if (isLoginCommand(key, literal)) return "string";
    const isFlag =
      (name.startsWith("--") || isPasswordName(name) || literal.value.includes(" ")) &&
      text === " " &&
      line.charAt(literal.end) !== "`";
    const isSetter =
      /^(?:[A-Z_]*PASSWORD|(?:[\w.]*\.)?(?:set|with)\w+)$/.test(name) && !/^[^,]*[=?|]/.test(text);
    const isFilled = FILL.test(textBefore(line, start, 40)) || /\|\||\?\?|:-/.test(text);
    return literal.quoted && (isFlag || isSetter || isFilled) ? "string" : "loose";
  }
  const variable = text === "=" && !/[a-z]/.test(name) && name !== "PWD";
  if (literal.quoted) {
    // No assignment: `"password: " + value`, `a ? "password" : "text"`
    const before = textBefore(line, start, 3);
    if (/^[\s,;)+.]/.test(literal.value) || /\? ["']$/.test(before)) return "loose";
    return variable ? "setting" : "string";
  }
  if (variable && syntax !== "code") return "setting";
  const endsLine = /^\s*(?:#|$)/.test(line.slice(literal.end, literal.end + 40));
  if (syntax === "code" || !endsLine || !startsLine(key)) return "loose";
  // A single word could be a variable or a type, except in a settings file or a note.
  const isHyphenated = /^[a-z]+(?:-[a-z]+){2,}$/i.test(literal.value);
  const isLabel = /^[^a-z][^A-Z]+$/.test(name) && /[:：]/.test(text);
  return isSettings(syntax) || isHyphenated || isLabel ? "string" : "loose";
}

/** The `PASS` of FTP and POP3: a line of its own, in a client's log, or in code that sends it. */
function isLoginCommand(key: SecretName, { end }: Literal): boolean {
  const { line, name, start } = key;
  if (!isPassCommand(name)) return false;
  const isSent = /(?:[>:\]] +|(?:cmd|send\w*)\(b?["'])$/.test(textBefore(line, start, 20));
  return (
    line.startsWith("\\r", end) || ((isSent || startsLine(key)) && /^["']?$/.test(line.charAt(end)))
  );
}

function startsLine({ line, start }: SecretName): boolean {
  return start <= MAX_PEEK && marginOf(line).start >= start;
}

function isLiteral(key: SecretName, literal: Literal, context: ValueContext): boolean {
  const { line, syntax, start } = key;
  const { value } = literal;
  if (literal.quoted) return line.charAt(literal.start - 1) !== "`" || !isExpression(value);
  if (context === "setting") return !/^[\w.]+[([]$|^[a-z_.]+\(.*\)$|^(?:process|os)\./.test(value);
  if (value.includes("!")) {
    const text = line.slice(literal.start, literal.end + 1);
    if (SCALAR_TYPE.test(text) || (!isSettings(syntax) && OTHER_TYPE.test(text))) return false;
  }
  if (isSettings(syntax) ? isScrambled(value) : isHex(value) && value.length > 32) return true;
  if (isExpression(value)) return false;
  // In code, only a string of several lines can hold a value without quotes.
  return syntax !== "code" || isInText(line, start) || (isScrambled(value) && /\d/.test(value));
}

/** A passphrase: unquoted words up to the end of the line or string. */
function phraseAt(key: SecretName, index: number, context: ValueContext): SecretSpan | null {
  const { line, name, kind } = key;
  const isSetting =
    context === "setting" ||
    (isPasswordName(name) && name !== "PASS" && key.syntax !== "code") ||
    /^-?[a-z_.]*password$/i.test(name);
  const allowsPhrase = /phrase|mnemonic|psk/i.test(name) || (isSetting && startsLine(key));
  const value = kind === "password" && allowsPhrase && matchAt(PHRASE, line, index)?.[0];
  if (!value || !isSecretValue(value, "password", "setting")) return null;
  return { ...substringAt(index, value), rule: "password" };
}
