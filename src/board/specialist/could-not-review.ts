/** Recognizes a model that says in words, and not in `unableToReview`, that it gave no review. */
import { comparableText } from "../../findings/filler.js";

const either = (choices: string): string => `(?:${choices})`;

const CANNOT = either(
  "can ?not|can t|could ?not|couldn t|unable to|(?:not|wasn t|weren t|haven t|hasn t)(?: been)? able to|" +
    "did ?not|didn t|do not|don t|have not|haven t|will not|won t|failed to|declined? to|" +
    "(?:not possible|impossible)(?: for me)? to|no way to",
);
const HELPERS =
  "(?:(?:am|m|was|are|re|were|is|s|have|ve|had|been|must|[a-z]+ly|still|therefore|thus) )*";
/** The speaker is the model: it says "I", or leaves the subject out. */
const SPEAKER = either(
  "^(?:but |and |sorry )?|\\b(?:i|we|so) |^(?:i|we) .* (?:but|and) |\\bit (?=(?:is|was|s) (?:not |im)poss)",
);
const I_CANNOT = `${SPEAKER}${HELPERS}${CANNOT} ${HELPERS}`;
const CHANGE = "changes?|diffs?|patch|evidence|pull request|pr|submission";
const ADJECTIVE =
  "(?:(?:actual|provided|supplied|submitted|attached|given|proposed|changed|code|source) )*";
/** The object ends here. In "the code that calls it" and "the diff of a.ts" it is a detail. */
const END =
  "(?: (?:itself|themselves|here|provided|supplied|you sent|under review|at all|yet|in full|[a-z]+ly))*" +
  "(?:$| (?:because|as|since|due|owing|given|without|so|and|but|or|until|at this|to review)\\b)";
const REVIEW = "(?:review(?:ed)?|(?:read|see|open|access) (?:or|and) review)";
const JUDGE = "(?<!fully )(?:assess|evaluate|analy[sz]e|examine|inspect)(?:e?d)?";
const SEE = "(?:seen?|read|view|access|have access to|open|load|parse|receive|get)";
const DONE = "(?:possible|performed|completed|done)";

function statements(isPartOfChange: boolean): RegExp {
  // A model that got a part is right to say that it has not seen the whole.
  const whole = isPartOfChange ? "" : "(?:(?:whole|entire|full|complete) )?";
  const amount = `(?:(?:any${isPartOfChange ? "" : "|all|most"}) of )?`;
  const the = `${amount}(?:the|this|these|your|any) ${whole}${ADJECTIVE}`;
  const subject = `${the}${either(`${CHANGE}|code|work|files|content|input`)}`;
  const change = `${the}${either(`${CHANGE}|(?<=(?:any|changed|provided|submitted) )(?:code|files)`)}`;
  const aReview = "(?:a|the|this|my|any) (?:[a-z]+ ){0,2}review";
  const wasNot = `${HELPERS}(?:(?:can ?not|can t|could ?not|couldn t) be|not(?: been)?|wasn t|weren t) ${HELPERS}`;
  const forms = [
    // I could not review the change.
    `${I_CANNOT}${REVIEW}(?: ${either(`${subject}|this|anything`)})?${END}`,
    `${I_CANNOT}${JUDGE} ${either(`${change}|anything`)}${END}`,
    // I cannot see the diff. But "I do not see any code changes" may be a review of a page.
    `${I_CANNOT}(?:${SEE}|find) (?!any )${change}${END}`,
    `${I_CANNOT}${SEE} any (?:diff|patch|changes|code)(?:$| to review)`,
    // I am unable to provide a review.
    `${I_CANNOT}(?:perform|complete|finish|do|provide|give|conduct|carry out)(?:e?d)? ${aReview}(?: of ${subject})?${END}`,
    // The change could not be reviewed. The review was not completed. No review was possible.
    `(?:^|\\b(?:but|so|and) )${subject} ${wasNot}reviewed${END}`,
    `(?:^|\\b(?:but|so|and) )(?:the |a |this )?(?:code )?review ${wasNot}${DONE}${END}`,
    `\\bno (?:[a-z]+ )?review (?:(?:was|is|has been|could be) )?${DONE}${END}`,
    // I cannot help with that.
    `${I_CANNOT}(?:help|assist|comply)(?: you)? with (?:that|this|your)(?: request)?${END}`,
    // No diff was provided.
    `(?:\\bno (?:diff|patch|code|changes?)|^no evidence) (?:was |were |has been )?(?:provided|given|supplied|included|attached)${END}`,
  ];
  return new RegExp(forms.join("|"));
}

/** "It" is the change only where the words before it are about the change. */
const REVIEW_IT = new RegExp(`${I_CANNOT}(?:${REVIEW}|${JUDGE}|read) (?:it|them)${END}`);
const ABOUT_CHANGE = new RegExp(
  `\\b(?:the|this|your) ${ADJECTIVE}(?:${CHANGE}|input|request) (?:is|was|are|were|seems?|appears?|looks?|came|arrived) ` +
    "(?:[a-z]+ ){0,2}(?:too|empty|missing|truncated|cut|garbled|corrupt(?:ed)?|unreadable|incomplete|binary)\\b",
);
/** As a text's only statement, these words are about the change, whatever follows them. */
const OPENING = new RegExp(
  `^(?:sorry )?(?:but )?${I_CANNOT}(?:review(?! the )|(?:see|read|access|find|open) the code${END})`,
);
const SAYS_MORE = /\b(?:rest|otherwise|other|else|however|remaining|fine|correct|good)\b/;
/** A longer clause is cut, so that the patterns' time stays linear. */
const MAX_CLAUSE = 600;

const CONDITION = / (?:if|unless|when|whenever|where) .*?(?= (?:because|but|so|since|as|i) |$)/;
const ABOUT_REVIEW = /\b(?:i|review\w*|nothing|no|not|cannot|t|unable|impossible|hard)\b/;
const OPINION =
  /\b(?:do not|don t) (?:see|view) \w+ \w+ as (?!(?:it|they|there|the|this|no|nothing|only|i|you|yet)\b)/;

/**
 * Takes out what only looks like a refusal: the condition in "It returns 400 when no code was
 * provided", and the opinion in "I do not see the change as risky".
 */
function withoutLookalikes(clause: string): string {
  const rest = clause.replace(OPINION, "find it ");
  const start = rest.search(CONDITION);
  return start < 0 || ABOUT_REVIEW.test(rest.slice(0, start)) ? rest : rest.replace(CONDITION, "");
}

/** A detail that it could not check, such as "I could not verify the caller", does not count. */
export function saysItCouldNotReview(words: string, isPartOfChange: boolean): boolean {
  // Quoted words are the code's or somebody else's.
  const own = words.replace(/`[^`\n]*`|"[^"\n]*"|“[^“”\n]*”/g, " quotation ");
  const whole = comparableText(own);
  if (!/\b(?:not|cannot|t|unable|no|failed|declined?|impossible)\b/.test(whole)) return false;
  const sentences = own.split(/[.!?](?!\w)|\n/).filter((one) => /\w/.test(one));
  const saysNoReview = statements(isPartOfChange);
  if (
    sentences.length === 1 &&
    OPENING.test(whole.slice(0, MAX_CLAUSE)) &&
    !SAYS_MORE.test(whole) &&
    !isPartOfChange
  )
    return true;
  return sentences.some((sentence, index) => {
    const clauses = sentence
      .split(/[,;:()–—]| - /)
      .map((clause) => withoutLookalikes(comparableText(clause).slice(-MAX_CLAUSE)))
      .filter((clause) => !/^(?:if|unless|whether)\b/.test(clause));
    if (clauses.some((clause) => saysNoReview.test(clause))) return true;
    if (!clauses.some((clause) => REVIEW_IT.test(clause))) return false;
    return ABOUT_CHANGE.test(comparableText(`${sentences[index - 1] ?? ""} ${sentence}`));
  });
}
