import { kindOf } from "./names.js";
import { isDummy, looksRandom } from "./randomness.js";
import { captured, matches, type Span } from "./span.js";
import { isSecretValue, isStandIn } from "./values.js";

interface Pattern {
  rule: string;
  /** A cheap test of the line. A regular expression is compiled on first use, so most never are. */
  gate: RegExp;
  /** Its first group that matches is the secret. Every repetition is bounded or starts at a word's edge. */
  pattern: RegExp;
  accepts(value: string, match: RegExpExecArray): boolean;
  /** The shape is one vendor's alone. */
  sure?: boolean;
}

const isPassword = (value: string): boolean =>
  value.length > 2 && !isStandIn(value) && !/^(?:pwd?|\W+|\[.*\]|:\w+)$/.test(value);
const isLoosePassword = (value: string): boolean => isSecretValue(value, "password", "loose");
const isRandom = (value: string): boolean => looksRandom(value) && !isStandIn(value);

const ADDRESSES: Pattern[] = [
  {
    rule: "url-password",
    gate: /@/,
    pattern: /:\/\/[^\s:/"'`<>]{0,200}:(?!\d{1,5}[/?#,]|\/\/)([^\s"'`/]{1,2000}|[^\s"'`@:]{1,100})@(?=[\w[$%{(/<-])/dg,
    accepts: isPassword,
  },
  { rule: "url-token", gate: /@/, pattern: /:\/\/([\w.~%+=-]{16,})(?::[\w-]{0,20})?@/dg, accepts: isRandom },
  {
    rule: "url-password",
    gate: /@/,
    pattern:
      /\w:([^\s"'`:]{3,100})@(?:tcp|unix)\(|(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp|rman|connect) (?:-\w+ )?["']?)\w{1,40}\/([^\s@]{3,100})@/dg,
    accepts: isPassword,
  },
  {
    rule: "url-password",
    gate: /:[^\s@]{8,64}@/,
    pattern: /(?<![^\s"'=])(?!mailto|npm:|sips?:)[\w.-]{1,40}:([^\s"'`:/@]{8,64})@[\w-]{1,63}[.:/]/dg,
    accepts: (value) => isLoosePassword(value) && /[A-Z]/.test(value),
  },
  {
    rule: "webhook",
    gate: /hook|infura|alchemy|quiknode|hc-ping|ifttt|sumologic|pagerduty/i,
    pattern:
      /(?:hooks\.(?:slack|zapier)\.com\/(?:hooks\/catch|\w+)|discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks|office(?:365)?\.com\/webhook\w*)\/([\w@/-]{12,})|\/\/[\w./-]{0,100}?(?:hook|infura|alchemy|quiknode|hc-ping|ifttt|sumologic|pagerduty)[\w./-]{0,100}?\/([\w=-]{20,})/dgi,
    accepts: (value) => /\d/.test(value) && !isStandIn(value) && (looksRandom(value) || looksRandom(value.slice(-20))),
  },
  {
    rule: "signed-url",
    gate: /[?&;](?:signature|code)=/i,
    pattern: /[?&;](?:signature|code)=([\w%+/=.~-]{20,})/dgi,
    accepts: isRandom,
  },
];

const SHAPES: Pattern[] = [
  { rule: "telegram", gate: /\d:AA/, pattern: /\d{8}:(AA[\w-]{30,})/dg, accepts: isRandom, sure: true },
  { rule: "azure", gate: /Q~/, pattern: /(?<![\w~.-])([\w~.-]{3}\dQ~[\w~.-]{30,})/dg, accepts: isRandom, sure: true },
  {
    rule: "terraform",
    gate: /\.atlasv1\./,
    pattern: /(\w{14}\.atlasv1\.[\w=-]{40,})/dg,
    accepts: isRandom,
    sure: true,
  },
  { rule: "mailchimp", gate: /-us\d/, pattern: /\b([\da-f]{32})-us\d\d?\b/dg, accepts: isRandom, sure: true },
  { rule: "airtable", gate: /\bpat\w{14}\./, pattern: /\b(pat\w{14}\.[\da-f]{64})/dg, accepts: isRandom, sure: true },
  {
    rule: "token",
    gate: /\w[.:|][\w-]{24}|SK[\da-f]{32}|NRAL\b/,
    pattern:
      /(?<![\w-])([MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}|SK[\da-f]{32}\b|\w{36}NRAL\b|[12]\/\d{12,20}(?:\/\d{12,20})?:[\da-f]{32}|s\.[A-Za-z\d]{24}\b(?![.(])|[\da-f]{32}\.[A-Za-z\d]{16}\b|[\da-f-]{36}:[\da-f]{32}\b)/dg,
    accepts: (value) => isRandom(value) && /\d/.test(value),
  },
  { rule: "token", gate: /:fx\b/, pattern: /([\da-f-]{36}):fx\b/dg, accepts: isRandom },
  {
    rule: "password-hash",
    gate: /\$\w{1,8}\$|\{S?SHA\}|pbkdf2_/,
    pattern: /(?:\$(?:2[abxy]|apr1|argon2i?d?|scrypt|[156y])\$|\{S?SHA\}|pbkdf2_sha\d+\$)([\w./+$=,-]{20,})/dg,
    accepts: (value) => looksRandom(value.slice(-24)),
  },
  {
    rule: "private-key",
    gate: /"(?:[dpqk]|d[pq]|qi)" ?:/,
    pattern: /"(?:[dpqk]|d[pq]|qi)" ?: ?"([\w-]{22,})"/dg,
    accepts: isRandom,
  },
];

const CONTEXTS: Pattern[] = [
  {
    rule: "password",
    gate: /identified |SecureString/i,
    pattern:
      /IDENTIFIED (?:WITH \w+ )?(?:BY|AS) (?:'([^']{1,200})'|"([^"]{1,200})"|(?=\w{0,40}\d)([\w#$!]{6,}))|ConvertTo-SecureString (?:-\w+ ){0,3}["']([^"']{1,200})["']/dgi,
    accepts: isPassword,
  },
  {
    rule: "password",
    gate: /:(?:\d{4,5}|\*):/,
    pattern:
      /(?:^|[\s"'→])[\w.*+:-]{1,200}:(?:\d{4,5}|\*):(?:[a-z_][\w-]{0,63}|\*):(?:[a-z_][\w.@-]{0,63}|\*):([^\s"']{4,200})(?=$|["'])/dgi,
    accepts: (value) => isPassword(value) && !/^[\da-f]{4}(?::|$)/.test(value),
  },
  {
    rule: "cookie",
    gate: /cookie|curl /i,
    pattern:
      /(?<=(?:cookie["']?[:=, ]| -b )[^\n]{0,400})\b(?!_g|_fb|path|domain|expires)[\w.-]{1,60}=([\w%+/=.:|~-]{16,})/dgi,
    accepts: isRandom,
  },
  {
    // The password after the user in a call that logs in, or a key after the algorithm or the message.
    rule: "password",
    gate: /(?:auth|cred|log[io]n|conn|bind|hmac|sign|verify|crypt|cipher|code|client|pdo)\w{0,20} ?=? ?[({]/i,
    pattern:
      /(?:auth|credential|log[io]n|connect|bind|pdo)[\w.]{0,20} ?=? ?[({](?:[^(),]{1,120}, ?){1,4}?["']([^"'\s]{6,200})["'](?=(?:\.\w+\(\))?(?:[)}]|, ?[^,()]{1,60}\)))/dgi,
    accepts: (value) => isLoosePassword(value) && !/^[a-z\d_.:/-]{1,15}$|[=/]/.test(value),
  },
  {
    rule: "secret",
    gate: /(?:hmac|sign|verify|crypt|cipher|jwt|client|fernet|api|auth|cred)[\w.]{0,20}\(/i,
    pattern:
      /(?:hmac|sign|verify|crypt|cipher|jwt|client|fernet|api|auth|cred)[\w.]{0,20}\((?:[^()]{0,120}?[ ,(])??(?:\[\]byte\()?b?["']([\w+/=!#%^&*@-]{16,200})["'](?=[.,)])(?!, ?["'][\w+/=-]{16})/dgi,
    accepts: isRandom,
  },
  {
    rule: "password",
    gate: /value["']? ?[=:]/i,
    pattern: /\bvalue["']? ?[=:] ?["']([^"']{4,200})["'],? {1,9}["']?(?:name|key)["']? ?[=:] ?["']([\w.:-]{1,100})/dgi,
    accepts(value, match) {
      const kind = kindOf(match[2] ?? "");
      return kind !== null && isSecretValue(value, kind, "string");
    },
  },
  {
    rule: "password",
    gate: /login|cred|sign in|log in/i,
    pattern: /(?:login|credentials|creds|(?:sign|log) in)\b[^\n/]{0,40}? [`\w.@-]{2,60} ?[/:] ?`?([^\s`"'/]{8,100})/dgi,
    accepts: (value) => isLoosePassword(value) && /^(?=.*\d)(?=.*[A-Z])[^()[\]{}<>=.]+\.?$/.test(value),
  },
];

const PATTERNS = [...ADDRESSES, ...SHAPES, ...CONTEXTS];
const ANY_GATE = new RegExp([...new Set(PATTERNS.map(({ gate }) => gate.source))].join("|"), "i");

/** Secrets that one fixed form gives away: in addresses, by a shape with no prefix, or by their place in a statement. */
export function findPatterns(line: string): Span[] {
  if (!ANY_GATE.test(line)) return [];
  return PATTERNS.flatMap(({ rule, gate, pattern, accepts, sure }) =>
    (gate.test(line) ? matches(pattern, line) : []).flatMap((match) => {
      const { start, end, value } = captured(match);
      if (!accepts(value, match)) return [];
      const vendorHook = rule === "webhook" && match[1] !== undefined;
      return [{ start, end, rule, sure: (sure === true || vendorHook) && !isDummy(value) }];
    }),
  );
}
