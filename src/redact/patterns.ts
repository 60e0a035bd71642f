import { anyOf } from "../core/search.js";
import { isDummy, looksRandom } from "./randomness.js";
import { Chosen, chosenOf } from "./shapes.js";
import { firstGroup, matches, precompile, type SecretSpan } from "./span.js";
import { isPlaceholder, isSecretValue } from "./values.js";

interface Pattern {
  rule: string;
  /** A cheap test of the line in lower case. It saves compiling most patterns. */
  trigger: RegExp;
  /** Captures the secret. Every repetition must be bounded or start at a word's edge. */
  pattern: RegExp;
  /** Defaults to `isRandom`. */
  accepts?(value: string): boolean;
  sure?: boolean;
  guess?: boolean;
}

const isPassword = (value: string): boolean =>
  value.length > 2 && !isPlaceholder(value) && !/^(?:pwd?|\W+|\[.*\]|:\w+)$/.test(value);
const isLoosePassword = (value: string): boolean => isSecretValue(value, "password", "loose");
const isRandom = (value: string): boolean => looksRandom(value) && !isPlaceholder(value);

const isHookPath = (value: string): boolean =>
  /[\dA-Z]/.test(value) && (isRandom(value.slice(-20)) || /[\da-f]{32}/.test(value));

const AT_SIGN = /@(?<=[^\s"'(]@)(?<=(?:[:/]\S{0,100}|\S{100})@)/;

function urlPassword(pattern: RegExp, accepts = isPassword): Pattern {
  return { rule: "url-password", trigger: AT_SIGN, pattern, accepts };
}

function vendorToken(rule: string, trigger: RegExp, pattern: RegExp): Pattern {
  return { rule, trigger, pattern, sure: true };
}

const ADDRESSES: Pattern[] = [
  urlPassword(
    /:\/\/[^\s:/"'`<>]{0,200}:(?!\d{1,5}(?:[/?,]|#(?!\w+@))|\/\/)((?:[^\s"'`@=,;|]|@(?![\w-]*[.:]\w)){1,100}(?=(?<!\/)@(?!sha\d)[\w-]+(?:[.:/]\w|$))|[^\s"'`/]{1,2000}|[^\s"'`@:]{1,100})@(?=[\w[$%{(/<-])/dg,
  ),
  urlPassword(/:\/\/[^\s/]{0,200}:\$\{[\w.]{1,100}:?[-=]([^\s{}]{1,200})\}@/dg),
  { rule: "url-token", trigger: AT_SIGN, pattern: /:\/\/([\w.~%+=-]{16,})(?::[\w-]{0,20})?@/dg },
  urlPassword(
    /\w:(?!\/\/)([^\s"'`]{3,100})@(?:tcp|unix)\(|(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp|rman|connect) (?:-\w+ )?["']?)\w{1,40}\/([^\s@]{3,100})@/dg,
  ),
  urlPassword(
    /(?<![^\s"'=])(?!mailto|npm:|sips?:)[\w.-]{1,40}:([^\s"'`:/@]{8,64})@[\w-]{1,63}[.:/]/dg,
    (value) => isLoosePassword(value) && /[A-Z]/.test(value),
  ),
  {
    ...urlPassword(
      /\w:(?<!mailto:|sips?:|npm:)([\w.!#-]{7,64})@(?!sha\d)[a-z\d](?!\.\d+\b(?!\.\d+\.))/dg,
      (value) => chosenOf(value) >= Chosen.plain,
    ),
    guess: true,
  },
  {
    rule: "webhook",
    trigger: /hook[\w.]{0,20}\//,
    pattern:
      /(?:hooks\.(?:slack|zapier)\.com\/(?:hooks\/catch|\w+)|discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks|office(?:365)?\.com\/webhook\w*)\/([\w@/-]{12,})/dgi,
    accepts: isHookPath,
    sure: true,
  },
  {
    rule: "webhook",
    trigger: /hook[\w.-]{0,100}\/|infura|alchemy|quiknode|hc-ping|ifttt|sumologic|pagerduty/,
    pattern:
      /\/\/[\w./-]{0,100}?(?:(?<![a-z]-)hook|infura|alchemy|quiknode|hc-ping|ifttt|sumologic|pagerduty)[\w./-]{0,100}?\/([\w=-]{20,})/dgi,
    accepts: isHookPath,
  },
  {
    rule: "signed-url",
    guess: true,
    trigger: /(?:signature|code|appid|response)=|-team:|(?:reset|password|invite|magic)\//,
    pattern:
      /(?:(?:[?&;]|, ?)(?:signature|code|appid|response)="?|x-honeycomb-team: |\/(?:reset[\w-]{0,9}|password|invite|magic)\/)([\w%+/=.~-]{20,})/dgi,
  },
];

const SHAPES: Pattern[] = [
  vendorToken("telegram", /:aa/, /(\d{6,16}:AA[\w-]{30,})/dg),
  {
    rule: "telegram",
    trigger: /:(?<=\d{8}:)[\w-]{35}/,
    pattern: /(\d{8,16}:[\w-]{35})(?![\w-])/dg,
  },
  vendorToken("azure", /q~/, /(?<![\w~.-])([\w~.-]{3}\dQ~[\w~.-]{30,})/dg),
  vendorToken("terraform", /\.atlasv1/, /(\w{14}\.atlasv1\.[\w=-]{40,})/dg),
  vendorToken("mailchimp", /-us\d/, /\b([\da-f]{32})-us\d\d?\b/dg),
  vendorToken("airtable", /pat\w{14}\./, /\b(pat\w{14}\.[\da-f]{64})/dg),
  vendorToken("astra", /astracs:/, /AstraCS:([\w:]{40,})/dg),
  vendorToken("braintree", /token\$/, /access_token\$\w{1,20}\$([\w$]{32,})/dg),
  { rule: "token", trigger: /:fx/, pattern: /([\da-f-]{36}):fx\b/dg },
  {
    rule: "password-hash",
    guess: true,
    trigger: /\$\w+\$|sha}/,
    pattern:
      /(?:\$(?:2[abxy]|apr1|argon2i?d?|scrypt|[156y])\$|\{S?SHA\}|pbkdf2_sha\d+\$)([\w./+$=,-]{20,})/dg,
    accepts: (value) => looksRandom(value.slice(-24)),
  },
];

const STATEMENTS: Pattern[] = [
  {
    rule: "password",
    trigger: /identified |securestring/,
    pattern:
      /IDENTIFIED (?:WITH \w+ )?(?:BY|AS) (?:'([^']{1,200})'|"([^"]{1,200})"|(?=\w{0,40}\d)([\w#$!]{6,}))|ConvertTo-SecureString (?:-\w+ ){0,3}["']([^"']{1,200})["']/dgi,
    accepts: isPassword,
  },
  {
    rule: "password",
    guess: true,
    trigger: /p(?:in|uk) (?<=\b....)/,
    pattern: /\b(?:PIN|PUK) [^.\d]{0,60}?(?:\bis|\bto|:) (\d{4,12})\b/dg,
    accepts: isPassword,
  },
  {
    // A line of .pgpass
    rule: "password",
    trigger: /:(?:\d{4,5}|\*):/,
    pattern:
      /(?:^|[\s"'→])[\w.*+:-]{1,200}:(?:\d{4,5}|\*):(?:[a-z_][\w-]{0,63}|\*):(?:[a-z_][\w.@-]{0,63}|\*):([^\s"']{4,200})(?=$|["'])/dgi,
    accepts: (value) => isPassword(value) && !/^[\da-f]{4}(?::|$)/.test(value),
  },
  {
    rule: "cookie",
    trigger: /=(?=[\w%+/=.:|~-]{16})(?<=(?:cookie["']?[:=, ]| -b ).{0,461})/,
    pattern:
      /\b(?=[\w.-]{1,60}=)(?<=(?:cookie["']?[:=, ]| -b )[^\n]{0,400})(?!_g|_fb|path|domain|expires)[\w.-]{1,60}=([\w%+/=.:|~-]{16,})/dgi,
  },
];

const anyTrigger = (patterns: { trigger: RegExp }[]): RegExp =>
  anyOf("", ...new Set(patterns.map(({ trigger }) => trigger)));

/** One test for a whole group rules out most lines. */
const GROUPS = [ADDRESSES, SHAPES, STATEMENTS].map((patterns) => ({
  patterns,
  trigger: anyTrigger(patterns),
}));
export const PATTERN_TRIGGER = anyTrigger(GROUPS);

export function findPatterns(line: string): SecretSpan[] {
  const lower = line.toLowerCase();
  const spans: SecretSpan[] = [];
  for (const group of GROUPS) {
    if (!precompile(group.trigger).test(lower)) continue;
    for (const { rule, trigger, pattern, accepts = isRandom, sure, guess } of group.patterns) {
      if (!trigger.test(lower)) continue;
      for (const match of matches(pattern, line)) {
        const { value, ...range } = firstGroup(match);
        if (accepts(value)) spans.push({ ...range, rule, guess, sure: sure && !isDummy(value) });
      }
    }
  }
  return spans;
}
