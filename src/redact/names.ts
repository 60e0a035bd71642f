/**
 * What a name says of its value. A `password` may be any text, a `token` is more than a word or two,
 * and a `hint` such as `key` or `salt` counts only beside a random value.
 */
export type NameKind = "password" | "token" | "hint";

/** Every name that `kindOf` knows holds one of these. */
export const NAME_PART =
  /pass|pw|secret|token|key|auth|cred|bearer|jwt|psk|salt|pepper|seed|sess|sid\b|sig|cookie|hmac|mnemonic|licen[cs]e|[_-]p(?:at|in)\b|otp|community|webhook/i;

const PASSWORD =
  /(?:pass(?:w(?:or)?d|phrase|code|wort)|(?:^| )(?:db|user|admin|root|require|store|key|bind|smtp|ssh|pg|proxy)?(?:pass|pwd?)|secret(?: key)?|psk|mnemonic|(?:seed|pass|recovery|secret) phrase|masterauth|(?:pre ?)?shared ?key)$/;
const TOKEN =
  /(?:token|(?:api|access|private|priv|secret|signing|encryption|master|licen[cs]e|account|client|app|application|auth|admin|service|subscription|consumer|deploy|hmac|jwt|session|write|ingest|server|unseal|recovery) ?key|secret key base|credentials?|creds|authorization|bearer|(?:^| )(?:auth|jwt|pat|pin)|(?:snmp |ro|rw)community)$/;
const HINT =
  /(?:^| )(?:[a-z]*(?:key|token|secret|password|passwd)s?|pass|pwd|auth|authentication|credentials?|salt|pepper|seed|sig|hmac|cookie|session|sid|t?otp|licen[cs]e|community|webhook)(?: |$)|sess(?:ion)?id$|amz signature$|goog signature$/;
/** The name is about a secret: where it is, what it is called, how it is handled. */
const ABOUT =
  / (?:files?|path|dir|url|uri|endpoint|host|name|names|id|ids|ref|env|var|type|kind|length|len|size|count|limit|field|label|header|prefix|suffix|policy|pattern|regex|format|method|mode|alg|algorithm|version|arn|ttl|expiry|expires|at|time|timeout|sha\d*|digest|checksum|fingerprint|thumbprint|error|message|text|hint|prompt|class|provider|sock|user|username|email|address|alias|command|cmd|chars|alphabet|accept|pub)$/;
/** The qualifier makes it an identifier or something that is meant to be shown. */
const PUBLIC =
  /(?:^| )(?:pub(?:lic|lishable)? ?(?:\w+ )?key|(?:cache|idempotency|partition|sort|row|object|s 3|host|site|dedupe?|foreign|routing|config|socket|project|issue|translation|storage(?= key$)|lookup|restore) key|(?:page|next|continuation|pagination|sync|cursor|cancellation|eos|bos|pad|unk|design) token|(?:existing|pull|tls) secret|(?:proxy|fastcgi|uwsgi|grpc|scgi|render|first|second|by|multi|single) pass)/;

/** `dbPassword2`, `DB_PASSWORD` and `--db-password` all give `db password`. */
function wordsOf(name: string): string {
  return name
    .replace(/([a-z])(?=[A-Z\d])|([A-Z])(?=[A-Z][a-z]|\d)/g, "$1$2 ")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim()
    .replace(
      /(?: (?:\d+|v|b 64|base 64|hex|value|data|str|string|plain|raw|prod|production|staging|dev|old|new))+$/,
      "",
    );
}

export function kindOf(name: string): NameKind | null {
  if (name.length > 100 || !NAME_PART.test(name)) return null;
  const words = wordsOf(name);
  if (words.endsWith("secret id")) return "hint";
  if (ABOUT.test(words) || PUBLIC.test(words)) return null;
  if (PASSWORD.test(words)) return "password";
  if (TOKEN.test(words)) return "token";
  return HINT.test(words) ? "hint" : null;
}

/** The rule that a marker names for a value found by its name. */
export function ruleOf(name: string): string {
  return /pass|pw/i.test(name) ? "password" : "secret";
}
