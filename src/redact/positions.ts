import { anyOf, binarySearch } from "../core/search.js";
import { isSecretRow, rowsIn } from "./lists.js";
import { isInText, marginOf } from "./literal.js";
import { hasOwnLabel, hasPublicLabel, isPasswordName, namesIn } from "./names.js";
import { isDummy, isHex, isUuid } from "./randomness.js";
import { Chosen, chosenOf } from "./shapes.js";
import {
  MARKER_START,
  type MultilineFinder,
  matches,
  precompile,
  type SecretSpan,
  type Substring,
  substringAt,
  textBefore,
} from "./span.js";
import { holdsCredentials, type Syntax } from "./syntax.js";
import { isExpression, isPlaceholder, isSecretValue } from "./values.js";

/** What a statement is about, from the weakest sign of a credential to the strongest. */
const Topic = { other: 0, key: 1, login: 2, password: 3 };
type Topic = number;

/** A string that ends as a chosen password does, or the start of a list of users. */
export const POSITION_TRIGGER =
  /["'](?<=[a-z]{3}[._-]?\d{1,6}[!?*]?.)|[0134](?<=[a-z].)[a-z]{1,9}[^a-z\d\s"'][a-z\d]{3,12}["']| \/ (?=\S{5,40}\d\W?$|\w+\d\S+$)|user=\w+:|users\W{1,5}$|accounts\W{1,5}$|client\($|wallet|recovery words|fromphrase|aes\.new/;
/** It connects, logs in, encrypts, or names a user or a host. */
const LOGIN = anyOf(
  "i",
  /log[ _-]?[io]n|sign[ _-]?in|auth(?!or)|conn(?:ect|\b)|unlock|crypt|cipher|\baes|basic|account|wallet|recovery words/,
  /user(?![ _-]?(?:agent|id))|admin|\broot|host|smtp|imap|ftp|ldap|snmp|wi-?fi|wlan|ssid|mqtt|sql/,
  /(?:client|api|sdk|session|db|database|source)\(| [-/][uh][ :]|\w@[\w-]+\.[a-z]|\d\.\d+\.\d+\.\d/,
);
/** A whole string, perhaps after `user:`, or a word. */
const VALUE =
  /(?<![^\W_bru])(["'`])(?:[\w.@-]{1,40}:(?!\/)|\{\w+\})?([^"'`\\]{7,80})(?:\\[rn]){0,2}\1(?! ?:|\w)|(?<![^\s=:,;|>])([A-Z][a-z\d]+[/:](?:[a-z]+:)?[A-Z\d]\w+(?!\S)|[^\s"'`=:,;|<>()[\]{}\\/]{7,80})(?![^\s,;:|<`"')])/g;
/** It starts at digits and signs, which are rare and so quick to search for. */
const MAY_HOLD_VALUE = anyOf(
  "i",
  /\d(?:(?<=[a-z]{4}[._-]?.|\w{4}-[a-z]{0,4}.)|[a-z]{4}|(?<=[a-z].)\d?[a-z]+[^a-z\d\s"'][a-z]|(?<=[a-z]{3}[:/].)|[\da-f]{7}|["'](?<= \d+.))/,
  /[!#$%&*@~](?<=[a-z].)[a-z\d]|["'][a-z]{16}["']/,
);
/** The letters that programs use for a password's option. */
const OPTION = / (?:-[pPwWaAxXkKs][ =]|\/[pP]:)["']?$/;
const ARGUMENT = /, ?b?["']$/;
const AFTER_USER = /["'][a-z][\w.@-]{2,40}["'], ?b?["']$/;
/** The second half of a user and a password, in the ways that people write the two. */
const PAIRED = anyOf(
  "i",
  /\w`? \/ `?$|["'=][\w.@-]+:$|\b(?:admin|root)[ :]["']?$|(?:(?:add|create)[_-]?user|login) \S+ ["']?$/,
  /(?:in (?:as|with)|user(?:name)?) \S+ (?:and|with) ["'`]?$|\bbasic \w+ $|users\W+\w+\W*: ["']$/,
);
/** A directive or a command whose next word is a secret. */
const AFTER_KEYWORD = /(?:\bkey(?:-string)?|community|secret|\w login)(?: \d)? $/;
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
const LABELLED = /\w["']? ?(?::|=>?) ?["']?$/;
/** What a record of a login holds besides the password. */
const OTHER_LABEL =
  /(?:host|server|database|id|role|team|group|plan|title|status|region|realm|profile|tenant|schema|domain|bucket|queue|topic)["']? ?[:=] ?["']?$/i;
/** It opens a call, a collection or a list, is one argument, or waits for a prompt. Not a block. */
const OPENS =
  /(?:[([]|(?<!\) ?)[{:]|(?:\] ?\w*|mnemonic) =|codes.*:|^[\s+-]*["'][\w.@-]+["'],|(?:expect|until)\W.*assword.*)$/;
/** Words after which hex is a hash or a record's id. */
const NO_KEY =
  /(?:sha|md5|hash(?!_hmac)|digest)(?<!hmac.{0,40})|sum|commit|git(?!hub|lab)|rev|assert|expect|equal|find|get|delete|insert/i;
/** In a file of credentials: `password WORD` as in .netrc, and `host user:WORD` as for a mail relay. */
const FILE_ENTRY =
  /(?<=(?:^|\s)password\s{1,20}|^\S{1,200}\s{1,20}[\w.@+-]{1,100}:)[^\s=:/]\S{3,200}(?=\s*$|\s+(?:login|account|machine)\s)/g;
const LIST_LINES = 8;

/**
 * Finds values by their position, such as an argument after a user's name or an option of a
 * command that names a host. The stronger the position and the topic, the plainer they may be.
 */
export class Positions implements MultilineFinder {
  readonly startsAtName = true;
  /** The topic of a call, a collection or a list that an earlier line opened. */
  private open = Topic.other;
  private opener = "";
  private indent = 0;
  private isInList = false;
  private linesLeft = 0;

  constructor(private readonly syntax: Syntax) {}

  get idle(): boolean {
    return this.linesLeft === 0;
  }

  find(line: string): SecretSpan[] {
    if (this.syntax === "translation") return [];
    const rows = rowsIn(line, this.idle ? "" : this.opener).filter((row) =>
      isSecretRow(line, row, !this.idle && this.isInList),
    );
    return [...rows, ...this.valuesIn(line)].map(({ start, end }) => ({
      start,
      end,
      rule: "secret",
      guess: true,
    }));
  }

  private valuesIn(line: string): Substring[] {
    if (this.syntax === "code" && !/["'`#*]|\/\/|--/.test(line)) return [];
    if (!holdsCredentials(this.syntax) && !precompile(MAY_HOLD_VALUE).test(line)) return [];
    const { start: margin } = marginOf(line);
    const entries = (holdsCredentials(this.syntax) ? matches(FILE_ENTRY, line.slice(margin)) : [])
      .map(({ 0: value, index }) => substringAt(margin + index, value))
      .filter(({ value }) => !value.includes(MARKER_START) && !isPlaceholder(value));
    const values = valuesOf(line.slice(margin), margin).filter((one) => this.isSecret(line, one));
    return [...entries, ...values];
  }

  advance(line: string): void {
    const isBlock = this.syntax === "code" && line.endsWith(":");
    const opens =
      !isBlock &&
      ("([{:,=".includes(line.slice(-1)) || line.includes("assword")) &&
      OPENS.test(line.slice(-40));
    const topic = opens ? topicBefore(line, line.length) : Topic.other;
    if (topic === Topic.other && this.idle) return;
    const { start, indent } = marginOf(line);
    this.isInList = !this.idle && /^\W*REDACTED:secret\W+$/.test(line.slice(start));
    if (!this.idle && !line.includes(MARKER_START))
      this.linesLeft =
        start < line.length && !/^[{`]+$/.test(line.slice(start)) && indent <= this.indent
          ? 0
          : this.linesLeft - 1;
    if (topic === Topic.other || (!this.idle && topic < this.open)) return;
    [this.open, this.indent, this.linesLeft] = [topic, indent, LIST_LINES];
    this.opener = `${line.slice(-60)}\n`;
  }

  private isSecret(line: string, { start, end, value }: Substring): boolean {
    const isKey = [32, 36, 40, 64, 66].includes(value.length) && (isHex(value) || isUuid(value));
    const isPhrase = value.includes(" ");
    const shape = isKey || isPhrase ? Chosen.plain : chosenOf(value);
    if (shape === Chosen.no) return false;
    const before = textBefore(line, start, 100);
    const inFile = holdsCredentials(this.syntax);
    const call = this.idle || /\w/.test(before) ? before : this.opener.trim() + before.trim();
    if (isKey) return TAKES_KEY.test(call) && !NO_KEY.test(call) && !isDummy(value);
    if (isPhrase) {
      const isPlaced = OPTION.test(before)
        ? topicBefore(line, start) >= Topic.login && /\d/.test(value)
        : inFile;
      return isPlaced && !LABELLED.test(before) && isSecretValue(value, "password", "string");
    }
    if (hasOwnLabel(line, start) || OTHER_LABEL.test(before)) return false;
    const isQuoted = /["'`]$|["'](?:[\w.@-]+:|\{\w+\})$/.test(before);
    if (!isQuoted && this.syntax === "code" && !isInText(line, start)) return false;
    if (!isQuoted && /^[a-z$@]/.test(value) && isExpression(value)) return false;
    const own = topicBefore(line, start);
    const above = this.idle ? Topic.other : this.open;
    const topic = Math.max(own, above);
    const isMarked = shape === Chosen.marked;
    const isLast = /^["']?[\s,*]*$/.test(line.slice(end, end + 20));
    if (OPTION.test(before)) return isMarked || topic >= Topic.login;
    if (inFile) return isMarked || isLast;
    if (TAKES_SECRET.test(before)) return true;
    if (own !== Topic.password && hasPublicLabel(line, start)) return false;
    if (isMarked && (own === Topic.password || (isQuoted && topic > Topic.other))) return true;
    if (PAIRED.test(before) && own >= Topic.login) return true;
    if (!isQuoted && AFTER_KEYWORD.test(before)) return isMarked || own >= Topic.login;
    const margin = marginOf(line);
    if (LABELLED.test(before)) {
      if (/\bkey\W+$/i.test(before)) return isMarked;
      if (/codes?\W+$/i.test(before)) return own === Topic.password;
      const isEntry = margin.indent > this.indent && (isQuoted || isLast);
      return isEntry && above >= (isQuoted ? Topic.login : Topic.password);
    }
    const isFirst = margin.start >= start - Number(isQuoted);
    if (!isQuoted) return isFirst && isLast && above === Topic.password;
    if (topic === Topic.password) return true;
    if (AFTER_USER.test(before))
      return isMarked || topic === Topic.login || /new \w+\(/.test(before);
    const isArgument = ARGUMENT.test(before) || (isFirst && this.syntax === "code");
    return isArgument && topic === Topic.login;
  }
}

/** Whole strings, and the words in longer strings and outside them. */
function valuesOf(line: string, offset: number): Substring[] {
  return matches(VALUE, line).flatMap(({ 0: whole, 2: text, 3: word, index }) => {
    const value = text ?? word?.replace(/\.$/, "") ?? "";
    const found = substringAt(offset + index + whole.lastIndexOf(value), value);
    return text?.includes(" ") ? [found, ...valuesOf(text, found.start)] : found;
  });
}

function topicBefore(line: string, index: number): Topic {
  const all = namesIn(line);
  const next = binarySearch(all.length, (at) => (all[at] as Substring).end > index);
  const names = all.slice(Math.max(0, next - 4), next).filter(({ end }) => index - end < 60);
  if (
    names.some(
      ({ value }) => isPasswordName(value) || /cred|secrets?$|psk|[a-z] ?codes?$/i.test(value),
    )
  )
    return Topic.password;
  const before = textBefore(line, index, 100);
  if (/\Wassword/.test(before)) return Topic.password;
  if (precompile(LOGIN).test(before)) return Topic.login;
  return names.length > 0 ? Topic.key : Topic.other;
}
