import { anyOf } from "../core/search.js";
import { secretInside } from "./encodings.js";
import { isInText, marginOf } from "./literal.js";
import { hasPublicLabel } from "./names.js";
import { isDummy, isHex, isUuid, looksRandom, randomness } from "./randomness.js";
import {
  type Finder,
  matchAt,
  matches,
  type SecretSpan,
  type Substring,
  substringAt,
  textBefore,
} from "./span.js";
import type { Syntax } from "./syntax.js";
import { withoutTerms } from "./values.js";
import { findVendorTokens, UNIQUE_PREFIX } from "./vendors.js";

/** Every token has such a run, and most lines have none. V8 is faster without `{16,}`. */
const RUN = new RegExp(`${"[\\w+/-]".repeat(16)}+={0,2}`, "g");
const NOT_A_WORD = /\d|[a-z][A-Z]{2}|[A-Z]{12}|[b-df-hj-np-tv-xz]{6}/;
const REST = /(?:[.:~|$=]{1,2}[\w+/-]{4,}={0,2})*/y;
const JWT = /(?<![\w-])eyJ[\w-]{8,}\.[\w-]*\.[\w-]{16,}(?:\.[\w-]{8,})*/g;

const ID_WORD = anyOf(
  "",
  /sha\d+|md5|h1|nonce|pk|pub|msg|msgbatch|req|resp|rs|fc|toolu|srvtoolu|call|chatcmpl|cmpl|asst/,
  /thread|run|step|file|batch|cus|pi|ch|cs|evt|price|prod|sub|txn|seti|pm|in|acct|user|usr|org|id/,
  /job|task|trace|span|build|cache|commit|dpl|prj|team|order|item|phc|sb_publishable|sess|session/,
  /conv|evnt|event|ord|inv|ins|app|plan|src|card|po|tr(?!_prod)|ba/,
);
const ID_PREFIX = new RegExp(`^(?:${ID_WORD.source})[_/-]`, "i");
const PUBLIC_DATA =
  /^(?:Qm\w{44}$|(?:age|npub|bc)1[a-z\d]{38,}$|AAA[AB]|MI[GI]|eyJ|iVBOR|R0lGOD|\/9j\/|UklGR|JVBER|UEsDB|.{600}|[\dmlhvcsqtazMLHVCSZ-]+$|H4sI|[13][a-km-zA-HJ-NP-Z1-9]{33}$|0x)/;
const KEY_PREFIX =
  /(?:^|[_-])(?:[a-z]{0,3}(?:key|sk|pat|tok|token)|api|sdk|secret|live|prod|auth|access|ak|rk|pw)[_-]/i;
const PREFIXED = /^((?:[A-Za-z][a-z\d]{0,14}[_-]|[A-Z\d]{2,10}[_-]){1,4})(.{16,})$/;
/** The value of a name, or an argument of a call. */
const ASSIGNED =
  /(?:\w ["']|\w["'\]]? ?(?:=>|:?=) ?b?["'`]?|\w["']?: ["']?|":"|\w\((?:[^()]*, ?)?b?["'])$/;

/** Finds credentials by their format alone, also in base 64 or hex. */
export function findTokens(line: string, syntax: Syntax, findDecoded: Finder): SecretSpan[] {
  const runs = tokenRuns(line);
  if (runs.length === 0) return [];
  const spans = findVendorTokens(line);
  for (const { 0: token, index } of matches(JWT, line))
    spans.push({ ...substringAt(index, token), rule: "jwt" });
  let lastEnd = 0;
  for (const { 0: run, index } of runs) {
    if (index < lastEnd) continue;
    const end = index + run.length;
    const encoded = run.length >= 20 && secretInside(run, findDecoded);
    if (encoded) spans.push({ ...encoded, start: index, end });
    else if (isUnknownToken(line, substringAt(index, run), syntax)) {
      const head = /[\w.~-]*$/.exec(line.slice(Math.max(lastEnd, index - 40), index))?.[0] ?? "";
      lastEnd = end + (matchAt(REST, line, end)?.[0].length ?? 0);
      spans.push({
        start: index - head.length,
        end: lastEnd,
        rule: "token",
        guess: !KEY_PREFIX.test(run.slice(0, 24)),
      });
    }
  }
  // A diff's `+` is also a base 64 character. Keep it out of the secret.
  const margin = marginOf(line).start;
  return spans.map((span) => (span.start === margin - 1 ? { ...span, start: margin } : span));
}

export function tokenRuns(line: string): RegExpExecArray[] {
  return matches(RUN, line).filter(([run]) => isTokenLike(run) || UNIQUE_PREFIX.test(run));
}

function isTokenLike(run: string): boolean {
  if (!NOT_A_WORD.test(run)) return false;
  return randomness(run) >= 0.33 || randomness(run.slice(-24)) >= 0.5 || /[\da-f]{12}/.test(run);
}

/** Base 64 of a sentence or an address. Its content was already checked for secrets. */
function isReadable(run: string): boolean {
  const decoded = Buffer.from(run.slice(0, 120), "base64").toString("latin1");
  return /^[\t\n\r -~]+$/.test(decoded) && /[ /]/.test(decoded);
}

/** A random string of no known vendor that is not an id, a hash, a file name or data. */
function isUnknownToken(
  line: string,
  { start, end, value: run }: Substring,
  syntax: Syntax,
): boolean {
  if (/^[a-z]+_01|^_*Z[NL\d]|x{8}|X{8}/.test(run) || ID_PREFIX.test(run)) return false;
  const before = textBefore(line, start, 60);
  const after = line.slice(end, end + 40);
  if (/^\.[a-z\d]{2,5}\b/.test(after)) return false;
  const [, prefix = "", body = run] = (!isUuid(run) && PREFIXED.exec(run)) || [];
  const isKeyBody = (isUuid(body) || /[A-Za-z\d]{16}/.test(body)) && !body.includes("/");
  if (KEY_PREFIX.test(prefix) && isKeyBody && looksRandom(body))
    return !/cache|idempot/i.test(before + prefix);
  if (isDummy(body) || hasPublicLabel(line, start) || PUBLIC_DATA.test(run)) return false;
  // A part of a URL or a path is usually an id. Web hooks have their own rule.
  if (/[/\\][^\s?"'=]*$|[%@#]$/.test(before) || /\/[a-z]{4,}\//.test(run)) return false;
  if (isHex(body)) {
    // Hex that stands alone, in a list or in a sentence is nearly always a hash.
    const isValue = prefix
      ? /^\w{2,8}_$/.test(prefix)
      : ASSIGNED.test(before) && body.length !== 40;
    return isValue && body.length >= 32 && !HASH_WORD.test(before + after);
  }
  const isIdentifier = syntax === "code" && body.length < 30 && !isInText(line, start);
  return !isIdentifier && isRandomText(body) && !isReadable(run);
}

const HASH_WORD = /sha\d|sha\b|md5|hash|digest|sum\b|hex|uuid|\bid\b|Id\b|_id\b/i;

/** Short text and text in one case need a higher score, because names and codes score high too. */
function isRandomText(text: string): boolean {
  const rest = withoutTerms(text);
  const isMixedCase = /[a-z]/.test(rest) && /[A-Z]/.test(rest);
  if (isMixedCase && rest.length >= 30 && /[A-Za-z\d]{12}/.test(rest))
    return Math.max(randomness(rest), randomness(rest.slice(-28))) >= 0.54;
  const longest = rest.split(/[-_/]/).reduce((a, b) => (b.length > a.length ? b : a));
  if (isHex(longest) || !/\d/.test(rest)) return false;
  if (isMixedCase) return rest.length >= 16 && longest.length >= 10 && randomness(rest) >= 0.6;
  // A ULID is an id.
  return (
    longest.length >= 20 &&
    !/^0[\dA-Z]{25}$|^c[\da-z]{24}$/.test(longest) &&
    randomness(longest) >= 0.48
  );
}
