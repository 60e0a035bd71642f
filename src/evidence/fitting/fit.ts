import { oneLine, text } from "../../core/clean.js";
import type { Source } from "../../core/evidence.js";
import { Fault } from "../../core/fault.js";
import { isDocs } from "../../core/file-kinds.js";
import { FENCE_TOKENS, isListedOnly, tokensOf, totalTokens } from "../../core/source-text.js";
import { formatCount, formatNumber } from "../../core/wording.js";
import { piecesOf } from "./cut.js";
import { split } from "./split.js";

export interface FitOptions {
  /** The most tokens that one request may have. */
  limit: number;
  /** The tokens of the prompt around the evidence. */
  overhead: number;
  mode: "whole" | "split" | "partial";
  /** False for a command that has no `--split`. */
  canSplit?: boolean;
}

export interface FittedEvidence {
  /** The sources of each request. */
  parts: Source[][];
  /** Every source once, in order, with its final state. */
  coverage: Source[];
}

const TABLE_ROWS = 12;
const RAISE_LIMIT =
  "raise the limit with `advisor settings set limits.maxInputTokens N` " +
  "if the model's window allows";

function tokenTable(sources: Source[], overhead: number): string {
  const largest = sources.toSorted((a, b) => tokensOf(b) - tokensOf(a));
  const rest = largest.splice(TABLE_ROWS);
  const rows: [number, string][] = largest.map((source) => [
    tokensOf(source),
    oneLine(source.name),
  ]);
  if (rest.length > 0) rows.push([totalTokens(rest), `(${formatCount(rest.length, "more file")})`]);
  rows.push([overhead, "(the instructions and the question)"]);
  const width = Math.max(...rows.map(([tokens]) => formatNumber(tokens).length));
  return rows
    .map(([tokens, name]) => `  ${formatNumber(tokens).padStart(width)}  ${name}`)
    .join("\n");
}

function tooLarge(
  sources: Source[],
  { limit, overhead, mode, canSplit = true }: FitOptions,
): Fault {
  const inParts = canSplit ? "Review it in parts with --split, send" : "Send";
  const fixed = overhead + (sources.length > 0 ? FENCE_TOKENS : 0);
  const message =
    `The request needs about ${formatNumber(fixed + totalTokens(sources))} tokens, ` +
    `and the input limit is ${formatNumber(limit)}. Tokens by file:`;
  const advice =
    mode === "whole" && fixed < limit
      ? `${inParts} what fits with --partial, narrow the scope (-f, --staged, --commit)`
      : "The instructions and the question leave no room for evidence. Shorten the question";
  const fix = `${advice}, or ${RAISE_LIMIT}.`;
  return new Fault("input_too_large", `${message}\n${tokenTable(sources, fixed)}`, fix);
}

/** Fits the evidence into the input limit, or throws. `coverage` reports every cut. */
export function fit(sources: Source[], options: FitOptions): FittedEvidence {
  const room = options.limit - options.overhead - (sources.length > 0 ? FENCE_TOKENS : 0);
  if (totalTokens(sources) <= room) return { parts: [sources], coverage: sources };
  if (options.mode === "split" && room > 0) {
    const parts = split(sources, room);
    if (parts) return { parts, coverage: sources };
  }
  if (options.mode === "partial" && room > 0) {
    const { part, coverage } = takePart(sources, room);
    if (!part.every(isListedOnly)) return { parts: [part], coverage };
  }
  throw tooLarge(sources, options);
}

/** Send fewer sources rather than give each fewer tokens than this. */
const MIN_SHARE = 300;
/** Reserved for the headings of omitted sources, so the model knows what it has not seen. */
const LIST_SHARE = 1 / 20;

function omitted(source: Source): Source {
  return isListedOnly(source)
    ? source
    : {
        ...source,
        lines: [],
        hits: [],
        state: "omitted",
        reason: text`over the input limit`,
        code: "input_limit",
      };
}

export function firstPiece(source: Source, room: number): Source | undefined {
  const label = (_first: number, last: number): Partial<Source> => ({
    state: "partial",
    reason: text`cut at line ${last} by the input limit`,
    code: "input_limit",
  });
  const [first] = piecesOf(source, room, label);
  return first;
}

/**
 * Takes what fits in `room` tokens. Small sources go first, so a huge one cannot push them out.
 * Then come the others in order, and last the starts of those that did not fit whole.
 */
function takePart(sources: Source[], room: number): { part: Source[]; coverage: Source[] } {
  const taken = new Map<Source, Source>();
  const forList = Math.floor(room * LIST_SHARE);
  let left = room - forList;
  const take = (source: Source, sent: Source | undefined, allowed: number): boolean => {
    if (!sent || tokensOf(sent) > allowed) return false;
    taken.set(source, sent);
    left -= tokensOf(sent);
    return true;
  };

  // Docs get only the room that all the rest leaves.
  const isLast = (source: Source): boolean => isDocs(source.name);
  for (const group of [sources.filter((source) => !isLast(source)), sources.filter(isLast)]) {
    const waiting = (): Source[] => group.filter((source) => !taken.has(source));
    const evenShare = left / group.length;
    for (const source of group) take(source, source, evenShare);

    // After a source is skipped, reserve half of the remaining tokens for it.
    let reserved = 0;
    for (const source of waiting())
      if (!take(source, source, left - reserved)) reserved ||= left / 2;

    const rest = waiting();
    for (const [index, source] of rest.entries()) {
      const count = rest.length - index;
      const share = Math.min(left, Math.max(MIN_SHARE, Math.floor(left / count)));
      if (!take(source, source, share)) take(source, firstPiece(source, share), share);
    }
  }

  left += forList;
  for (const source of sources) if (!taken.has(source)) take(source, omitted(source), left);
  return {
    part: sources.flatMap((source) => taken.get(source) ?? []),
    coverage: sources.map((source) => taken.get(source) ?? omitted(source)),
  };
}
