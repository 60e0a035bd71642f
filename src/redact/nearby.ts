import { anyOf, binarySearch } from "../core/search.js";
import { followsThing } from "./explanations.js";
import {
  hasOwnLabel,
  hasPublicLabel,
  isInTestName,
  isPasswordName,
  kindOf,
  namesIn,
} from "./names.js";
import { isHex, isUuid, looksRandom } from "./randomness.js";
import { Likeness, likenessForHiding, likenessOf } from "./shapes.js";
import {
  type MultilineFinder,
  matches,
  type SecretSpan,
  type Substring,
  substringAt,
  textBefore,
} from "./span.js";
import type { Syntax } from "./syntax.js";
import { isExpression } from "./values.js";
import { valuesIn, wholeString } from "./words.js";

/** A word that suggests a credential, and how much a value near it must look like one. */
interface Cue {
  start: number;
  end: number;
  needs: Likeness;
  /** It names the credential, and not only an action that takes one. */
  isName: boolean;
}

/** A value and the cues that are within reach of it. */
interface Place extends Substring {
  line: string;
  isQuoted: boolean;
  before: Cue[];
  after: Cue[];
}

/** Actions and things that take a credential, and one-letter flags. */
const ACTION = anyOf(
  "gi",
  /log[ _-]?[io]n|sign[ _-]?in|auth(?!or)|connect|bind|unlock|crypt|identif(?:y|ied)|assword|sudo/,
  /admin|root|use(?<=(?:add|create|new|net )\w{0,6}use)|ftp|smtp|snmp|ldap|wi-?fi|ssid|sql|secure|keystore|\.pfx|\.p12/,
  / [-/]r?[pakn](?=[ =:"']|\w{0,20}\d)| -u \S{1,40}:/,
);
/** An action, or a value that counts anywhere: that has a digit near a symbol. */
export const NEARBY_TRIGGER = anyOf(
  "g",
  ACTION,
  /[!#$%^&*@](?<=\d[a-z]{0,9}.)|[!#$%^&*@][a-z]{0,9}\d/,
);
const SYMBOL = /[!#$%^&*@]/;
const REACH = 100;
const CLOSE = 40;
const LINES_BELOW = 2;

/**
 * Finds values by how much they look like a credential and how near they are to a word for one.
 * It knows no syntax, so it works for calls, forms, commands and sentences alike.
 */
export class Nearby implements MultilineFinder {
  readonly startsAtName = true;
  readonly judgesWords = true;
  private linesLeft = 0;
  /** What a value on those lines needs. */
  private needsBelow = Likeness.certain;

  constructor(private readonly syntax: Syntax) {}

  get idle(): boolean {
    return this.linesLeft === 0;
  }

  find(line: string): SecretSpan[] {
    const spans: SecretSpan[] = [];
    // With no cue, only a value with a symbol can count.
    const hasCue =
      !this.idle ||
      this.syntax === "credentials" ||
      namesIn(line).length > 0 ||
      line.search(ACTION) >= 0;
    if (!hasCue && !SYMBOL.test(line)) return spans;
    let cues: Cue[] | undefined;
    for (const word of valuesIn(line, this.syntax)) {
      const { start, end, value } = word;
      if (!hasCue && !SYMBOL.test(value)) continue;
      const likeness = likenessForHiding(value);
      if (likeness === Likeness.none || !isLiteral(line, start, value)) continue;
      if (isInTestName(line, end)) continue;
      cues ??= cuesIn(line);
      const place = placeOf(line, word, cues);
      const isFound =
        isHex(value) || isUuid(value) ? this.isKeyInHex(place) : likeness >= this.needed(place);
      // Only random text can be an id or a hash.
      const isLabelled =
        looksRandom(value) && !/[!#%^&*]/.test(value) ? hasPublicLabel : hasOwnLabel;
      if (!isFound || isLabelled(line, start, place.before.at(-1)?.end)) continue;
      // Words with a number are as often the name of a thing.
      const isWords = likeness < Likeness.random && /^[a-z_-]+\d+$/i.test(value);
      if (isWords && this.syntax !== "credentials" && followsThing(line, start)) continue;
      const guess = !isStated(place) || likenessOf(value) < this.needed(place);
      spans.push({ ...wholeString(line, start, end), rule: "secret", guess });
    }
    return spans;
  }

  advance(line: string): void {
    const opensCall = /(?:\(|word:? ?")$/.test(line.slice(-8)) && line.search(ACTION) >= 0;
    let needs = opensCall ? Likeness.likely : Likeness.certain;
    for (const { value } of namesIn(line)) needs = Math.min(needs, needsOf(value));
    if (needs <= Likeness.likely) {
      this.linesLeft = LINES_BELOW + Number(opensCall);
      this.needsBelow = needs;
    } else if (this.linesLeft > 0) this.linesLeft--;
  }

  /** Distance raises what a cue needs. A whole string at the end of a call or a line lowers it. */
  private needed({ line, start, end, before, after, isQuoted }: Place): Likeness {
    const isLast = isQuoted && /^["'](?:\)|;?$)/.test(line.slice(end, end + 3));
    const isArgument = isLast && /, ?["']$/.test(textBefore(line, start, 3));
    const atLeast = (needs: Likeness, isClose: boolean): Likeness =>
      isClose ? needs : Math.max(needs, Likeness.likely);
    return Math.min(
      this.syntax === "credentials"
        ? atLeast(Likeness.possible, end >= line.length - 2)
        : Likeness.certain,
      this.idle ? Likeness.certain : atLeast(this.needsBelow, isLast),
      ...before.map((cue) =>
        isArgument && !cue.isName ? Likeness.possible : atLeast(cue.needs, start - cue.end < CLOSE),
      ),
      ...after.map((cue) => atLeast(cue.needs, isQuoted)),
    );
  }

  /** Hashes and ids look the same and are far more common, so the cue must be plain. */
  private isKeyInHex({ line, start, value, before, after, isQuoted }: Place): boolean {
    const cueFollows = isQuoted && after.length > 0;
    const lead = textBefore(line, start, 8);
    // A line of `sha256sum`
    if (/^ [ *]\S+$/.test(line.slice(start + value.length, start + 200))) return false;
    if (this.syntax === "credentials") return true;
    if (/(?:\b(?:in|at|by|of|for|since|from) \W?|[/@])$/.test(lead)) return false;
    const isCommonId = isUuid(value) || value.length === 40;
    if (before.length === 0) return (cueFollows || !this.idle) && !isCommonId && value.length >= 24;
    return before.some(({ isName, needs, end }) => {
      if (!isCommonId) return value.length >= 24 || (isName && needs <= Likeness.likely);
      const isKey = needs <= Likeness.likely || /key$/i.test(textBefore(line, end, 3));
      return isName && isKey && (start - end < 12 || /["'`:=] ?$/.test(lead));
    });
  }
}

function isLiteral(line: string, start: number, value: string): boolean {
  if (!/["']/.test(line.charAt(start - 1))) return !isExpression(value);
  // A quoted text before a colon is a name.
  return !line.startsWith('":', start + value.length);
}

function placeOf(line: string, word: Substring, cues: Cue[]): Place {
  const { start, end } = word;
  const isQuoted = /["'`]/.test(line.charAt(end));
  const next = binarySearch(cues.length, (at) => (cues[at] as Cue).end > start);
  const before = cues.slice(Math.max(0, next - 6), next).filter((cue) => start - cue.end < REACH);
  const after = cues.slice(next, next + 3).filter((cue) => {
    const hasOwnValue = /[=:]/.test(line.charAt(cue.end));
    return cue.start >= end && cue.start - end < CLOSE && (cue.isName || isQuoted) && !hasOwnValue;
  });
  return { ...word, line, isQuoted, before, after };
}

/** A quoted value close after its cue, which is more than a guess. */
function isStated({ line, start, before }: Place): boolean {
  const isClose = before.some(({ needs, end }) => needs <= Likeness.likely && start - end < CLOSE);
  return isClose && /(?:, ?|\(| -\w ?)["']$| -\w ?$/.test(textBefore(line, start, 5));
}

function needsOf(name: string): Likeness {
  if (isPasswordName(name)) return Likeness.possible;
  return kindOf(name) !== "hint" || /secret|cred/i.test(name) ? Likeness.likely : Likeness.random;
}

function cuesIn(line: string): Cue[] {
  const names = namesIn(line).map((name) => ({
    ...name,
    needs: needsOf(name.value),
    isName: true,
  }));
  const actions = matches(ACTION, line).map(({ 0: word, index }) => ({
    ...substringAt(index, word),
    needs: Likeness.likely,
    isName: false,
  }));
  return [...names, ...actions].sort((a, b) => a.end - b.end);
}
