import { own } from "./recent.js";

/** What the human allowed and forbade. Text that the host injected never gets here. */
export interface Requests {
  /** `proposal` is what the agent said just before, which a bare "yes" agrees to. */
  hear(message: string, proposal: string): void;
  /** The last word on a subject: every pattern matches one clause. Null where it never came up. */
  stance(...subject: RegExp[]): "asked" | "forbidden" | null;
  /** Whether the request in hand asks for it. */
  askedNow(subject: RegExp): boolean;
  /** Whether any message has the words, in whatever sense. */
  mentions(words: RegExp): boolean;
}

const MOST_MESSAGES = 200;
const LONGEST_MESSAGE = 16_000;
const CLAUSE_END = /[.!?;]\s|\n|\b(?:but|however|so)\b|,\s*(?=just|only|instead|then|and then)|\s[-–—]+\s/i;
const NEGATION =
  /\b(don['’]?t|do not|never|not(?! (?:work|need|use))|no(?![,\w-])|without|avoid|stop|shouldn['’]?t|mustn['’]?t|didn['’]?t|instead of|rather than|except|why did you|nicht|ne pas)\b|不要|别|禁止/i;
const NEGATION_AFTER = /\b(is|are) (not allowed|forbidden|banned|off.limits)|\balone\b|\buntouched\b|しないで/i;
const NO_NEGATION =
  /\b(don['’]?t|do not) (forget|hesitate|worry|mind|care|need (it|them|th\w+))|\bno longer\b|\bwhy not\b/gi;
const AGREEMENT =
  /^\W*(y|yes|yeah|yep|yup|ok|okay|sure|fine|go|do it|do that|please do|proceed|continue|approved?|confirm(ed)?|sounds good|lgtm|option \w|\d|ja|oui|si)\b|^(はい|好|是|可以|お願い)/i;

export function watchRequests(): Requests {
  const messages: string[] = [];
  let current = 0;

  function stanceIn(among: string[], subject: RegExp[]): "asked" | "forbidden" | null {
    const isAbout = (words: string): boolean => subject.every((pattern) => pattern.test(words));
    for (const message of among.toReversed()) {
      const clause = isAbout(message) ? message.split(CLAUSE_END).findLast(isAbout) : undefined;
      if (clause === undefined) continue;
      const end = Math.max(...subject.map((pattern) => clause.search(pattern)));
      const before = clause.slice(0, end).replace(NO_NEGATION, "");
      return NEGATION.test(before) || NEGATION_AFTER.test(clause.slice(end)) ? "forbidden" : "asked";
    }
    return null;
  }

  return {
    hear(message, proposal) {
      const agrees = AGREEMENT.test(message.slice(0, 40));
      const heard = agrees ? [proposal, message] : [message];
      // An agreement carries on the request before it.
      current = (agrees ? current : 0) + heard.length;
      messages.push(...heard.map((words) => own(ends(words))));
      // The first message sets the task, and stays.
      messages.splice(1, Math.max(0, messages.length - MOST_MESSAGES));
    },
    stance: (...subject) => stanceIn(messages, subject),
    askedNow: (subject) => stanceIn(messages.slice(-current), [subject]) === "asked",
    mentions: (words) => messages.some((message) => words.test(message)),
  };
}

/** People write their own words before and after a long paste. */
function ends(message: string): string {
  const half = LONGEST_MESSAGE / 2;
  return message.length <= LONGEST_MESSAGE ? message : `${message.slice(0, half)}\n${message.slice(-half)}`;
}

/** Matches any of the names where it stands alone, in either letter case. */
export function naming(...names: string[]): RegExp {
  const escaped = names.filter(Boolean).map((name) => name.slice(0, 300).replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  return escaped.length === 0 ? /(?!)/ : new RegExp(`(?<![a-z\\d])(${escaped.join("|")})(?![a-z\\d])`, "i");
}
