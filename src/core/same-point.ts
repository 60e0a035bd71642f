import { noteKey } from "./filler.js";

interface Point {
  title: string;
  why: string;
  quote: string;
}

/** Faults that reviewers name in words with nothing in common. Each pattern runs over lower-case words. */
const TOPICS = [
  /\b(inject|unparameteri|parameteri|unsaniti|unescaped)|\b(concatenat|interpolat).*\b(sql|query|shell|command)|\b(sql|query|shell|command).*\b(concatenat|interpolat|built from|user input|untrusted)|\b(input|untrusted).*\b(sql|query|shell)/,
  /\b(xss|cross site script)/,
  /\b(traversal|zip slip)/,
  /\b(ssrf|request forgery)/,
  /\b(unauthori|authori[sz]ation|access control|permission check|ownership|idor|privilege)/,
  /\b(null|nil|undefined|none|npe)\b|\bnullpointer/,
  /\b(race|toctou|thread safe|unsynchroni|not atomic|non atomic|concurrent)/,
  /\bdeadlock/,
  /\b(off by one|out of (bounds|range)|past the end|one too (many|few|far))/,
  /\b(overflow|wraps around)/,
  /\b(divi(de|des|sion) by zero|zero divi)/,
  /\b(never|not) (closed|released|freed)|\bunclosed|\b(memory|resource|handle|connection|descriptor) leak/,
  /\b(await|unawaited|floating promise)/,
  /\b(swallow|unhandled|uncaught|error handling|(ignored|unchecked) (error|return)|errors? (is |are )?ignored)/,
  /\b(hard ?coded (secret|password|key|token|credential)|(secret|password|key|token|credential)s? .*hard ?coded)/,
  /\b(time ?out|deadline|hang|hangs)\b/,
  /\b(n 1|quadratic|slow|full (table )?scan|unindexed)\b/,
  /\b(unbounded|no limit|without (a )?limit|pagination)/,
  /\b(select star|all columns|every column)/,
  /\b(rounding|floating point|precision)/,
  /\b(logged|logs|logging)\b/,
  /\b(typo|misspel|naming|rename)/,
  /\b(untested|no tests?|missing tests?|test coverage)\b/,
];

const COMMON = new Set(
  `a an the and or but if of to in on at by for from with without into via as is are was be been being it its this that
   these there here can could may might will would should must not no does do has have when which while than then so
   any all missing lack lacks possible possibly potential risk issue problem bug code line value function use used uses
   using get gets allow allows cause causes lead leads`.split(/\s+/),
);

function stems(text: string): Set<string> {
  const words = noteKey(text).split(" ");
  return new Set(
    words
      .filter((word) => word !== "" && !COMMON.has(word))
      .map((word) => word.replace(/(?<=\p{L}{3})(ations?|ions?|ing|ed|es|ly|e|s)$/u, "")),
  );
}

/** The share of their words that two sets have in common, from 0 to 1. */
function likeness(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
}

function topicsOf(text: string): RegExp[] {
  const key = noteKey(text).slice(0, 400);
  return TOPICS.filter((topic) => topic.test(key));
}

/**
 * Whether two findings at one place say the same thing. In doubt they do not: a wrong match would let a
 * dismissal hide another fault, while a missed one only shows a finding twice.
 */
export function samePoint(a: Point, b: Point): boolean {
  if (noteKey(a.title) === noteKey(b.title)) return true;
  const [topicsA, topicsB] = [topicsOf(a.title), topicsOf(b.title)];
  if (topicsA.length > 0 && topicsB.length > 0) return topicsA.some((topic) => topicsB.includes(topic));

  // Any two findings about one line share its names, so those words say nothing.
  const quoted = stems(`${a.quote} ${b.quote}`);
  const own = (text: string): Set<string> => new Set([...stems(text)].filter((word) => !quoted.has(word)));
  const titles = likeness(own(a.title), own(b.title));
  if (titles >= 0.6) return true;

  const reasons = likeness(own(a.why), own(b.why));
  const explains = (topics: RegExp[], other: Point): boolean => topicsOf(other.why).some((t) => topics.includes(t));
  if (titles > 0 && (explains(topicsA, b) || explains(topicsB, a))) return true;
  const detailed = Math.min(own(a.why).size, own(b.why).size) >= 4;
  return detailed && (titles > 0 ? titles + reasons >= 0.7 : reasons >= 0.6);
}
