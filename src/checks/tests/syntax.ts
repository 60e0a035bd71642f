import { anyOf } from "../../core/search.js";

/** Line patterns for comments and tests in JavaScript, Python, Go, Rust, Java, Ruby and C#. */

const CALLED_TEST =
  /^(?:await )?(?:[xf]?(?:it|test|specify|scenario)(?:\.\w+)*(?:If\([^()]*\))?|[XPF]?(?:It|Specify)(?=\()|Deno\.test|t\.(?:Run|test))\s*\(?\s*(["'`])(.*?)\1/;
const DECLARED_TEST =
  /^(?:async )?def (test\w*)|^func (?:\(\w+ \*?\w+\) )?(Test(?!Main\()\w+)|^public (?:void|function) (test\w+)/;
/** Frameworks add their own marks, such as `@RepeatedTest`, `[SkippableFact]` or `#[sqlx::test]`. */
const TEST_MARK = anyOf(
  "",
  /^#\[(\w+::)*(\w*test|test_(case|matrix)|quickcheck)[\](]/,
  /^@(\w+\.)*((?!Before|After)\w*Test|Test(Factory|Template)|Property|Theory)\b(?!\.)/,
  /^\[(\w+\.)*(\w*(Fact|Theory|TestMethod)|Test|TestCase(Source)?|Property)[\](,]/,
);
const MARKED_NAME = /\b(?:fn|fun|void|(?:Value)?Task|\w+<\w+>) `?([\w ]+)`? ?[(<]/;

const SKIP = anyOf(
  "",
  /^(it|test|describe|suite|context)(\.\w+)*\.(skip|todo|fixme|failing|fails)(\.each)?\s*\((?!\s*[\w!(]+[^"'`]*,\s*["'`])/,
  /^(xit|xtest|xdescribe|xcontext|xspecify|xscenario|[XP]It)\b\s*[("'\w]/,
  /^(it|test|describe|context)\b.*(\bskip: (true|["'])|, :skip\b)/,
  /^(@|pytestmark = )(pytest\.mark\.|unittest\.|mark\.)?(skip|xfail|expectedFailure)\b(?!\((?!reason|strict|raises)\w)/,
  /^@(pytest\.mark\.skipif|unittest\.skipIf)\(True\b/,
  /^#\[ignore\b|^(@Test )?@(Disabled|Ignore)\b|^@Test\(.*enabled ?= ?false|^\[(\w+, ?)?Ignore\b/,
  /^\[(Fact|Theory)\(.*Skip ?=/,
);
export const SKIP_CALL = anyOf(
  "",
  /^(this\.skip|t\.[Ss]kip(f|Now)?|pytest\.(skip|xfail)|self\.skipTest|Assert\.(Ignore|Inconclusive))\(/,
  /^raise (unittest\.)?SkipTest|^(skip|pending|omit)([ (]["']|$)(?!.*["')] (if|unless) )/,
);
/** The start of code that may not run. */
export const BRANCH =
  /^(\} ?|#)?(if(?! ?\(?([Tt]rue|1)\)? ?[:{]?$)|el(se|s?if)|unless|except|catch|rescue|case|when|default)\b(?!\.)/;
export const FOCUS = /^((it|test|describe)\.only\(|(fit|FIt|fdescribe)[( ]["'])/;

/** A fast filter for all skips and focuses above, a bare `return` and a block comment. */
export const MAY_SWITCH_OFF = anyOf(
  "i",
  /^[^"'`]*(skip|only|todo|fixme|fail|pending|ignore|disabled|inconclusive)|skip ?[:=]|:skip/,
  /enabled ?=/,
  /^\s*(x|[fp]it|fdescribe|return;?\s*$|\/\*)/,
);

const ASSERTION = anyOf(
  "",
  /(?<![\w"'`])(expect\s*[({](?!"[^"]* [^"]*"\)[,;?]?$|"[^"]*"\)\.(?!to|not))|expect do\b|expect\.\w+\(|is_expected\b|(debug_)?assert\w*[!.(\s]|refute\w*[(\s])/,
  /\b((String|Collection)?Assert\.\w|XCTAssert|require\.[A-Z]\w+\(|pytest\.raises\()|^verify\(/,
  /\bt\.((Error|Fatal|Fail)\w*|is|true|false|deepEqual|equal|throws)\(/,
  /\.(should[ ._]|Should|must_|wont_)|^Expect\(/,
);
/** Matchers such as `expect.any(Number)` are only arguments of an assertion. */
const MATCHER = /\bexpect\.(not\.)?(any|anything|closeTo|\w+(Containing|Matching))\(/g;
const CHECKING_CALL = /^[^"'`]*\b(should|assert|expect|verify|must|ensure|fail(?=\())\w*!?[(.]/i;
const TAUTOLOGY = anyOf(
  "i",
  /expect\((true|1)\)\.to(Be|Equal|BeTruthy| be| eq)/,
  /^assert\w*[!.]?\w*[ (](true|1|1 ?(==|,) ?1)\)?;?\s*(#.*|\/\/.*)?$|assert\.?True\(true[,)]/,
);
/** The start of a named function or method. */
export const DEFINITION =
  /^((export|pub|async) )*(def|func|fn|function|fun) |^(public|private|protected|internal|static) [^=]*\(/;
/** Imports, definitions, and guards around the steps that prepare a test. */
const SET_UP = anyOf(
  "",
  // A call that throws fails its test anyway.
  /^[aA]ssert\.?[dD]oesNotThrow\(|^assert_nothing_raised\b/,
  /^expect\.(assertions|hasAssertions)\(/,
  SKIP_CALL,
  DEFINITION,
  /^(import|use|from|using) |= require\(|\b(assert|require)\.New\(/,
  /^t\.Fatalf?\((.*, )?err(\.Error\(\))?\)$|\.(ifError|error|fail)\(err\w*\);?$|^(const |let |var )?assert\w* :?= /,
);
/** One test over many cases, which may replace several tests. */
export const TABLE = anyOf(
  "",
  /\.each\b|parametrize|ParameterizedTest|\[(Theory|TestCase|InlineData)/,
  /#\[(rstest|case|test_case)|^for\b|\.forEach\(/,
);

/** The name of the test that starts on this line, or null. `next` gives the lines after it. */
export function testNameAt(line: string, next: () => string[]): string | null {
  const named = CALLED_TEST.exec(line)?.[2] ?? DECLARED_TEST.exec(line)?.slice(1).find(Boolean);
  if (named !== undefined || !TEST_MARK.test(line)) return named ?? null;
  return [line, ...next()].map((text) => MARKED_NAME.exec(text)?.[1]).find(Boolean) ?? null;
}

/** Whether a line always skips a test. `previous` is the line above, which may be a condition. */
export function isSkip(line: string, previous: string): boolean {
  return (SKIP.test(line) || SKIP_CALL.test(line)) && !BRANCH.test(previous);
}

export const isAssertion = (line: string): boolean =>
  ASSERTION.test(line.replace(MATCHER, "(")) && !TAUTOLOGY.test(line) && !SET_UP.test(line);
/** Also true for the assertions of a library that we do not know. */
export const mayCheck = (line: string): boolean =>
  isAssertion(line) ||
  (CHECKING_CALL.test(line.replace(MATCHER, "(")) && !TAUTOLOGY.test(line) && !SET_UP.test(line));
export const checksNothing = (line: string): boolean =>
  TAUTOLOGY.test(line) || /^(pass\b|console\.|print|puts |t\.Log)/.test(line);

export function isComment(line: string): boolean {
  return /^\s*(\/\/|\/\*|\*( |\/|$)|#(?![[!]|include|define|if|endif|pragma))/.test(line);
}
