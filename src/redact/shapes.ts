import { remembered } from "../core/remember.js";
import { anyOf } from "../core/search.js";
import { isDummy, isHex, isUuid, looksRandom, randomness } from "./randomness.js";
import { precompile } from "./span.js";
import { hasSecretWord, isComposed, isNeverSecret, withoutTerms } from "./values.js";
import { hasTechnicalWord } from "./vocabulary.js";

/** How much a value looks like a credential by itself. */
export const Likeness = {
  none: 0,
  /** `hunter22`, `maple-river-stone-tiger` */
  possible: 1,
  /** `Summer2024`, `k3x9q2mw` */
  likely: 2,
  /** Sixteen or more random characters. */
  random: 3,
  /** `Summer2024!`, `x7#Kq2$mW9^p`: only passwords are written like this. */
  certain: 4,
};
export type Likeness = number;

const MAX_LENGTH = 200;
/** A percent-encoded text, a format, a pattern, an address or an object's default name. */
const HAS_STRUCTURE =
  /%[\dA-F]{2}.*%[\dA-F]{2}|%[24]0|%3[CE]|^(?:sha\d+|SHA\d+|h1|md5)[:-]|A-Z|0-9|(?:%[-\d.]*[a-zA-Z]\W*){2}|\\[\w.]|:\/\/|<\/|\$\{|&(?:lt|gt|amp|quot|#x?\d+)\b|@[\da-f]{6,}$|^[a-z]+@(?:[a-z]+-)+\d+$|@[a-z\d-]+\.[a-z\d]|[?&][a-z_]{2,}=/;
/** A number with a unit, an error code, a ticket, a time or a qualified name. */
const MEASURE =
  /^[\d.,x-]+-?[a-z]+$|^[A-Z]{2,}[-_#]?\d+$|^[\w.]+#(?:\d+|[a-z]{3}[\w-]*)$|^\d+[a-z]{4,}(?:[A-Z][a-z]+)*$|^GHSA-|^[a-z]{2,}\.[a-z]{2,}\.[a-z]{2,}\.|^\d+-\d\d-\d\dT|^#?[\da-f]{6,15}$|^0x[\da-fA-F]{6,15}$/;

const NAME_PART = /^(?:[a-zA-Z]*\d{0,4}|[\da-f]+|\d+[a-zA-Z]+)$/;

/** Random characters with symbols among them, as from a password generator. */
export function isScrambled(value: string): boolean {
  if (value.length < 10 || value.length > MAX_LENGTH) return false;
  if (randomness(value) < 0.6 || precompile(HAS_STRUCTURE).test(value)) return false;
  const letters = value.replace(/[^a-z\d]/gi, "");
  return (
    letters.length > value.length * 0.55 &&
    !/[a-z]{4}[([.,;:=]|[([.,;:=][a-z]{4}/.test(value.length < 32 ? value : "") &&
    randomness(letters) >= 0.5 &&
    /[a-z]/.test(value)
  );
}

export const likenessOf = remembered((value): Likeness => {
  if (value.length < 7 || value.length > MAX_LENGTH) return Likeness.none;
  // Letters of other alphabets count as vowels of the same case.
  const likeness = shapeOf(
    value.replace(/[\u00c0-\u052f]/g, (letter) => (letter === letter.toLowerCase() ? "e" : "E")),
  );
  return likeness === Likeness.none || isNeverSecret(value) ? Likeness.none : likeness;
});

/** Like `likenessOf`, but it counts values that could also be a member or a path. */
export function likenessForHiding(value: string): Likeness {
  const likeness = likenessOf(value);
  if (!isComposed(value) || isNeverSecret(value)) return likeness;
  const isOdd = /^(?=.*\d)[A-Z][a-z\d]+[!#$%&*@^~][A-Z][a-z\d]+\W?$/.test(value);
  return Math.max(likeness, isOdd ? Likeness.certain : Likeness.likely);
}

function shapeOf(value: string): Likeness {
  if (isHex(value) || isUuid(value)) return Likeness.random;
  if (!/[\d!#$%^&*@-]/.test(value) && !isScrambled(value)) return Likeness.none;
  if (precompile(MEASURE).test(value) || HAS_STRUCTURE.test(value)) return Likeness.none;
  const rest = withoutTerms(value);
  const digits = rest.replace(/\D/g, "").length;
  const isMixedCase = /[a-z]/.test(rest) && /[A-Z]/.test(rest);
  const hasSymbol = /.[!#$%^&*@]/.test(rest);
  if (hasSymbol && isMixedCase && digits > 0) {
    const isChosen = /^[a-zA-Z]{3}[a-zA-Z\d_@$#-]*(?:\d[!#$*]+|!\d{2,4})$/.test(value);
    if (isChosen || (value.length >= 12 && isScrambled(value))) return Likeness.certain;
    if (!/[()[\]{}=]/.test(value)) return Likeness.likely;
  }
  if (isMixedCase && value.length >= 12 && isScrambled(value) && !/[_.-]/.test(value))
    return value.length >= 16 ? Likeness.random : Likeness.likely;
  // In names, versions and file names each part is a word or a number.
  const parts = rest.split(/[-_.]+/);
  const isName =
    parts.length > 1 &&
    (parts.every((part) => NAME_PART.test(part)) ||
      /^\.?[A-Z]?[a-z]{3,}[-_][a-z]{3,}[-_]/.test(value));
  if (
    !isName &&
    digits > 0 &&
    (looksRandom(rest) || (/\d[a-z]+\d/i.test(rest) && randomness(rest) >= 0.36))
  )
    return value.length >= 16 ? Likeness.random : Likeness.likely;
  if (hasSecretWord(value) && digits < 2 && !hasSymbol) return Likeness.none;
  if (isName) {
    const words = parts.filter((part) => /^[a-zA-Z][a-z]{2,}\d*$/.test(part)).length;
    const isPhrase = words >= (digits > 1 ? 2 : 4) && parts.length - words <= 1;
    if (
      !isPhrase ||
      hasSecretWord(value) ||
      (!isMixedCase && (digits > 1 ? /\./ : /[_.]/).test(value))
    )
      return Likeness.none;
    return isMixedCase && digits > 1 ? Likeness.likely : Likeness.possible;
  }
  if (!/^[\w!#$%^&*@+?~.-]+$/.test(value) || !/[a-z]/.test(rest)) return Likeness.none;
  if (digits > 1 && (isMixedCase || hasSymbol)) return Likeness.likely;
  const isPossible = isMixedCase ? /\d(?:$|[A-Z]?[a-z])|\w[!#%^&*@]\w/.test(rest) : digits > 0;
  return isPossible ? Likeness.possible : Likeness.none;
}

/** How much a value looks like a password that a person chose, if its statement suggests one. */
export const Chosen = {
  no: 0,
  /** `staging2024`, `libfoo12`: it is more often a name. */
  technical: 1,
  /** `lantern42`, `lantern2024`: users and records are named like this too. */
  short: 2,
  /** `lantern4821`, `lantern-river-42` */
  plain: 3,
  /** `Lantern_river4`, `LanternRiver42`, `lantern#42` */
  marked: 4,
};
export type Chosen = number;

/** Words with a number at one end or a symbol among them. */
const WORDS_AND_NUMBER =
  /^(?=.*[a-z]{4})(?:\d{1,6}[a-z_.-]+|[a-z][a-z_.-]+\d{1,6}|[a-z]{3,}(?:\d{2,4}|-\d{2,4}-|_\d{2,4}_)[a-z]{4,}|[\w.-]+[!#$%&*@+?][\w!#$%&*@+?.-]*)$/i;
/** A constant, a member, a number with a unit, a format, or a name with a sign. */
const IN_CODE = anyOf(
  "",
  /^-|\..*\..*_|^[A-Z\d]+[_.-][A-Z\d_.-]+$|^[a-z_.-]+[!?*+]+$|@[a-z]+0\d$|^\d+-?[a-z]+$|^[A-Z]+\d+$/,
  /^[a-z]+(?:[A-Z][a-z]+)+\d$|%\d?\.\d?f|^[\w.]+#[a-z_]+$|^\w+[$%&*+][a-z_]*$|^[a-z-]+@(?:\d{1,2}|[a-z]+)$/,
);
/** One of several things of a kind, unless its words are unusual. */
const NUMBERED = /^[a-z_.-]+(?:[_.-]\d+|0\d|[12])$|^\d\D|[_-]\d+[_-]/;
/** Words that can be spoken: a long one or several, or a short one with a longer number. */
const SPOKEN =
  /^(?=.*\d)(?!.*[^aeiouy\W\d_]{5})(?:(?=(?:[\W\d_]*[a-z]){10}|[a-z]+[_-][a-z]+[_-]?\d)(?:(?:^|[\W\d_]+)(?=[a-z]*[aeiouy])[a-z]{3,})+[\W\d_]*|[a-z]{4,}\d{2,}\W*)$/i;
/** A recovery code, or an app password without its spaces. */
const CODE = /^(?=.*\d)[a-z\d]{4,6}(?:-[a-z\d]{4,6}){1,7}$|^[a-z]{16}$/i;

export function chosenOf(value: string): Chosen {
  if (!/[\d!#$%&*@+?^~]|^[a-z]{16}$/i.test(value)) return Chosen.no;
  const usual = chosenShapeOf(value);
  const shape = usual > Chosen.technical ? usual : Math.max(usual, mixedShapeOf(value));
  return shape === Chosen.no || isNeverSecret(value) ? Chosen.no : shape;
}

const chosenShapeOf = remembered((value): Chosen => {
  if (isComposed(value))
    return hasTechnicalWord(value) && /^[a-z]/.test(value) ? Chosen.technical : Chosen.marked;
  if (!WORDS_AND_NUMBER.test(value) && !CODE.test(value)) return Chosen.no;
  const rest = withoutTerms(value);
  if (CODE.test(rest) && !isUuid(value) && (randomness(value) >= 0.4 || !/[g-z]/i.test(value)))
    return hasTechnicalWord(value) || /^[\d-]{0,15}$|^\w+-\w+$/.test(value)
      ? Chosen.technical
      : Chosen.plain;
  if (!WORDS_AND_NUMBER.test(rest) || IN_CODE.test(rest) || HAS_STRUCTURE.test(value))
    return Chosen.no;
  if (hasSecretWord(value) && !/\d\d/.test(rest)) return Chosen.no;
  if (/[!#$%&*@].*\d|\d.*[!#$%&*@]/.test(rest)) return Chosen.marked;
  if (
    hasTechnicalWord(value) ||
    rest !== value ||
    !/[a-z]/.test(value) ||
    !SPOKEN.test(value) ||
    randomness(value) > 0.5
  )
    return NUMBERED.test(rest) ? Chosen.no : Chosen.technical;
  const isMarked =
    /^[A-Z][a-z]{3,}(?:[_.-][A-Za-z]{3,})+\d+$|^(?:[A-Z][a-z]{3,}[_.-]?){2,}\d{2,4}$/.test(rest) ||
    /^[a-z]{4,}(?:[_-][a-z]{4,}){2,}\d{2,4}$/.test(rest);
  if (isMarked) return Chosen.marked;
  return /^[a-z]{4,9}(?:19|20)?\d\d$/i.test(value) ? Chosen.short : Chosen.plain;
});

/** Letters and digits in any order. It is not a file's name, a member or a constant. */
const MIXED =
  /^(?=.*\d)(?=.*[a-z])(?!.*\.[a-z])(?!.*\d\.\d)[a-zA-Z\d]+(?:[._-][a-zA-Z\d]+){0,2}[!$#*]?$/;
/** A name has its number at its end, and seldom has both capitals and a number. */
const UNLIKE_NAME = /[a-zA-Z]\d+[a-zA-Z]{2}|[a-z][a-zA-Z]\d+[a-zA-Z]|[A-Z][a-z]{2}.*\d\d/;
/** As in `pdf2image`, `ipv4Address`, `IMAP4rev1`, `0x10FFFF` and `kernel_im2col`. */
const DIGIT_IN_NAME =
  /^[a-z]+2[a-z]+$|^[a-zA-Z]{1,3}\d+[A-Z][a-z]{3}|^[A-Z]{3,}\d+[a-z]{3}\d?$|^0x|^[a-z\d]+[_-][a-z\d_-]+$/;

/** People put a digit anywhere, so this takes every mixture that has none of the usual forms. */
const mixedShapeOf = remembered((value): Chosen => {
  const isMixed =
    value.length >= 8 && value.length <= 24 && MIXED.test(value) && UNLIKE_NAME.test(value);
  if (!isMixed || withoutTerms(value) !== value || /^[\da-f._-]+$/i.test(value)) return Chosen.no;
  if (!/[a-z]{3}/.test(value) && !/[A-Z]/.test(value)) return Chosen.no;
  if (hasSecretWord(value) || DIGIT_IN_NAME.test(value)) return Chosen.no;
  return hasTechnicalWord(value) ? Chosen.technical : Chosen.plain;
});

/** A sentence, a hash, a parameter, escaped bytes, an entity, or a key or fingerprint that is public. */
const NO_CREDENTIAL =
  /\s|^\$\w+\$|^[a-z_-]{2}[a-zA-Z_-]*=[^=]|\\x[\da-f]{2}|&[a-z]{2,4};?$|^phc_|^[\dA-F]{40}$|^[a-z]+(?:[A-Z][a-z]+)*\d$/;

/** A JWT that is encrypted, has expired, is for every visitor, or is a sample opens nothing. */
function isHarmlessJwt(value: string): boolean {
  const parts = /eyJ[\w-]+\.[\w.-]+/.exec(value)?.[0].split(".") ?? [];
  const claims = Buffer.from(parts[1] ?? "", "base64url").toString();
  const expiry = Number(/"exp": ?(\d+)/.exec(claims)?.[1]) * 1000;
  return parts.length === 5 || expiry < Date.now() || /"role": ?"anon"|1234567|-demo"/.test(claims);
}

/** A value that a name calls a secret is still often a default, a sample or a piece of text. */
export function isWorthReporting(value: string): boolean {
  if (isDummy(value) || NO_CREDENTIAL.test(value) || isHarmlessJwt(value)) return false;
  if (value.length >= 16 && looksRandom(value)) return true;
  return !hasSecretWord(value) && likenessOf(value) >= Likeness.possible;
}

/** Words with a number, or hex as short as the id of a key. */
export function isSimple(value: string): boolean {
  return likenessOf(value) === Likeness.possible || /^[\da-f]{8,16}$/i.test(value);
}
