import { anyOf } from "../core/search.js";
import { isExplained } from "./explanations.js";
import { isInText, marginOf } from "./literal.js";
import { hasPublicLabel } from "./names.js";
import { isDummy, isHex, isUuid, randomness } from "./randomness.js";
import { Chosen, chosenOf } from "./shapes.js";
import { type Substring, textBefore } from "./span.js";
import { holdsCredentials, type Syntax } from "./syntax.js";
import { followsPassword, Topic, topicBefore } from "./topics.js";
import { isExpression, isSecretValue } from "./values.js";
import { hasTechnicalWord } from "./vocabulary.js";

/** What the lines above a value say. */
export interface Above {
  /** The topic of a call, a collection or a list that is still open, and its first line. */
  open: Topic;
  opener: string;
  indent: number;
  /** The topic of a line that waits for an answer. */
  asked: Topic;
}

/** A value and where it stands. */
interface Place extends Substring {
  line: string;
  before: string;
  syntax: Syntax;
  above: Above;
  isFirst: boolean;
  isLast: boolean;
  isQuoted: boolean;
  /** It is inside what the lines above opened. */
  isEntry: boolean;
}

/** The letters that programs use for a password's option. */
const OPTION = /[ "'](?:-[pP]|-[pPwWaAxXkKs][ =]|[-/]r?[pP][: ])["']?$/;
/** The commonest of them, and the programs for which it means something else. */
const OPTION_P = /[ "']-[pP] ?["']?$/;
const OTHER_P = /(?:mkdir|compose|cargo|mysql|mariadb|minikube)[^&|;]* -p ["']?$/;
const NEXT_ARGUMENT = /, ?(?:[A-Z]\w+\()?b?["']$|:$/;
const AFTER_USER = /["'][a-z][\w.@-]{2,40}["'], ?b?["']$/;
/** The first argument of a call that encrypts, hashes or signs with it. */
const TAKES_SECRET =
  /(?:(?:crypt|crypt\.hash\w*|hashpw|hmac\d*|cookie\w+|key(?:spec)?(?<=\w{5}key|spec))\(|(?:btoa|64encode)\(b?["'][\w.@-]+:$)(?:[\w.[\]]+\()?(?:b?["'])?$/i;
/** A client takes its key after the account's id, first, or as the name to log in with. */
const TAKES_KEY = anyOf(
  "i",
  /(?:app|application|account|client|api)_?s?id, ?["']$|(?:login|auth)\w* ?[= ] ?["']?$/,
  /(?:hmac[\w.:]*\([^)]*|(?:wallet|signer|accounts?)(?:\(|: \[))b?["']$|_pk=["']?$/,
  /(?:client|api|sdk|init\w*|start|configure)\((?:[^()]*, ?)?["']$| -[utkpa] ["']?$/,
);
/** Words after which hex is a hash or a record's id. */
const NO_KEY =
  /(?:sha|md5|hash(?!_hmac)|digest)(?<!hmac.{0,40})|sum|commit|git(?!hub|lab)|rev|assert|expect|equal|find|get|delete|insert|id["']? ?[=: ] ?["']?$/i;
/** An algorithm between a key's number and its value, where it does not announce a hash. */
const KEY_ALGORITHM =
  /(?:(?:^\W*|key\S* )\d+ (?:md5|sha\d*|aes\w*)|hmac-\w+|\b(?:enc|auth|priv) (?:aes|des|sha|md5)[\w-]*(?: \d+)?) (?:hex:)?["']?$/i;

/** Whether a word or a string is a secret, by its shape, its topic and what explains it. */
export function isSecretAt(line: string, found: Substring, syntax: Syntax, above: Above): boolean {
  const { start, end, value } = found;
  const isKey = value.length >= 32 && (isHex(value) || isUuid(value));
  const isPhrase = value.includes(" ");
  // Most strings of several words are messages.
  if (isPhrase && !holdsCredentials(syntax) && !line.includes(" -") && !line.includes(" /"))
    return false;
  const shape = isKey || isPhrase ? Chosen.plain : chosenOf(value);
  const isAwaited = Math.max(above.asked, above.open) === Topic.password && syntax !== "code";
  if (shape === Chosen.no && !(isAwaited && end === line.length)) return false;
  const before = textBefore(line, start, 100);
  if (isPhrase) return isPassphrase(line, found, before, syntax);
  const isQuoted = /["'`]$|["'](?:[\w.@-]+:|\{\w+\}|-p)$/i.test(before);
  if (!isKey && !isQuoted && syntax === "code" && !isInText(line, start)) return false;
  const margin = marginOf(line);
  const isFirst = margin.start >= start - Number(isQuoted);
  if (shape === Chosen.no) return isFirst && isJumbled(value);
  const isLast = /^["'`]?[\s,.*]*$/.test(line.slice(end, end + 20));
  const isEntry = above.open > Topic.other && (margin.indent > above.indent || isFirst);
  const place = {
    start,
    end,
    value,
    line,
    before,
    syntax,
    above,
    isFirst,
    isLast,
    isQuoted,
    isEntry,
  };
  if (isKey) return isKeyInHex(place);
  return isPassword(place, shape) && (isQuoted || !/^[a-z$@]/.test(value) || !isExpression(value));
}

/** A line above counts in full for its entries and its answer, and else as a login at most. */
function topicAbove({ syntax, above, isEntry, isLast, isQuoted }: Place): Topic {
  if (holdsCredentials(syntax)) return Topic.password;
  const asked = isLast ? above.asked : Math.min(above.asked, Topic.login);
  return Math.max(isEntry || isQuoted ? above.open : Topic.other, asked);
}

function isPassword(place: Place, shape: Chosen): boolean {
  const { line, start, end, before, syntax, above, isFirst, isLast, isQuoted, isEntry } = place;
  // `ana:…` is a login by itself, unlike a style's variant.
  const isPair =
    shape >= Chosen.plain && /(?:^|[ "'])(?!hover|focus|active|dark|self)[a-z]{3,}:$/.test(before);
  const own = Math.max(topicBefore(line, start), isPair ? Topic.login : Topic.other);
  const topic = Math.max(own, topicAbove(place));
  const isMarked = shape === Chosen.marked;
  if (OPTION.test(before) && (isMarked || !OTHER_P.test(before)))
    return isMarked || topic >= Topic.login || (shape > Chosen.short && OPTION_P.test(before));
  if (before.includes("(") && TAKES_SECRET.test(before)) return true;
  const followsUser = isQuoted && AFTER_USER.test(before);
  if (followsUser && (isMarked || /new \w+\(/.test(before))) return !hasPublicLabel(line, start);
  const isNamedLater = shape > Chosen.short && followsPassword(line, end + 40);
  if (topic === Topic.other && !isNamedLater) return false;

  const inFile = holdsCredentials(syntax);
  const opener = isEntry ? above.opener : "";
  const isUser =
    isEntry && topic >= Topic.login && (isQuoted || /(?:users|logins|auth\])\W*$/i.test(opener));
  const isListed = inFile || (above.open === Topic.password && /s\W*$/i.test(opener));
  if (isExplained(line, place, isUser ? Topic.password : topic, isListed)) return false;
  if (syntax === "code" && own !== Topic.password && hasPublicLabel(line, start)) return false;

  const isAlone = isFirst && topic === Topic.password;
  if (shape === Chosen.technical)
    return isQuoted
      ? own === Topic.password || isAlone || (followsUser && own === Topic.login)
      : isLast && (inFile || isAlone);
  if (topic === Topic.password) return true;
  // In code, a first argument is what the call acts on.
  if (syntax === "code" && isQuoted && !isMarked)
    return topic === Topic.login && (isFirst || isEntry || NEXT_ARGUMENT.test(before));
  if (shape === Chosen.short && !isQuoted)
    return isUser ? !isFirst : topicBefore(line, start, 12) > Topic.other;
  // "Key" and "token" have other meanings, so they count only for the words next to them.
  return own !== Topic.key || topic > own || topicBefore(line, start, 24) === Topic.key;
}

function isKeyInHex(place: Place): boolean {
  const { line, start, value, before, above, isLast } = place;
  const isBelow = above.open > Topic.other && !/\w/.test(before);
  const call = isBelow ? above.opener.trim() + before.trim() : before;
  const isTaken = [32, 36, 40, 64, 66].includes(value.length) && TAKES_KEY.test(call);
  const isAnswer =
    (above.asked === Topic.password || above.asked === Topic.key) &&
    isLast &&
    !isUuid(value) &&
    !isExplained(line, place, Topic.password) &&
    !hasPublicLabel(line, start);
  const isFound = KEY_ALGORITHM.test(before) || ((isTaken || isAnswer) && !NO_KEY.test(call));
  return isFound && !isDummy(value);
}

function isPassphrase(
  line: string,
  { start, value }: Substring,
  before: string,
  syntax: Syntax,
): boolean {
  const isPlaced = OPTION.test(before)
    ? topicBefore(line, start) >= Topic.login && (/\d/.test(value) || OPTION_P.test(before))
    : holdsCredentials(syntax) ||
      (/ --(?:body|value)[ =]["']$/.test(before) && topicBefore(line, start) === Topic.password);
  return (
    isPlaced && !/\w["']? ?[:=] ["']$/.test(before) && isSecretValue(value, "password", "string")
  );
}

/** Letters in both cases, or in groups of one length, that make no words. */
function isJumbled(value: string): boolean {
  const isInGroups = /^[a-z\d]{4}(?:-[a-z\d]{4})+$|^[a-z\d]{5}(?:-[a-z\d]{5})+$/i.test(value);
  const isMixed = /^(?=.*[a-z][A-Z].*[a-z][A-Z])[a-zA-Z\d]{10,}$/.test(value);
  return (
    (isInGroups || isMixed) &&
    randomness(value) >= (isMixed ? 0.4 : 0.25) &&
    !hasTechnicalWord(value)
  );
}
