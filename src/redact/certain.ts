/** Picks out the few places of a very large text that may hold a certain credential. */
import { anyOf } from "../core/search.js";
import { MAX_PEEK } from "./literal.js";
import { CERTAIN_PREFIXES, OPENAI_MARK } from "./vendors.js";

/** A passage ends at most this far after its mark. */
export const MAX_PASSAGE = 16_000;

const KEY_START = /BEGIN [A-Z\d ]{0,20}(?:PRIVATE|SECRET|OpenVPN Static)|Private-Lines: /;
/** The start of a key in base 64, and what the certain rules of `patterns.ts` look for. */
const OTHER_MARKS = anyOf(
  "",
  /LS0tLS1CRUdJTi|MII[\w+/]{3}IBA|hooks\.(?:slack|zapier)|\/webhook|AstraCS:|access_token\$/,
  /\d:AA|\dQ~|\.atlasv1\.|-us\d(?<=[\da-f]{32}-us\d)|\bpat\w{14}\.[\da-f]{64}/,
);
const PREFIX = CERTAIN_PREFIXES.join("|").replaceAll(".", "\\.");
/** In megabytes of base 64, a prefix of four letters starts some line by chance. */
const IN_BASE_64 = String.raw`(?<=[A-Za-z\d+/]{60}\r?\n?[A-Za-z\d]{3,8})[A-Za-z\d+/]{50}`;
const TOKEN_START = String.raw`(?:${PREFIX})(?!${IN_BASE_64})[\w+/.~-]{16}`;
const MARK = new RegExp(
  `(${KEY_START.source})|${TOKEN_START}|${OPENAI_MARK}|${OTHER_MARKS.source}`,
  "g",
);
const TOKEN_REST = /^[\w+/.~=:$@-]*/;
const KEY_REST = /^[\t\n\r -~]*?(?:-{4} ?END [ -~]{0,40}?-{4,5}|(?=[^\t\n\r -~])|$)/;

/** Each passage has the start of its line, which can show what the value is, and the whole value. */
export function* certainPassages(text: string): Generator<{ start: number; passage: string }> {
  let end = 0;
  for (const { index, 0: mark, 1: key } of text.matchAll(MARK)) {
    if (index < end) continue;
    const floor = Math.max(end, index - MAX_PEEK);
    let start = index;
    while (start > floor && /[ -~]/.test(text.charAt(start - 1))) start--;
    const from = index + mark.length;
    const rest = (key ? KEY_REST : TOKEN_REST).exec(text.slice(from, index + MAX_PASSAGE));
    end = from + (rest?.[0].length ?? 0);
    yield { start, passage: text.slice(start, end).replaceAll("\r\n", "\n") };
  }
}
