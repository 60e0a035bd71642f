import { binarySearch } from "../core/search.js";
import { CALL_TRIGGER } from "./calls.js";
import { COMMAND_TRIGGER } from "./commands.js";
import { ESCAPED } from "./encodings.js";
import { KEY_TRIGGER } from "./key-blocks.js";
import { MANIFEST_TRIGGER } from "./manifests.js";
import { NAME_PARTS } from "./names.js";
import { NEARBY_TRIGGER } from "./nearby.js";
import { PAIR_TRIGGER } from "./pairs.js";
import { PATTERN_TRIGGER } from "./patterns.js";
import { anyWord, type Finder, lowerCase, matchAt } from "./span.js";
import { tokenRuns } from "./tokens.js";
import { UNEXPLAINED_TRIGGER } from "./unexplained.js";

/** Why a line must be scanned: only a secret's name or what may be a password, or anything else that a rule looks for. */
export type Trigger = "name" | "other";

/** What is known about all lines with the same text. */
export interface LineFacts {
  trigger: Trigger | undefined;
  /** It may end a key, whose last line is too short to have a trigger. */
  endsKey?: boolean;
  /** It and the lines after it had no secret and left no state. The last is only looked ahead at. */
  safeRun?: string[];
}

const NAME_TRIGGER = anyWord(...NAME_PARTS, NEARBY_TRIGGER, UNEXPLAINED_TRIGGER);
export const OTHER_TRIGGER = anyWord(
  KEY_TRIGGER,
  CALL_TRIGGER,
  MANIFEST_TRIGGER,
  COMMAND_TRIGGER,
  PAIR_TRIGGER,
  ESCAPED,
  PATTERN_TRIGGER,
);
const KEY_END = /-{4} ?END /g;
const MAX_LINES = 10_000;
/** A longer line is always scanned. It is seldom repeated, and slow to look up. */
const MAX_LENGTH = 1000;

/**
 * Selects the lines to scan, with a few searches over many lines at once. Results are cached,
 * because the sides of a diff and the commits of a range share most of their lines.
 */
export class Prefilter {
  private readonly known = new Map<string, LineFacts>();

  private inner: Prefilter | undefined;

  constructor(readonly findEnv: Finder) {}

  /** For text that was decoded from these lines. It has other results, because it lies deeper. */
  get forDecoded(): Prefilter {
    this.inner ??= new Prefilter(this.findEnv);
    return this.inner;
  }

  factsOf(lines: string[]): LineFacts[] {
    const { known } = this;
    if (known.size > MAX_LINES) known.clear();
    const unseen: string[] = [];
    const ends: number[] = [];
    const added: LineFacts[] = [];
    let end = 0;
    const all = lines.map((line): LineFacts => {
      if (line.length > MAX_LENGTH) return { trigger: "other", endsKey: line.includes("END ") };
      let facts = known.get(line);
      if (facts) return facts;
      facts = { trigger: undefined, endsKey: false, safeRun: undefined };
      known.set(line, facts);
      end += line.length + 1;
      unseen.push(line);
      ends.push(end);
      added.push(facts);
      return facts;
    });
    if (unseen.length > 0) this.search(unseen.join("\n"), ends, added);
    return all;
  }

  private search(text: string, ends: number[], facts: LineFacts[]): void {
    const lower = lowerCase(text);
    /** Returns the start of the next line. */
    const mark = (index: number, fact: Partial<LineFacts>): number => {
      const at = binarySearch(ends.length, (line) => (ends[line] as number) > index);
      Object.assign(facts[at] as LineFacts, fact);
      return ends[at] as number;
    };
    const markAll = (pattern: RegExp, within: string, fact: Partial<LineFacts>): void => {
      let match = matchAt(pattern, within, 0);
      while (match) match = matchAt(pattern, within, mark(match.index, fact));
    };
    markAll(NAME_TRIGGER, lower, { trigger: "name" });
    markAll(OTHER_TRIGGER, lower, { trigger: "other" });
    markAll(KEY_END, text, { endsKey: true });
    for (const { index } of tokenRuns(text)) mark(index, { trigger: "other" });
    for (const { start } of this.findEnv(text)) mark(start, { trigger: "other" });
  }
}
