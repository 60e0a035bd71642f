import { anyOf } from "../core/search.js";
import { type Above, isSecretAt } from "./judgement.js";
import { isSecretRow, rowsIn } from "./lists.js";
import { marginOf } from "./literal.js";
import { namesIn } from "./names.js";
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
import { followsPassword, Topic, topicBefore } from "./topics.js";
import { isPlaceholder } from "./values.js";
import { hasTechnicalWord } from "./vocabulary.js";

/** A word that ends as a chosen password does, or the start of a list of users. */
export const UNEXPLAINED_TRIGGER =
  /["'](?<=(?:[a-z]{3}[._-]?\d{1,6}|[a-z]\d[a-z]{2,14})[!?*]?.)|\d(?:(?<=[a-z]{5}[._-]?.)\d{0,5}|(?<=[a-z].)\d?[a-z]{1,14}\d{0,2})(?:$|["']|[ ,;:|<`\])!]|\.(?!\w))(?<=[a-z]:[a-z_-]{4,30}\d+.?|(?:user|signon|host|account|conn|vpn|vnc|regis|basic|tacacs|radius| \/[up]|@|\.\d+\.).{0,120})|[0134](?<=[a-z].)[a-z]{1,9}[^a-z\d\s"'][a-z\d]{3,12}["']| \/ (?=\S{5,40}\d\W?$|\w+\d\S+$)|users\W{1,5}$|accounts\W{1,5}$|client\($|wallet|recovery words|fromphrase|aes\.new/;
/** A whole string, perhaps after `user:`, or a word, perhaps joined to a flag. */
const VALUE =
  /(?<![^\W_bruN])(["'`])(?:[\w.@-]{1,40}:(?!\/)|\{\w+\}|-[pP])?([^"'`\\]{7,80})(?:\\[rn]){0,2}\1(?! ?:|\w)|(?<![^\s=:,;|>/[(])(?:-[pP])?([A-Z][a-z\d]+[/:](?:[a-z]+:)?[A-Z\d]\w+(?!\S)|[^\s"'`=:,;|<>()[\]{}\\/]{7,80})(?![^\s,;:|<`"')\]])/g;
/** It starts at digits and signs, which are rare and so quick to search for. */
const MAY_HOLD_VALUE = anyOf(
  "i",
  /\d(?:(?<=[a-z]{4}[._-]?.|[-_][a-z]{3}[_-]?.|\w{4}-[a-z]{0,4}.)|[a-z]{4}|(?<=[a-z].)\d?[a-z]{2}|(?<=[a-z].)\d?[a-z]+[^a-z\d\s"'][a-z]|(?<=[a-z]{3}[:/].)|[\da-f]{7}|["'](?<= \d+.))/,
  /[!#$%&*@~](?<=[a-z].)[a-z\d]|["'](?:[a-z]{16}["']|(?<=-\w+ .)[a-z]+ )/,
);
/** It opens a call, a collection or a list, is one argument, or waits for a prompt. Not a block. */
const OPENS =
  /(?:[([]|(?<!\) ?)[{:]|(?:\] ?\w*|mnemonic) =|codes.*:|^[\s+-]*["'][\w.@-]+["'],|(?:expect|until)\W.*assword.*|\[(?:[uU]sers|\w*[aA]uth|logins|passwords|cred\w*)\])$/;
/** In a file of credentials: `password WORD` as in .netrc, and `host user:WORD` as for a mail relay. */
const FILE_ENTRY =
  /(?<=(?:^|\s)password\s{1,20}|^\S{1,200}\s{1,20}[\w.@+-]{1,100}:)[^\s=:/]\S{3,200}(?=\s*$|\s+(?:login|account|machine)\s)/g;
/** What follows a name that has its value, so that no answer is to come. */
const HAS_VALUE = /^["']? ?(?:[:=]|=>) *[^\s|>]/;
const LIST_LINES = 8;
const ANSWER_LINES = 2;

/**
 * In a statement about logging in, keys or passwords, finds each value that a person could have
 * chosen and that nothing explains as something else. The topic comes from the line, the lines
 * above it, or the file's name. Code has many more names, so there the value's place counts too.
 */
export class Unexplained implements MultilineFinder {
  readonly startsAtName = true;
  /** The topic of a call, a collection or a list that an earlier line opened. */
  private open = Topic.other;
  private opener = "";
  private indent = 0;
  private isInList = false;
  private linesLeft = 0;
  /** The topic of a line above that names a credential without its value, as a question does. */
  private asked = Topic.other;
  private answersLeft = 0;

  constructor(private readonly syntax: Syntax) {}

  get idle(): boolean {
    return this.linesLeft === 0 && this.answersLeft === 0;
  }

  get judgesWords(): boolean {
    return this.linesLeft === 0;
  }

  private get above(): Above {
    const { opener, indent } = this;
    const open = this.linesLeft > 0 ? this.open : Topic.other;
    return { open, opener, indent, asked: this.answersLeft > 0 ? this.asked : Topic.other };
  }

  private get expectsPassword(): boolean {
    return this.answersLeft > 0 || (this.linesLeft > 0 && this.open === Topic.password);
  }

  find(line: string): SecretSpan[] {
    if (this.syntax === "translation") return [];
    const isOpen = this.linesLeft > 0;
    const rows = rowsIn(line, isOpen ? this.opener : "").filter((row) =>
      isSecretRow(line, row, isOpen && this.isInList),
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
    const inFile = holdsCredentials(this.syntax);
    const isAnswer = this.expectsPassword && /[a-z][A-Z]\w{0,30}$|-\w{4,5}$/.test(line.slice(-40));
    if (!inFile && !isAnswer && !precompile(MAY_HOLD_VALUE).test(line)) return [];
    const { start: margin } = marginOf(line);
    const entries = (inFile ? matches(FILE_ENTRY, line.slice(margin)) : [])
      .map(({ 0: value, index }) => substringAt(margin + index, value))
      .filter(({ value }) => !value.includes(MARKER_START) && !isPlaceholder(value));
    const { above, syntax } = this;
    const values = valuesOf(line.slice(margin), margin).filter((one) =>
      isSecretAt(line, one, syntax, above),
    );
    return [...entries, ...values];
  }

  advance(line: string): void {
    const isCode = this.syntax === "code";
    const asked = isCode ? Topic.other : topicAsked(line);
    if (asked > Topic.other) [this.asked, this.answersLeft] = [asked, ANSWER_LINES];
    else if (this.answersLeft > 0) this.answersLeft--;
    const opens =
      !(isCode && line.endsWith(":")) &&
      ("([]{:,=".includes(line.slice(-1)) || line.includes("assword")) &&
      OPENS.test(line.slice(-40));
    const topic = opens ? topicBefore(line, line.length) : Topic.other;
    const isOpen = this.linesLeft > 0;
    if (topic === Topic.other && !isOpen) return;
    const { start, indent } = marginOf(line);
    this.isInList = isOpen && /^\W*REDACTED:secret\W+$/.test(line.slice(start));
    if (isOpen && !line.includes(MARKER_START))
      this.linesLeft =
        start < line.length && !/^[{`]+$/.test(line.slice(start)) && indent <= this.indent
          ? 0
          : this.linesLeft - 1;
    if (topic === Topic.other || (this.linesLeft > 0 && topic < this.open)) return;
    [this.open, this.linesLeft] = [topic, LIST_LINES];
    // The entries of a section are not indented.
    this.indent = line.endsWith("]") ? indent - 1 : indent;
    this.opener = `${line.slice(-60)}\n`;
  }
}

/** The topic of a line that names a credential and leaves its value to the next lines. */
function topicAsked(line: string): Topic {
  if (line.includes(MARKER_START)) return Topic.other;
  const name = namesIn(line).at(-1);
  if (!name) return /log ?in|wi-?fi|encrypted|unlock/i.test(line) ? Topic.login : Topic.other;
  const after = line.slice(name.end, name.end + 20);
  const isKey =
    /[?:]/.test(line) &&
    /(?:api|access|secret) (?:key|token)$/i.test(textBefore(line, name.end, 20));
  const isPassword = followsPassword(line, name.end);
  if (!(isKey || isPassword) || HAS_VALUE.test(after)) return Topic.other;
  // "Password policy" is about a policy.
  if (hasTechnicalWord(/^ [a-z]+(?![\w-])/i.exec(after)?.[0] ?? "")) return Topic.other;
  return isPassword ? Topic.password : Topic.key;
}

/** Whole strings, and the words in longer strings and outside them. */
export function valuesOf(line: string, offset = 0): Substring[] {
  return matches(VALUE, line).flatMap(({ 0: whole, 2: text, 3: word, index }) => {
    const value = text ?? word?.replace(/\.$/, "") ?? "";
    const found = substringAt(offset + index + whole.lastIndexOf(value), value);
    return text && /[ ;,|]/.test(text) ? [found, ...valuesOf(text, found.start)] : found;
  });
}
