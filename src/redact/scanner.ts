import { findAssignments } from "./assignments.js";
import { COMMAND_CUE, Commands } from "./commands.js";
import { ESCAPED, findEscaped, secretInside } from "./encodings.js";
import { KEY_CUE, KeyBlocks } from "./key-blocks.js";
import { MANIFEST_CUE, Manifests } from "./manifests.js";
import { NAME_PART } from "./names.js";
import { Nesting } from "./nesting.js";
import { Pairs } from "./pairs.js";
import { findPatterns, PATTERN_CUES } from "./patterns.js";
import { anyOf, type Finder, type Follower, mask, type Span, settle } from "./span.js";
import type { Syntax } from "./syntax.js";
import { Tables } from "./tables.js";
import { findTokens, oddRuns } from "./tokens.js";

/** Most lines match none of the rules' cues, and cost this one test. */
const CUE = anyOf([NAME_PART, KEY_CUE, MANIFEST_CUE, COMMAND_CUE, ESCAPED, ...PATTERN_CUES]);
/** How many layers of escaping or encoding are looked through. */
const DEEPEST = 3;
/** A marker can change how the rest of its line reads, so a line is read again until nothing more is found. */
const MOST_READINGS = 4;

/**
 * Reads a text line by line. What it remembers comes from the redacted lines alone, and it looks at most one
 * line ahead. So a stream gives what the whole text gives, and a second redaction finds nothing new.
 */
export class Scanner {
  private readonly keys = new KeyBlocks();
  private readonly structures: Follower[] = [new Commands(), new Pairs(), new Nesting(), new Manifests(), new Tables()];
  private idle = true;

  constructor(
    private readonly findOwn: Finder,
    private readonly syntax: Syntax = "unknown",
    private readonly depth = 0,
  ) {}

  /** The result for this line depends on the next one. */
  static awaitsNext(line: string): boolean {
    return KeyBlocks.awaitsNext(line) || Pairs.awaitsNext(line);
  }

  /** Redacts the next line. `report` gets each secret, with the text in which it was found. */
  redact(raw: string, next: string, report?: (span: Span, text: string) => void): string {
    if (this.idle && !this.concerns(raw, next)) return raw;
    let line = raw;
    const following = Scanner.awaitsNext(raw) ? next : "";
    for (let reading = 0; reading < MOST_READINGS; reading++) {
      const spans = this.find(line, following);
      if (spans.length === 0) break;
      for (const span of spans) report?.(span, line);
      line = mask(line, spans);
    }
    this.keys.advance(line);
    for (const structure of this.structures) structure.advance(line);
    this.idle = this.keys.idle && this.structures.every(({ idle }) => idle);
    return line;
  }

  private concerns(line: string, next: string): boolean {
    if (CUE.test(line.toLowerCase()) || this.syntax === "secret" || this.findOwn(line).length > 0) return true;
    return line.endsWith("\\") || (next.includes("END ") && Scanner.awaitsNext(line)) || oddRuns(line).length > 0;
  }

  private find(line: string, next: string): Span[] {
    if (line.length < 4) return [];
    const own = this.findOwn(line);
    const tokens = findTokens(line, (run) => secretInside(run, this.findInside));
    if (this.keys.isPublicData(line)) return settle(line, own.concat(tokens.filter(({ sure }) => sure)));
    // Where two rules find the same place, the earlier one names it.
    const spans = this.keys.find(line, next).concat(
      tokens,
      own,
      findPatterns(line, line.toLowerCase()),
      findAssignments(line, this.syntax),
      this.structures.flatMap((structure) => structure.find(line, next)),
      findEscaped(line, this.findInside),
    );
    return spans.length > 0 ? settle(line, spans) : spans;
  }

  private readonly findInside = (text: string): Span[] => {
    if (this.depth === DEEPEST) return [];
    const scanner = new Scanner(this.findOwn, "unknown", this.depth + 1);
    const spans: Span[] = [];
    let offset = 0;
    text.split("\n").forEach((line, index, lines) => {
      scanner.redact(line, lines[index + 1] ?? "", (span, read) => {
        if (read === line) spans.push({ ...span, start: offset + span.start, end: offset + span.end });
      });
      offset += line.length + 1;
    });
    return spans;
  };
}
