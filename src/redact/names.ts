import { remembered } from "../core/remember.js";
import { anyOf, oneOf } from "../core/search.js";
import { FOREIGN_PASSWORD, FOREIGN_TOKEN } from "./languages.js";
import {
  anyWord,
  lowerCase,
  MARKER_START,
  matchAt,
  type Substring,
  substringAt,
  textBefore,
} from "./span.js";

/**
 * What a name says about its value. A `password` may be any text, a `token` is more than a word
 * or two, and a `hint` such as `key` or `salt` counts only with a random value.
 */
export type NameKind = "password" | "token" | "hint";

/** Every name that `kindOf` accepts contains one of these. */
export const NAME_PARTS = [
  /pass|pw|pss?w|secret|token|key|auth|cred|bearer|jwt|psk|salt|pepper|seed|sess|sid\b|sig\b|-signature/,
  /cookie|hmac|mnemonic|licen[cs]e|_pat\b|-pat\b|pin(?:_?code)?\b|otp|community|webhook|recovery.?(?:code|phrase)|backup.?code/,
  FOREIGN_PASSWORD,
  FOREIGN_TOKEN,
];
const NAME_PART = anyWord(...NAME_PARTS);
const NAME_END = /[\w\u00c0-\u052f-]*(?:\.\d+|\.(?:value|data)\b)?/y;
const NAME_CHARACTER = /[\w\u00c0-\u052f.-]/;

/** Not a password itself, but where one is typed. */
const FIELD = /pass(?:word)?[_-]?(?:field|prompt)$/i;

const hasName = (text: string): boolean => matchAt(NAME_PART, lowerCase(text), 0) !== null;

const GO_RESULT = /(?:--- (?:PASS|FAIL|SKIP):|=== (?:RUN|PAUSE|CONT|NAME)) +[^\s=\\]*$/;

/** Whether the text up to `end` is in a test's name in the output of `go test`. */
export function isInTestName(line: string, end: number): boolean {
  const before = textBefore(line, end, 200);
  return /--- |=== /.test(before) && GO_RESULT.test(before) && line.charAt(end) !== "=";
}

/** After a runner's `PASS`: a test's name, a file or a time. */
const TEST_NAME =
  /\]|\\n|:? +(?:(?:Test|Example|Fuzz)[A-Z_][a-zA-Z]{2}|test[_-]|[\w./-]+\.[a-z]{2,4}\b|[a-z]+(?:_[a-z\d]+){2}|\S+ \(\d)/y;

/** In capitals, perhaps after a diff's mark. */
export const isPassCommand = (name: string): boolean => name === "PASS" || name === "-PASS";

/** The id or fingerprint of an OpenPGP key, which is public. */
const KEY_ID = /["']?[ =:]{1,4}["']?(?:0x)?(?:[\dA-F]{40}|[\dA-F]{16})\b/y;
const PGP_KEY = /(?:sign(?:ing)?[_.-]?|(?:gpg|pgp|rsa |dsa |recv).*)keys?$/i;
/** The element holds a hash, as a certificate's pin does. */
const DIGEST_ATTRIBUTE = / (?:digest|hash|algorithm)=["']sha[\w-]*["']>/iy;

/** A marker, the system's list of users, a key's id, a hash, or a test's result. */
function meansOtherThing(line: string, { start, end, value }: Substring): boolean {
  if (matchAt(KEY_ID, line, end) && PGP_KEY.test(textBefore(line, end, 60))) return true;
  if (matchAt(DIGEST_ATTRIBUTE, line, end)) return true;
  if (value.startsWith("passwd")) return /etc[\\/]+$/.test(textBefore(line, start, 5));
  if (
    isPassCommand(value) &&
    (line.endsWith("--- ", start) ||
      (end === line.length && /^[\s\d+-]*PASS$/.test(line)) ||
      matchAt(TEST_NAME, line, end))
  )
    return true;
  return line.endsWith(MARKER_START, start) || isInTestName(line, end);
}

let lastLine = "";
let lastNames: Substring[] = [];

/** The names of secrets in a line. Several rules ask for the same line, so it is remembered. */
export function namesIn(line: string): Substring[] {
  if (line === lastLine) return lastNames;
  const lower = lowerCase(line);
  const names: Substring[] = [];
  let from = 0;
  for (let part = matchAt(NAME_PART, lower, 0); part; part = matchAt(NAME_PART, lower, from)) {
    let start = part.index;
    while (start > from && NAME_CHARACTER.test(line.charAt(start - 1))) start--;
    from = part.index + part[0].length;
    from += matchAt(NAME_END, line, from)?.[0].length ?? 0;
    const name = line.slice(start, from);
    const found = substringAt(start, name);
    if ((kindOf(name) || FIELD.test(name)) && !meansOtherThing(line, found)) names.push(found);
  }
  [lastLine, lastNames] = [line, names];
  return names;
}

const endsWith = (words: string): RegExp => new RegExp(`(?:${words.replace(/\s+/g, "|")})$`);

/** A last word that does not change what a name means. */
const isNeutral = oneOf(
  "v b base hex value data str string plain raw prod production staging dev old new",
);
/** A last word for a fact about a secret, such as its location. */
const isMetadata = oneOf(`file files path dir url uri endpoint host name names id ids ref env var
  type kind length len size count limit field label header prefix suffix policy pattern regex ex
  exp format method mode alg algorithm version arn ttl expiry expires at time timeout sha digest
  checksum fingerprint thumbprint error message text hint prompt class provider sock user username
  email address alias command cmd chars alphabet accept pub public uuid guid`);
/** The first word of a label, a switch or a page. */
const isAction = oneOf("show hide forgot is has invalid wrong missing enter recv");
/** By last word: the words before it that make the value an identifier or public. */
const PUBLIC = new Map(
  Object.entries({
    key: oneOf(`cache idempotency partition sort row object host site dedupe foreign routing
      config socket project issue translation lookup`),
    token: oneOf(`page next continuation pagination sync cursor cancellation eos bos pad unk
      design color spacing`),
    secret: oneOf("existing pull tls"),
    pass: oneOf("fastcgi uwsgi grpc scgi render first second by multi single"),
  }),
);

const PASSWORD_ENDING =
  endsWith(`password passwd passwrd pword pswd psswd pswrd passphrase passcode pincode secret secretkey psk
  mnemonic seedphrase recoveryphrase secretphrase masterauth sharedkey`);
const SHORT_PASSWORD =
  /^(?:db|user|admin|root|require|store|key|bind|smtp|ssh|pg|proxy)?(?:passw?|pwd?|psw)$/;
const TOKEN_ENDING = endsWith(`token secretkeybase credential credentials creds authorization
  bearer snmpcommunity rocommunity rwcommunity`);
const isTokenWord = oneOf("auth jwt pin");
/** After one of these, `pat` means a personal access token and not a pattern. */
const isPatIssuer = oneOf(
  "github gh gitlab git azure devops ado azdo ext docker dockerhub airtable jira my",
);
/** Before `key`, these make it a credential. */
const KEY_PURPOSE = endsWith(`api access private priv signing encryption master license licence
  account client app application auth admin service subscription consumer deploy hmac jwt session
  write ingest server unseal recovery`);
const isHintWord = oneOf(`pass pwd auth authentication credential salt pepper seed sig hmac cookie
  session sid otp totp license community webhook`);
const HINT_ENDING = endsWith("key token secret password passwd");
/** These are secret, although they end in `id` or `signature`. */
const HINT_NAME = endsWith("secretid sessionid sessid amzsignature googsignature");

/** `dbPassword2`, `DB_PASSWORD` and `--db-password` all give `db` and `password`. */
function wordsOf(name: string): string[] {
  const words =
    name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];
  while (isNeutral(words.at(-1))) words.pop();
  return words;
}

export const kindOf = remembered((name) =>
  name.length <= 100 && hasName(name) ? classify(name) : null,
);

function classify(name: string): NameKind | null {
  const words = wordsOf(name);
  const [last = "", previous = ""] = words.toReversed();
  const joined = words.join("");
  if (
    HINT_NAME.test(last === "signature" ? joined : last) ||
    /secretid$|(?:recovery|backup)codes?$/.test(joined)
  )
    return "hint";
  // Most names are English, and need no search in other languages.
  const isForeign = !/secret|token|key|auth|password/.test(joined);
  if (isForeign && !isMetadata(last) && FOREIGN_PASSWORD.test(name)) return "password";
  if (isMetadata(last) || isAction(words[0]) || PUBLIC.get(last)?.(previous)) return null;
  if (last === "sid" && previous) return null;
  if (joined.includes("key") && words.some((word) => word.startsWith("pub") && word !== "publish"))
    return null;
  if (PASSWORD_ENDING.test(joined) || SHORT_PASSWORD.test(last)) return "password";
  if (/^[a-z]{3,8}pw$/.test(name)) return "password";
  if (isForeign && FOREIGN_TOKEN.test(name)) return "token";
  if (TOKEN_ENDING.test(joined) || isTokenWord(last)) return "token";
  if (last === "pat" && isPatIssuer(previous)) return "token";
  if (joined.endsWith("key") && KEY_PURPOSE.test(joined.slice(0, -3))) return "token";
  const singular = words.map((word) => (word === "pass" ? word : word.replace(/s$/, "")));
  return singular.some((word) => isHintWord(word) || HINT_ENDING.test(word)) ? "hint" : null;
}

const PASSWORD_NAME = /pass(?:w|phrase|code)|(?<![a-z])(?:pass|pwd?|pword|pss?wr?d?)$/i;

export const isPasswordName = (name: string): boolean =>
  PASSWORD_NAME.test(name) || (kindOf(name) === "password" && FOREIGN_PASSWORD.test(name));

export function ruleOf(name: string): string {
  return /pass|ps?w/i.test(name) || isPasswordName(name) ? "password" : "secret";
}

/** Words that mark what follows as an id, a hash or public. */
const PUBLIC_WORD = anyOf(
  "",
  /(?<![a-z])(?:ids?|[gu]?uid|[ck]id|rev|ref|tag|h1|iv|txn?|dkim1|git|gpg|pgp|[nxy](?=["'] ?[:=]))(?![a-z])/,
  /(?<!hmac_?)(?:sha-?\d|sha(?![a-z]))|md5|blake|crc|(?<!crypt\.)hash|digest|sum(?![a-z])|integrity|etag|nonce|(?:finger|thumb)print/,
  /commit|revision|version|pub(?!lic \w)|cert(?!.*pfx)|signature|cursor|page(?!r|\.)|next(?!auth)|continuation/,
  /trace|span|request(?![s.(])|correlation|idempotency|cache|site|verification|challenge|state|accept/,
  /socket|boundary|address|ipfs|base64,|ssh-|ecdsa-|alphabet|chars|digits|mappings|expect|assert|want|list=|pretrained|; p=/,
);
const PUBLIC_LABEL = new RegExp(`(?:${PUBLIC_WORD.source})[^\\n]{0,28}$`);
const OWN_LABEL = /([a-z]+)["']? ?[:=] ?["']?$/;
const holdsAnything = oneOf("text var env cmd command");

/** In lower case, with `_` between words. Those up to `from`, where a secret's name ends, do not count. */
function wordsBefore(line: string, start: number, from: number): string {
  return textBefore(line, start, Math.min(60, start - from))
    .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
    .toLowerCase();
}

/** Whether the value is assigned to a name for something else, as in `user=maria1985`. */
export function hasOwnLabel(line: string, start: number, from = 0): boolean {
  const before = wordsBefore(line, start, from);
  const label = OWN_LABEL.exec(before)?.[1];
  return (
    (isMetadata(label) && !holdsAnything(label)) ||
    /(?:path|name|for)$/.test(label ?? "") ||
    /class(?:_name)?=\\*["'][^"']*$|(?:(?<!net )\buser| -u) $/.test(before)
  );
}

/** Whether the nearest words before a random value call it an id, a hash or public. */
export function hasPublicLabel(line: string, start: number, from = 0): boolean {
  return PUBLIC_LABEL.test(wordsBefore(line, start, from)) || hasOwnLabel(line, start, from);
}
