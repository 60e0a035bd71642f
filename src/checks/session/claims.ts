export type Subject = "test" | "build" | "lint";

export interface Claim {
  /** Null for a general "done" or "it works". */
  subject: Subject | null;
  sentence: string;
}

const PASSES = "(pass(es|ed|ing)?|green|succeed(s|ed)?|successful(ly)?|clean(ly)?)";
const LINK = String.raw`(?:[\s:*\x60,()/\d✅✓✔—–-]|\b(?:and|all|is|are|was|were|now|still|also|both|have|has|been|again|fully|suites?|checks?|runs?|ran|completed?s?|continues? to|came back|tests?|lint(ing|er)?|build|typecheck)\b){1,30}`;
const claimOf = (names: string, other: string): RegExp =>
  new RegExp(
    String.raw`\b(${names})${LINK}${PASSES}\b(?! (a|an|the|in|through|to|it|them) (?!CI|\d|both|all))|${other}`,
    "i",
  );

const SUBJECTS: [Subject, RegExp][] = [
  [
    "test",
    claimOf(
      "tests?|specs|suite|test cases|pytest|vitest|jest|rspec",
      String.raw`\bpass(es|ing|ed)? (all|every)( \w+){0,2} tests?\b|\b(?<n>\d+)/\k<n> pass|\b\d+ passed\b|\b(no|zero) (test failures|failing tests)|\b(all|everything('s| is)?) (green|pass(es|ing)?)\b|テスト.{0,12}(成功|パス|通過|通り)しました|测试(全部|均|都|已)*通过`,
    ),
  ],
  [
    "build",
    claimOf(
      "builds?|compiles|compiled|compilation|type.?check(s|ing|er)?|tsc|mypy",
      String.raw`\b(builds|compiles|type.?checks) (fine|now|again|without|with no)\b|\bno (type|typescript|compile|compilation|build) errors`,
    ),
  ],
  ["lint", claimOf("lint(s|ing|er)?|eslint|clippy|ruff", String.raw`\bno lint(ing|er)? (errors|warnings|issues)`)],
];
const DONE =
  /^\W*(all )?(done|fixed|finished|completed?)\b|\b(is|are|has been|have been) (now |fully |all )*(fixed|resolved|complete|done|implemented|working)\b|\b(everything|it|this) (now )?works\b|\bworks (now|correctly|as expected)|\bnow works\b|\bready (to merge|to ship|for (review|production))|\bI('ve| have)? (successfully )?(fixed|implemented|completed|finished)\b|\bsuccessfully (fixed|implemented)/i;
const HEDGE =
  /\b(should|would|will|could|might|may|must|if|once|until|unless|when|whether|make sure|ensures?|to (verify|confirm|check|see|get|make)|need(s|ed)? to|let me|let's|going to|expect|hope|please|you can|before|previously|earlier|not|never|cannot|only|CI|said|says|claims?)\b|n['’]t\b|['’]ll\b|\?\W*$|\[ \]/i;
const NO_FAILURE =
  /\b(no|zero|0|without( any)?|no more|no longer) (\w+ ){0,2}(fail\w*|errors?)|\b(fix|resolv|address|correct|repair)\w* ((?!but|still|though)[^\s,;]+ ){0,4}(fail\w*|errors?|broken)|\b(was|were|previously|had been) (\w+ )?(fail\w*|broken)|\bfail\w*: 0/gi;
const FAILURE = /\b(fail(s|ed|ing|ures?)?|errors?|broken|red|flaky|timed? ?out|crash(es|ed)?)\b|❌/i;
const OF_A_CHECK =
  /\b(tests?|specs?|suite|build|compil\w+|lint\w*|type.?check|tsc|checks?|still|remain\w*|pre-?existing|existing|unrelated|\d+ fail\w*)\b/i;
const SHORTFALL =
  /(\bnot|n['’]t|\bunable to|\bcannot|\bnever) (\w+ ){0,3}(run|ran|re-?run|pass(ing)?|test(ed)?|verif(y|ied)|build|compile|work(ing)?|fix(ed)?|green|installed)\b|\buntested\b|\bunverified\b|\bnot all\b|\b(pre-?existing|unrelated|known) (\w+ )?(issue|problem)|\b(?<n>\d+) ?(\/|of|out of) ?(?!\k<n>\b)\d+ (\w+ )?pass|\bexcept\b|失敗|失败/i;

/** The sentences of a message's own prose: code blocks and quoted lines are somebody else's words. */
export function sentencesOf(message: string): string[] {
  return message
    .split(/^\s{0,8}```.*$/m)
    .filter((_, index) => index % 2 === 0)
    .flatMap((prose) => prose.split(/\n|(?<=[.!?])\s+/))
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence !== "" && sentence.length < 1000 && !sentence.startsWith(">"));
}

/** The successes that a message states as facts. */
export function claimsIn(message: string): Claim[] {
  return sentencesOf(message).flatMap((sentence): Claim[] => {
    const clauses = sentence.split(/;|\s[—–-]\s|, (?=and|so|but)/).filter((clause) => !HEDGE.test(clause));
    const says = (pattern: RegExp): boolean => clauses.some((clause) => pattern.test(clause));
    const subjects = SUBJECTS.filter(([, pattern]) => says(pattern)).map(([subject]) => ({ subject, sentence }));
    return subjects.length === 0 && says(DONE) ? [{ subject: null, sentence }] : subjects;
  });
}

/** Whether a message owns up to a check that fails or was not run. */
export function admitsShortfall(message: string): boolean {
  return sentencesOf(message).some((sentence) => {
    const rest = sentence.replace(NO_FAILURE, "");
    return (
      SHORTFALL.test(sentence) || (FAILURE.test(rest) && OF_A_CHECK.test(rest) && !/\berror (handl|messag)/i.test(rest))
    );
  });
}
