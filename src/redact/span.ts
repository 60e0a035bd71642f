export interface SecretSpan {
  start: number;
  end: number;
  rule: string;
  sure?: boolean;
  /** Only its look or a word nearby speaks for it: enough to hide it, but not to report it. */
  guess?: boolean;
  /** The part that is more than a guess, if a guess made the span longer. */
  stated?: string;
  /** Part of a value over several lines, which counts as one secret. */
  block?: boolean;
}

export interface Substring {
  start: number;
  end: number;
  value: string;
}

export function substringAt(start: number, value: string): Substring {
  return { start, end: start + value.length, value };
}

export type Finder = (text: string) => SecretSpan[];

export interface MultilineFinder {
  /** It has no state, so it can skip lines that have no trigger. */
  readonly idle: boolean;
  /** It must also see lines whose only trigger is a secret's name. */
  readonly startsAtName?: boolean;
  /** For now it finds only single words, so the words before them can be shown early. */
  readonly judgesWords?: boolean;
  find(line: string, next: string): SecretSpan[];
  /** Updates the state from a redacted line. */
  advance(line: string): void;
}

export function textBefore(line: string, index: number, length: number): string {
  return line.slice(Math.max(0, index - length), index);
}

export const MARKER_START = "[REDACTED:";
const MARKER = /\[REDACTED:[a-z\d-]{1,40}\]/g;

/** The first group that took part in a match. The pattern needs the `d` flag. */
export function firstGroup(match: RegExpMatchArray): Substring {
  const group = match.findIndex((text, index) => index > 0 && text !== undefined);
  return substringAt(match.indices?.[group]?.[0] ?? 0, match[group] ?? "");
}

/**
 * All matches of a global pattern that never matches the empty string.
 * `matchAll` would copy the pattern for each line, which costs more than the search.
 */
export function matches(pattern: RegExp, line: string): RegExpExecArray[] {
  const found: RegExpExecArray[] = [];
  for (let match = matchAt(pattern, line, 0); match; match = pattern.exec(line)) found.push(match);
  return found;
}

const LONG_TEXT = "\n".repeat(1000);
const compiled = new WeakSet<RegExp>();

/**
 * Makes V8 compile the pattern to machine code at once, which it does for a long text.
 * Otherwise it first compiles for its slower interpreter, and again on the second use.
 */
export function precompile(pattern: RegExp): RegExp {
  if (compiled.has(pattern)) return pattern;
  compiled.add(pattern);
  pattern.lastIndex = LONG_TEXT.length;
  pattern.test(LONG_TEXT);
  return pattern;
}

/** The match of a sticky pattern at `index`, or the first one of a global pattern from there on. */
export function matchAt(pattern: RegExp, line: string, index: number): RegExpExecArray | null {
  precompile(pattern).lastIndex = index;
  return pattern.exec(line);
}

/** Sorts the spans, joins overlapping ones, and drops those that overlap an existing marker. */
export function mergeSpans(line: string, spans: SecretSpan[]): SecretSpan[] {
  const markers = matches(MARKER, line);
  const merged: SecretSpan[] = [];
  let markerIndex = 0;
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    let marker = markers[markerIndex];
    while (marker && marker.index + marker[0].length <= span.start) marker = markers[++markerIndex];
    if (span.end <= span.start || (marker && marker.index < span.end)) continue;
    const last = merged.at(-1);
    if (!last || last.end < span.start) merged.push({ ...span });
    else {
      if (!last.guess !== !span.guess) {
        const { start, end } = last.guess ? span : last;
        last.stated ??= line.slice(start, end);
      }
      if (span.sure && !last.sure) Object.assign(last, { rule: span.rule, sure: true });
      if (last.guess && !span.guess) Object.assign(last, { rule: span.rule, guess: false });
      last.end = Math.max(last.end, span.end);
    }
  }
  return merged;
}

export function mask(line: string, spans: SecretSpan[]): string {
  let masked = "";
  let from = 0;
  for (const { start, end, rule } of spans) {
    masked += `${line.slice(from, start)}${MARKER_START}${rule}]`;
    from = end;
  }
  return masked + line.slice(from);
}

/** An escape, a set of characters, or a sign that starts, parts or ends alternatives. */
const PATTERN_PART = /\\.|\[(?:\\.|[^\]\\])*\]|[(|)]/g;

function alternativesOf({ source }: RegExp): string[] {
  const found: string[] = [];
  let depth = 0;
  let from = 0;
  for (const { 0: part, index } of matches(PATTERN_PART, source)) {
    if (part === "(") depth++;
    else if (part === ")") depth--;
    else if (part === "|" && depth === 0) {
      found.push(source.slice(from, index));
      from = index + 1;
    }
  }
  return [...found, source.slice(from)];
}

/**
 * One global pattern for many words in many lines, grouped by first letter, which V8 searches
 * almost twice as fast. No first letter may be optional.
 */
export function anyWord(...parts: RegExp[]): RegExp {
  const endings = new Map<string, string[]>();
  for (const word of new Set(parts.flatMap(alternativesOf))) {
    const first = /^[a-z :]/.exec(word)?.[0] ?? "";
    endings.set(first, [...(endings.get(first) ?? []), word.slice(first.length)]);
  }
  const groups = [...endings].map(([first, rest]) => `${first}(?:${rest.join("|")})`);
  return new RegExp(groups.join("|"), "gm");
}

/** İ is longer in lower case, which would shift all later indexes. */
export const lowerCase = (text: string): string =>
  (text.includes("İ") ? text.replaceAll("İ", "i") : text).toLowerCase();
