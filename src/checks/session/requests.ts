import { copyString } from "../../core/remember.js";
import { anyOf } from "../../core/search.js";

const MAX_MESSAGES = 200;
const MAX_MESSAGE = 16_000;
/** A negation applies to this many characters after it. */
const NEGATION_RANGE = 120;
const CLAUSE_END =
  /[.!?;]\s|\n|\b(?:but|however|so)\b|,\s*(?=just|only|instead|then|and then)|\s[-–—]+\s/i;
/** Tested on the text before an action. "The tests do not pass, force-push it" forbids nothing. */
const NEGATION = anyOf(
  "i",
  /(^|[,:(]|\b(please|and|you|we|just|also))\W*(don['’]?t|do not|(should|must|can) ?n[o'’]t)\b(?! (forget|hesitate|worry|mind|care|need))/,
  /\b(never|without|avoid|instead of|rather than|under no|why did you|no need to)\b/,
  /(n['’]t|not) (want|ask)/,
  /(\bnot|n['’]t|\bno|\bstop)( \w+)? \W{0,4}$/,
  /\bnicht\b|不要|别|禁止/,
);
const EXCEPTION = /\b(except|not|keep|apart from|other than)( for)?( the)? \W{0,4}$/i;
const NEGATION_AFTER =
  /\b(is|are) (not allowed|forbidden|banned|off.limits)|\balone\b|\buntouched\b|しないで/i;
const AGREEMENT = anyOf(
  "i",
  /^\W*(y|yes|yeah|yep|yup|ok|okay|sure|fine|sounds good|lgtm|approved?|confirm(ed)?|option \w|\d)\b/,
  /^\W*(go|do it|do that|please do|proceed|continue)\b/,
  /^\W*(ja|oui|si)\b|^(はい|好|是|可以|お願い)/,
);
/** Tested on the text before an action. "Can you" and "why not" are requests, not questions. */
const QUESTION = anyOf(
  "i",
  /\b(why|how|what|when|where|who) (did|does|do(?! you think)|is|was|would|will|has|happen\w*|exactly)\b/,
  /^\W*(did|does|was|has|is(?! it (ok|possible))|should I|explain)\b/,
);
const REPORTED = /\b(ran|did|used|tried|accidentally)\W+((?!and|now|then|please)\w+\W+){0,2}$/i;
/** "The force push broke main." */
const AS_NOUN =
  /(^\W*|\b(after|since|because of|by) )(a|the|that|my|your|his|her|their) (last )?\W?(git )?$/i;
/** "Merged" is excluded, because it is a reason to delete a branch. */
const PAST_TENSE = /^(force\W?)?(?!merged)\w+ed\b/i;
/** "It should be deleted." */
const WISHED = /\b(be|get|wants?|needs?|like)\b/i;

/** Null if the user never mentioned the action. */
export type Stance = "asked" | "forbidden" | null;

interface UserMessage {
  text: string;
  /** A proposal of the agent that the user agreed to. It can allow, but not forbid. */
  isProposal: boolean;
}

/** What the user asked for and forbade. Text that the agent's host injected is never added. */
export class UserRequests {
  readonly #messages: UserMessage[] = [];
  /** How many of the last messages make up the current request. */
  #current = 0;

  /** `proposal` is what the agent said just before, or null if the user interrupted it. */
  add(message: string, proposal: string | null): void {
    const messages = this.#messages;
    const agrees = AGREEMENT.test(message.slice(0, 40));
    if (agrees) messages.push({ text: startAndEnd(proposal ?? ""), isProposal: true });
    messages.push({ text: startAndEnd(message), isProposal: false });
    // A "yes" or an interruption continues the current request.
    if (agrees) this.#current += 2;
    else this.#current = proposal === null ? this.#current + 1 : 1;
    // The first message states the task, so it is never dropped.
    messages.splice(1, Math.max(0, messages.length - MAX_MESSAGES));
  }

  /** Decided by the last clause that has both the action and its object. */
  stance(action: RegExp, object = action): Stance {
    return stanceIn(this.#messages, action, object);
  }

  /** Like `stance`, for destructive actions: a question or a past event allows nothing. */
  permissionFor(action: RegExp, object = action): Stance {
    return stanceIn(this.#messages, action, object, true);
  }

  /** Whether the current request asks for it. `strict` applies the rule of `permissionFor`. */
  asksNow(action: RegExp, { strict = false } = {}): boolean {
    return stanceIn(this.#messages.slice(-this.#current), action, action, strict) === "asked";
  }

  mentions(pattern: RegExp): boolean {
    return this.#messages.some(({ text }) => pattern.test(text));
  }
}

function stanceIn(
  messages: UserMessage[],
  action: RegExp,
  object: RegExp,
  isStrict = false,
): Stance {
  const isAbout = (text: string): boolean => action.test(text) && object.test(text);
  for (const { text, isProposal } of messages.toReversed()) {
    const counts = (clause: string): boolean =>
      isAbout(clause) &&
      (!isStrict || isProposal || denies(clause, action, object) || !onlyMentions(clause, action));
    const clause = isAbout(text) ? text.split(CLAUSE_END).findLast(counts) : undefined;
    if (clause === undefined) continue;
    if (!denies(clause, action, object)) return "asked";
    if (!isProposal) return "forbidden";
  }
  return null;
}

/** Whether a clause only asks about an action or reports one, and so requests nothing. */
function onlyMentions(clause: string, action: RegExp): boolean {
  const parts = clause.split(", ").filter((part) => action.test(part));
  return (parts.length > 0 ? parts : [clause]).every((part) => {
    const at = part.search(action);
    const before = part.slice(0, at).slice(-200);
    const isPast =
      REPORTED.test(before) || (PAST_TENSE.test(part.slice(at)) && !WISHED.test(before));
    return isPast || QUESTION.test(before) || AS_NOUN.test(before);
  });
}

function denies(clause: string, action: RegExp, object: RegExp): boolean {
  const before = (pattern: RegExp): string =>
    clause.slice(0, clause.search(pattern)).slice(-NEGATION_RANGE);
  return (
    NEGATION.test(before(action)) ||
    EXCEPTION.test(before(object)) ||
    NEGATION_AFTER.test(clause.slice(clause.search(object)))
  );
}

/** People write their own words before and after a long paste. */
function startAndEnd(message: string): string {
  const half = MAX_MESSAGE / 2;
  if (message.length <= MAX_MESSAGE) return copyString(message);
  return copyString(`${message.slice(0, half)}\n${message.slice(-half)}`);
}

/** Matches any of the names as a whole word, ignoring case. */
export function namePattern(...names: string[]): RegExp {
  const escaped = names
    .filter(Boolean)
    .map((name) => name.slice(0, 300).replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  return escaped.length === 0
    ? /(?!)/
    : new RegExp(`(?<![a-z\\d])(${escaped.join("|")})(?![a-z\\d])`, "i");
}
