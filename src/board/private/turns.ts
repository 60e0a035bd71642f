/** Finds the turns whose answers may come from a file that is private today. */

import { text } from "../../core/clean.js";
import type { Source } from "../../core/evidence.js";
import type { Result } from "../../core/result.js";
import { findRecords } from "../../ledger/records.js";
import { pathWords } from "../../transcripts/digest/mentions.js";
import { NOT_SHOWN } from "../../transcripts/digest/private-steps.js";
import type { Inputs } from "../inputs.js";
import type { RunContext } from "../run.js";
import { readSentEvidence, type SentEvidence } from "../sent-evidence.js";
import { privateNames } from "./names.js";

export interface SentTurn extends SentEvidence {
  record: Result;
}

export interface PrivateParts {
  /** The sources that are not sent again. */
  hidden: Set<string>;
  /** The turns whose models' words are not sent again. */
  silenced: Set<Result>;
  /** The private sources that those models had seen. */
  causes: string[];
}

const DIGESTS = ["transcript", "agent reasoning"];
export const LEFT_OUT = text`left out, because a model that had seen a private file wrote it`;

export function readTurn(context: RunContext, record: Result): SentTurn {
  const ids = new Set([record.id, ...record.seats.map(({ reusedFrom }) => reusedFrom)]);
  const sent = [...ids].flatMap((id) => {
    const [stored] = id ? findRecords(context.ledger(), id) : [];
    return stored ? readSentEvidence(context, stored.seq) : [];
  });
  const all = (part: keyof SentEvidence): Source[] => sent.flatMap((one) => one[part]);
  return { record, given: all("given"), lookedUp: all("lookedUp"), recalled: all("recalled") };
}

/** The sources whose lines this command sends anyway. One is private only if the user named it. */
export function sentNames({ evidence }: Inputs): Set<string> {
  const sent = evidence.sources.filter(({ kind, lines }) => kind !== "transcript" && lines.length);
  return new Set(sent.map(({ name }) => name));
}

/** The files whose text a transcript's digest may hold. */
function namesInDigest({ name, lines }: Source): string[] {
  if (!DIGESTS.includes(name)) return [];
  const shown = lines.filter(({ mark, text }) => mark !== "@" && !text.includes(NOT_SHOWN));
  return shown.flatMap(({ text }) => pathWords(text)).filter((word) => /\w[./]\w/.test(word));
}

/** The record tells this too, where an answer was reused, the Head spoke, or the text was pruned. */
function namesSeen({ record, given, lookedUp, recalled }: SentTurn): string[] {
  const { coverage, context, findings } = record;
  const read = coverage.filter(({ state }) => state !== "summarized" && state !== "omitted");
  return [
    ...[...given, ...lookedUp, ...recalled].map(({ name }) => name),
    ...[...read, ...context, ...findings.filter(({ check }) => !check)].map(({ source }) => source),
  ];
}

/** `turns` are newest first. `others` are more names to look at. */
export async function findPrivateParts(
  context: RunContext,
  inputs: Inputs,
  turns: SentTurn[],
  others: string[],
): Promise<PrivateParts> {
  const given = turns.flatMap((turn) => turn.given);
  const inDigests = given.flatMap(namesInDigest);
  const kinds = await privateNames(context, inputs, [
    ...turns.flatMap(namesSeen),
    ...others,
    ...inDigests,
  ]);
  const isMarked = (name: string): boolean => kinds.get(name) === "marked";
  if (inDigests.some(isMarked)) for (const name of DIGESTS) kinds.set(name, "marked");

  // Git often ignores a file that the user names, such as a log. An answer about it is not private.
  const unasked = new Set<string>(
    [
      ...given.filter(({ kind, note }) => kind === "diff" || /^(new|context)\b/.test(note)),
      ...turns.flatMap(({ lookedUp }) => lookedUp),
    ].map(({ name }) => name),
  );
  const namedAgain = sentNames(inputs);
  const isCause = (name: string): boolean =>
    (isMarked(name) || (kinds.has(name) && unasked.has(name))) && !namedAgain.has(name);

  const silenced = new Set<Result>();
  const causes: string[] = [];
  for (const turn of turns.toReversed()) {
    const own = namesSeen(turn).filter(isCause);
    causes.push(...own);
    if (own.length > 0 || heardAny(turn, silenced, turns.at(-1)?.record)) silenced.add(turn.record);
  }
  return { hidden: new Set(kinds.keys()), silenced, causes };
}

/** Whether its model was given the words of one of these turns. The findings are those of `first`. */
function heardAny({ recalled }: SentTurn, earlier: Set<Result>, first?: Result): boolean {
  // Without the text that was sent, assume that it was.
  if (recalled.length === 0) return earlier.size > 0;
  return [...earlier].some((record) =>
    recalled.some(
      ({ name }) =>
        (name.startsWith("answer of ") && name.endsWith(` ${record.id}`)) ||
        (record === first && name.startsWith("finding ")),
    ),
  );
}
