import { hasOwnLabel, kindOf } from "./names.js";
import { type Substring, textBefore } from "./span.js";
import { Topic } from "./topics.js";
import { isThing } from "./vocabulary.js";

/** The word before a value: a flag's dashes, the name, and the sign that joins it to the value. */
const WORD_BEFORE = /(?<![\w.@-])(-{0,2})([\w.@-]+)["']?( *(?:=>|:?=|:) *| +)["'`]?$/;
/** It comes before a place, an owner or a source. */
const PREPOSITION =
  /^(?:for|from|on|in|into|at|of|by|as|via|see|the|an?|than|that|like|per|uses|runs|since|called|named|thanks)$/i;
/** A label that says nothing about its value. */
const VAGUE = /^(?:value|data|body|content|code|string|default|new|old|current|plaintext|p|\d+|)$/;
/** `ana/…` in these places is a user and a password, and not a path. */
const USER_AND_SLASH = /(?:[:=] ?|(?:attempt|login|sql\w*|connect|as) \[?)\w+\/$/i;

/** The word before the value is itself a user's name, or what a password is for. */
const IS_OWNER =
  /(?:\b(?:user|login|as|-u) [\w-]+ |\w["'] |pass\w* (?:for|of|to|on) [\w ]+: ?|pass\w* [a-z]{2} )["'`]?$/i;

/** The next word is a user's name. */
const FOR_USER =
  /(?:(?:add|del|create)[_-]?user|useradd|[a-z]users(?: \w+)*| for|sent to) $|(?:users|admins)\W+\[[^[\]]*(?<!:)$/i;

function labelOf(before: string) {
  const [, dashes = "", name = "", sign = ""] = WORD_BEFORE.exec(before) ?? [];
  const word = /(?:[A-Z]?[a-z]+|[A-Z]+|\d+)$/.exec(name)?.[0].toLowerCase() ?? "";
  return { dashes, name, sign, word, isLabel: dashes === "--" || sign.trim() !== "" };
}

/** Whether the word before a value names a thing, as in `group finance2024` or `ssid=Attic24`. */
export function followsThing(line: string, start: number): boolean {
  const before = textBefore(line, start, 60);
  const { dashes, name, word, isLabel } = labelOf(before);
  if (FOR_USER.test(before)) return true;
  return (
    !IS_OWNER.test(before) &&
    isThing(word) &&
    (isLabel || dashes !== "" || word === name.toLowerCase())
  );
}

/**
 * Whether the text around a value says that it is a user, a host, a file or another thing.
 * If it `isListed` among passwords, the thing before it is what it opens.
 */
export function isExplained(
  line: string,
  { start, end }: Substring,
  topic: Topic,
  isListed = false,
): boolean {
  const before = textBefore(line, start, 60);
  // It is a name before a value, or an element's content that ends a name.
  if (/^(?: ?[=:]|<\/(?:key|name)>)/.test(line.slice(end, end + 7)) && !/\w:$/.test(before))
    return true;
  if (before.endsWith("/")) return !USER_AND_SLASH.test(before);
  const { dashes, name, sign, word, isLabel } = labelOf(before);
  if (!name) return /[([]$|-> $/.test(before);
  if (dashes === "-" && name.length === 1) return true;
  if (hasOwnLabel(line, start) || (!isListed && followsThing(line, start))) return true;
  if (!isLabel)
    return (
      (PREPOSITION.test(name) && !/identified by/i.test(before)) ||
      (name === "to" && topic < Topic.password && !/\b(?:set|change)/i.test(before))
    );
  // Near a password, any other label may be the name of a user or of who speaks.
  const isPair = sign === ":" && !/["']$/.test(before);
  return topic < Topic.password && !isPair && !kindOf(name) && !VAGUE.test(word);
}
