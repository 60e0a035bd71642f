import { findAssignments } from "./assignments.js";
import { findArguments } from "./calls.js";
import { Commands } from "./commands.js";
import { findEscaped } from "./encodings.js";
import { KeyBlocks } from "./key-blocks.js";
import { Manifests } from "./manifests.js";
import { Nearby } from "./nearby.js";
import { Nesting } from "./nesting.js";
import { Pairs } from "./pairs.js";
import { findPatterns } from "./patterns.js";
import type { LineFacts, Prefilter, Trigger } from "./prefilter.js";
import { isHex } from "./randomness.js";
import { type Finder, type MultilineFinder, mask, mergeSpans, type SecretSpan } from "./span.js";
import { holdsCredentials, type Syntax } from "./syntax.js";
import { Tables } from "./tables.js";
import { findTokens } from "./tokens.js";
import { Unexplained } from "./unexplained.js";

/** Receives each secret, the text in which it was found, and its line index. */
export type OnSecret = (span: SecretSpan, text: string, index: number) => void;

/** How many layers of escaping or encoding are decoded. */
const MAX_DEPTH = 3;
/** A marker can change the meaning of its line, so a changed line is scanned again. */
const MAX_PASSES = 4;
const BATCH = 2000;

/**
 * Scans line by line. Its state comes only from redacted lines, and it looks at most one line
 * ahead. So streaming gives the same result, and a second redaction finds nothing new.
 */
export class Scanner {
  private readonly keys = new KeyBlocks();
  private readonly manifests = new Manifests();
  private readonly structures: MultilineFinder[];
  private readonly finders: MultilineFinder[];
  private active: MultilineFinder[] = [];

  constructor(
    private readonly prefilter: Prefilter,
    private readonly syntax: Syntax,
    private readonly depth = 0,
  ) {
    this.structures = [
      new Commands(),
      new Pairs(),
      new Nesting(),
      this.manifests,
      new Tables(),
      new Nearby(syntax),
      new Unexplained(syntax),
    ];
    this.finders = [this.keys, ...this.structures];
  }

  static needsNextLine(line: string): boolean {
    return KeyBlocks.needsNextLine(line) || Pairs.needsNextLine(line);
  }

  /** Redacts the first `count` lines, and returns `lines` itself if that changes nothing. Any further line is only lookahead. */
  redact(lines: string[], report?: OnSecret, count = lines.length): string[] {
    let redacted = count < lines.length ? lines.slice(0, count) : lines;
    for (let from = 0; from < count; from += BATCH) {
      const batch = lines.slice(from, from + BATCH + 1);
      const all = holdsCredentials(this.syntax)
        ? batch.map((): LineFacts => ({ trigger: "other" }))
        : this.prefilter.factsOf(batch);
      const size = Math.min(BATCH, count - from);
      /** Where the lines start that have been scanned without a result, since there was no state. */
      let runStart = -1;
      for (let at = 0; at < size; at++) {
        const facts = all[at] as LineFacts;
        const trigger = all[at + 1]?.endsKey ? "other" : facts.trigger;
        if (this.active.length === 0) {
          if (!trigger) continue;
          const { safeRun } = facts;
          if (
            safeRun &&
            at + safeRun.length <= size &&
            safeRun.every((line, i) => line === batch[at + i])
          ) {
            at += safeRun.length - 2;
            continue;
          }
          runStart = at;
        }
        const line = batch[at] as string;
        const next = batch[at + 1] ?? "";
        const skipped = this.trySkip(line, next, trigger);
        const result = skipped ? line : this.redactLine(line, next, from + at, report);
        if (result !== line) {
          if (redacted === lines) redacted = [...lines];
          redacted[from + at] = result;
        }
        // A manifest's kind is remembered after its lines have ended.
        if (result !== line || !this.manifests.idle) runStart = -1;
        if (runStart < 0 || this.active.length > 0) continue;
        if (runStart === at && !Pairs.needsNextLine(line)) facts.trigger = undefined;
        else if (at + 1 < batch.length)
          (all[runStart] as LineFacts).safeRun = batch.slice(runStart, at + 2);
      }
    }
    return redacted;
  }

  /**
   * Where the first secret of an unfinished line starts. It changes no state. Inside a block or a
   * table any word may be a secret, so there it is 0.
   */
  peek(line: string): number {
    if (this.active.some(({ judgesWords }) => !judgesWords)) return 0;
    return this.find(line.trimEnd(), "")[0]?.start ?? line.length;
  }

  /** Few rules apply to a line with at most a secret's name. Skips it if they find nothing. */
  private trySkip(line: string, next: string, trigger: Trigger | undefined): boolean {
    if (trigger === "other" || (trigger && findAssignments(line, this.syntax).length > 0))
      return false;
    const finders = trigger
      ? this.finders.filter(({ idle, startsAtName }) => startsAtName || !idle)
      : this.active;
    if (finders.some((finder) => finder.find(line, next).length > 0)) return false;
    this.advance(finders, line);
    return true;
  }

  private redactLine(raw: string, next: string, index: number, report?: OnSecret): string {
    const following = Scanner.needsNextLine(raw) ? next : "";
    let line = raw;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const spans = this.find(line, following);
      if (spans.length === 0) break;
      for (const span of spans) report?.(span, line, index);
      line = mask(line, spans);
    }
    this.advance(this.finders, line);
    return line;
  }

  private advance(finders: MultilineFinder[], line: string): void {
    for (const finder of finders) finder.advance(line);
    this.active = finders.filter(({ idle }) => !idle);
  }

  private find(line: string, next: string): SecretSpan[] {
    if (line.length < 4) return [];
    const fromEnv = this.prefilter.findEnv(line);
    const tokens = findTokens(line, this.syntax, this.findInside);
    if (this.keys.isPublicData(line))
      return mergeSpans(line, fromEnv.concat(tokens.filter(({ sure }) => sure)));
    // A lockfile has checksums after the names of packages, such as `OAuth`.
    const named = (spans: SecretSpan[]): SecretSpan[] =>
      this.syntax === "lockfile"
        ? spans.filter(({ start, end }) => !isHex(line.slice(start, end)))
        : spans;
    // If two rules find the same text, the marker names the earlier one.
    return mergeSpans(line, [
      ...this.keys.find(line, next),
      ...tokens,
      ...fromEnv,
      ...findPatterns(line),
      ...findArguments(line),
      ...named(findAssignments(line, this.syntax)),
      ...named(this.structures.flatMap((finder) => finder.find(line, next))),
      ...findEscaped(line, this.findInside),
    ]);
  }

  private readonly findInside: Finder = (text) => {
    if (this.depth === MAX_DEPTH) return [];
    const lines = text.split("\n");
    const spans: SecretSpan[] = [];
    let lineIndex = 0;
    let offset = 0;
    const scanner = new Scanner(this.prefilter.forDecoded, "unknown", this.depth + 1);
    scanner.redact(lines, (span, scanned, index) => {
      for (; lineIndex < index; lineIndex++) offset += (lines[lineIndex] as string).length + 1;
      if (scanned === lines[index])
        spans.push({ ...span, start: offset + span.start, end: offset + span.end });
    });
    return spans;
  };
}
