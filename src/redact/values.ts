import { anyOf, oneOf } from "../core/search.js";
import { FOREIGN_PASSWORD, FOREIGN_TOKEN } from "./languages.js";
import type { NameKind } from "./names.js";
import { isHex, looksRandom, randomness } from "./randomness.js";

/**
 * Where a value is written, from the strongest sign of a secret to the weakest.
 * - `setting`: a settings line or an environment variable, where even a plain word is a value
 * - `string`: a quoted string in code, which may be a label or a message too
 * - `loose`: what follows a name in a log, a command, a call or a sentence
 */
export type ValueContext = "setting" | "string" | "loose";

/** After a `hint` name, a shorter value is never a secret. */
export const MIN_HINT_LENGTH = 16;

/** A variable, a template or a pointer into a secret store. */
const REFERENCE = anyOf(
  "",
  /^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*\d?|\d)(?![\w!#%^&*$@+=])|\$[{(]|\{\{|^#\{/,
  /#\{\w+[}.]|<%|^\{[\w.[\]'"()!:]*\}|^%[\w(]+[%)]s?$|^%[-+#\d.]*[a-z]$|^@\w+@$|^__\w+__$|^\(\(/,
  /^\$env:|^(?:env|file|vault|ref\+\w+|op|arn|secretsmanager|ssm|keyring|classpath):|^ENC[[(]/,
  /^!\w+(?: |$)|^projects\//,
);
const PLACEHOLDER = anyOf(
  "",
  /^<[^<>]*>?$|<[a-z][\w -]*>|^\[[a-z _-]*\]$|\.\.\.|…|\*{3}|•|x{5}|X{5}|^x+$/,
  /(?:^|[\W_])(?:your|YOUR|Your)|[_ -](?:here|HERE)$|^(?:todo|TODO|tbd|TBD)/,
);
const FILLER =
  /change[_ -]?(?:me|it|this)|replace[_ -]?(?:me|with|this)|placeholder|redacted|example|dummy|^generate|random[_ -]string/i;
/** Keywords, types, and well-known defaults that a reviewer needs to see. */
const isCommonWord = oneOf(`true false yes no on off null nil none undefined empty unset required
  optional enabled disabled default auto always never string str text number boolean bool object
  any unknown bytes hidden masked filtered include omit sameorigin inherit read write basic bearer
  digest oauth oauth2 ok missing invalid expired incorrect notset notneeded notrequired notused
  pass passwd password secret token apikey key test testing admin root user guest postgres mysql
  public private ollama lmstudio foo bar foobar`);
const LOCATION = anyOf(
  "",
  /^(?:[a-z][\w+.-]*:\/\/|(?:urn|magnet|data|sha\d+):|(?:~|\.{1,2})\/|[A-Za-z]:\\)/,
  /^(?:[\w.-]+:\d{2,5}$|[@\w/.-]+@\d+\.\d|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}$)/,
  /^(?![a-z]+(?:\.[a-z]{4,}){3})[\w./@-]+\.(?:[a-z]{2,4}|p12|p8)(?::\d+)*$/,
);
const VERSION = /^[~^<>=v ]{0,3}\d+\.[\dx*]+(?:\.[\dx*]+)?(?:$|[-+, ])|^\d{4}-\d\d-\d\d(?:$|[T ])/;
/** A regular expression, a validation rule, a list of options, an SVG path, an e-mail address, a route's method, a closing tag, or one repeated character. */
const NOTATION = anyOf(
  "",
  /\[\^.{1,20}\][+*]|\[.{0,20}(?:a-z|A-Z|0-9)|\\[dsw][+*{]|^\^.*\$$|^[a-z]+\|[a-z]+[|:]/,
  /^[a-z\d.+-]+@[a-z-]+\.[a-z.]+$|^(.)\1+$|^(?:Ctrl|Cmd|Alt|Shift)\+|\(\?[:=!<]|(?:\|[^|]*){5}/,
  /^[A-Z][A-Za-z\\]+(?:Controller|Handler|Listener|Service|Action|Job)@[a-z][A-Za-z_]+$|^[a-z_/]+#(?:index|show|new|create|edit|update|destroy)$/,
  /^<\/[a-z]+>|^[a-z]+\d{0,2}(?:,(?:\d+|[a-z]+(?:=\w+|\d)?)){3,}$/,
  /^(?=.*\d\.\d)(?:[\d.,-]|[mlhvcsqtazMLHVCSQTAZ]{1,2}(?![a-zA-Z]))+$/,
);
/** Technical terms with digits, which are not passwords. */
const TERM = anyOf(
  "gi",
  /sha-?\d+|md5|base-?\d\d|b64(?:en|de)c|utf-?\d+|argon2|pbkdf2|oauth-?2|aes-?\d+|[hre]s\d{3}/,
  /u?int(?:8|16|32|64|128|256)|[ex]d?25519|x509|pkcs#?\d+|i18n|(?:cwe|cve|rfc|iso)[-\d]+|ecdsa-?p\d+|rsa-?\d+/,
  /\d+-?(?:bit|byte|char|digit)|(?<![a-z])v\d+(?![a-z])|k8s/,
  /(?:ripemd|secp|prime|chacha|salsa|poly|blake|keccak|murmur|crc|cp|latin)-?\d+/,
  /^(?:windows|win|office|python|java|node|ubuntu|debian|server|postgres(?:ql)?|mysql|es|x|arm|amd|iphone|pixel|error|http)-?\d+$/,
);
const NAMED_ID = /^(?:[A-Za-z][a-z]{3,}[-_:./](?:v\d{1,2}[-_:./])?){1,9}[\da-f-]+$/;
const SECRET_WORD =
  /pass|pwd|secret|token|auth|credential|(?<![a-z])key|(?:api|access|private)key/i;
/** Text in a script without spaces, or words that are not English and have no digit. */
const TRANSLATED = /[\u0530-\u1fff\u2e80-\ud7ff]{2}|^(?=.*[\u00c0-\u052f])[^\d#$%^&*@+=]+$/;
const SENTENCE =
  /[.:?,]$|(?:^| )(?:is|are|be|to|for|not|no|must|or|with|has|was|can't|too|at|see|your|min\w*|max\w*|length)(?: |$)/;

/** A label, a message or a field's name mentions the credential. A secret seldom does. */
export function hasSecretWord(value: string): boolean {
  return (
    SECRET_WORD.test(value) ||
    value.includes("Key") ||
    FOREIGN_PASSWORD.test(value) ||
    FOREIGN_TOKEN.test(value)
  );
}

export const withoutTerms = (value: string): string => value.replace(TERM, "");

export function isPlaceholder(value: string): boolean {
  if (isCommonWord(value.toLowerCase().replace(/[ _-]/, "")) || FILLER.test(value)) return true;
  // A generated password may contain `$(` or `<a>` by chance.
  return (
    (REFERENCE.test(value) || PLACEHOLDER.test(value)) &&
    !(value.length >= 16 && isGenerated(value))
  );
}

function isGenerated(value: string): boolean {
  if (/(.)\1{7}/.test(value)) return false;
  if (value.length >= 40 && randomness(value) > 0.8) return true;
  return randomness(value) > 0.6 && !/[{}]|\.\.\.|…|\*{3}|x{5}|^\$\(/i.test(value);
}

export function isLocation(value: string): boolean {
  const isPath = /^\/?[\w.@-]+(?:\/[\w.@-]*)+$|^\/[\w.-]+$/.test(value) && randomness(value) < 0.42;
  return (isPath || LOCATION.test(value)) && !isComposed(value);
}

/** Up to five words or numbers, with one sign between them and perhaps some around them. */
const PUNCTUATED =
  /^(?=.{8,40}$)[#!*@]?[a-z\d]+(?:(?:[!#$%&*+./:;=?@^_|~-]|[!$]{2}|[([](?=\w+[)\]]\w)|[)\]])[a-z\d]+){1,4}[!#$%*?]{0,3}$/i;
/** A digit in place of a vowel or an `l`, as in `Cand1e` and `r0cket`, but not `mp3file` or `f4m`. */
const DIGIT_AS_LETTER =
  /(?<![a-zA-Z\d])(?!mp|ps|zlib|sigv|auth0|web3|log4|neo4|sqlite|[dlps][34]|av1|l10n)(?:[A-Z]|(?=[a-z\d]{5})(?![a-f\d]+\b)[a-z])[a-z]*[0134]{1,2}[a-z]/;
/** A capital first, then a short number at the end or the start, or a sign that code has no use for. */
const CAPITALISED =
  /^\W?[A-Z][a-z]{2}(?!.*(?:\.[a-z]|[A-Z]{2}|\$\d$)).*(?:\D\d{1,4}\W*$|[!#$%&*^~][A-Z][a-z]{2}|\?[A-Z][a-z]+$|\W[A-Z][a-z]+!$)|^\d{1,4}[A-Z][a-z]{2}/;

/**
 * Words that a person joined with punctuation: `Cand1e.Wick`, `Ferry:dock:17`. A member, a path or
 * a name has the same signs, but no digit in place of a letter, and seldom a capital and a number.
 */
export function isComposed(value: string): boolean {
  if (!/[\d!#$%&*?^~]/.test(value) || !PUNCTUATED.test(value) || withoutTerms(value) !== value)
    return false;
  // A file's name, a version, an escape, or a name in snake case or of three words
  if (/\.[a-z]{2,3}\d?(?![a-z\d])|\d\.\d|%[\dA-F]{2}|^[a-z\d]+_\w+$|(?:[A-Z][a-z]+){3}/.test(value))
    return false;
  const spelled = value.replace(/[0134](?=[0134]?[a-z])/g, (digit) => "oi ea".charAt(+digit));
  if (randomness(spelled.replace(/[^a-z]/g, "-")) > 0.25) return false;
  return DIGIT_AS_LETTER.test(value)
    ? !hasSecretWord(/\.\w+$/.exec(value)?.[0] ?? "")
    : CAPITALISED.test(value) && !hasSecretWord(value);
}

/** Letters mixed with digits or symbols, as in a password that a person chose. */
function isMixed(value: string): boolean {
  const rest = withoutTerms(value).replace(/^[A-Z].*[a-z][A-Z].*!$/, "1");
  return /[a-zA-Z\u00c0-\u052f]/.test(value) && /\d|.[!#$%^&*@+~]./.test(rest);
}

function isRandomWithSpaces(value: string): boolean {
  return (
    value.length >= 32 && value.split(" ").length <= value.length / 10 && randomness(value) > 0.75
  );
}

function isPhrase(value: string): boolean {
  if (SENTENCE.test(value) || hasSecretWord(value)) return false;
  // With a capital or a symbol it is probably a label, unless it has a password-like word.
  if (
    /^[a-z][a-z\d]*(?:[,;]? [a-zA-Z\d]+){2,}[!#$*]*$|^[A-Z][a-z]{2,}(?: [a-zA-Z]{4,}){3,}$/.test(
      value,
    )
  )
    return true;
  return (
    /^[\p{L}\w!#$%&*@+-]+(?:,? [\p{L}\w!#$%&*@+-]+){1,5}$/u.test(value) &&
    (/ \d{2,}[!#$*]?$/.test(value) || value.split(" ").some(isMixed))
  );
}

export function isSecretValue(value: string, kind: NameKind, context: ValueContext): boolean {
  if (value.length < (kind === "hint" ? MIN_HINT_LENGTH : 4)) return false;
  return hasSecretShape(value, kind, context) && !isNeverSecret(value);
}

export function isNeverSecret(value: string): boolean {
  return (
    /^pk_(?:live|test)_/.test(value) ||
    isPlaceholder(value) ||
    isLocation(value) ||
    VERSION.test(value) ||
    NOTATION.test(value)
  );
}

function hasSecretShape(value: string, kind: NameKind, context: ValueContext): boolean {
  const isPassword = kind === "password";
  const isLoose = context === "loose";
  if (TRANSLATED.test(value)) return false;
  if (/\s/.test(value))
    return isRandomWithSpaces(value) || (isPassword && !isLoose && isPhrase(value));
  if (kind === "hint") {
    const isMixedCase = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[^-_./:]+$/.test(value);
    return (looksRandom(value) || (context === "setting" && isMixedCase)) && !NAMED_ID.test(value);
  }
  if (/^\d+$/.test(value)) return !isLoose && value.length >= (isPassword ? 6 : 12);
  if (!/[a-z\d].*[a-z\d]/i.test(value)) return false;
  if (looksRandom(withoutTerms(value)) && (value.length >= 12 || isPassword)) return true;
  if (isMixed(value))
    return value.length >= (isPassword ? 6 : 8) && !isConstantName(value, context);
  if (isPassword && isComposed(value)) return true;
  if (isLoose || /^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return false;
  if (!/^[\w.-]+[!#$*]*$/.test(value)) return false;
  if (context === "setting") return isPassword || value.length >= 12;
  return (
    isPassword &&
    value.length >= 6 &&
    !hasSecretWord(value) &&
    (!value.includes(".") ||
      /^[a-z]+(?:(?:\.[a-z]{3,}){3,}|(?:\.[a-z]{5,}){2})$|^[A-Z][a-z]+\.[A-Z][a-z]+$/.test(value))
  );
}

/** `S3_SECRET_KEY` names a secret, and so does `password1` in a list of fields. */
function isConstantName(value: string, context: ValueContext): boolean {
  return (
    /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(value) ||
    (context === "loose" && /^[a-z_-]*(?:password|token|key|secret)_?\d$/i.test(value))
  );
}

/** Unquoted code: a call, an index, a member, an operation or a number with a unit. */
export function isExpression(value: string): boolean {
  if (/[a-z]{3}\(\)|^!\/|\.[a-z_]{4,}\(/i.test(value)) return true;
  if (/^[)}]{2}/.test(value)) return true;
  if (isHex(value) || isComposed(value)) return false;
  if (/^[\w.]+$/.test(value) && /(?:\d[a-z].*){2}/i.test(value) && looksRandom(value)) return false;
  if (/^[([{<`/|\\]|^-?[\d._]+[a-z%]{0,3}$/i.test(value))
    return value.length < 16 || randomness(value) < 0.6 || /[(),]/.test(value);
  const head = /^[!&*@$:+~-]{0,2}([a-z_][\w$]*)(?:!?[([<{]|[!?]?\.[a-z_#*]|::|->)/i.exec(
    value,
  )?.[1];
  if (!head) return /^[&*@$:]/.test(value) && randomness(value) < 0.5;
  if (randomness(head) >= 0.5) return false;
  return randomness(value) < 0.62 || (!/\d/.test(head) && /[)\]>(]$/.test(value));
}
