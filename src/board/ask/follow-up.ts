/** What a follow-up sends besides its own question: what was said, and the code concerned. */
import { type Clean, hashOf, join, splitLines, text } from "../../core/clean.js";
import { listSource, type Source } from "../../core/evidence.js";
import { Fault } from "../../core/fault.js";
import type { Finding } from "../../core/result.js";
import { stands } from "../../core/verdict.js";
import { formatCount } from "../../core/wording.js";
import { excerpt } from "../../evidence/redacted.js";
import { findQuote } from "../../findings/quotes.js";
import type { Inputs } from "../inputs.js";
import { quoteRemover } from "../private/names.js";
import { findPrivateParts, readTurn, type SentTurn } from "../private/turns.js";
import type { ResultPart, RunContext } from "../run.js";
import { MAX_LISTED, quoteToSend } from "../turns/request.js";
import { askedIn, findingText, placeText, saidIn } from "./earlier-words.js";
import type { Thread } from "./thread.js";

const LINES_AROUND = 25;
const MAX_NAMED = 5;

export interface FollowUp {
  /** What was said in each turn, newest first. */
  said: Source[][];
  /** The findings that the conversation is about. */
  findings: Source[];
  /** The most needed first. */
  code: Source[];
  result: ResultPart;
}

export function nameSome(names: string[]): string {
  const unique = [...new Set(names)];
  const more = unique.length > MAX_NAMED ? ` and ${unique.length - MAX_NAMED} more` : "";
  return unique.slice(0, MAX_NAMED).join(", ") + more;
}

const withNote = (source: Source, when: Clean): Source => ({
  ...source,
  note: join([when, source.note].filter(Boolean), "; "),
});

/** The lines around each finding in the working tree. Findings that are close share an excerpt. */
async function codeNow({ evidence }: Inputs, findings: Finding[]): Promise<Source[]> {
  const excerpts: Source[] = [];
  for (const finding of findings) {
    const file = await evidence.lookups?.file(finding.source);
    if (!file || file.lines.length === 0) continue;
    const found = findQuote(finding.quote, [file], finding);
    const first = Math.min(found?.line ?? finding.line, file.lines.length);
    const last = found?.lastLine ?? first;
    const hasLine = (number: number): boolean =>
      excerpts.some(
        ({ name, lines }) => name === file.name && lines.some((line) => line.number === number),
      );
    if (found && hasLine(first) && hasLine(last)) continue;
    const lines = excerpt(file, Math.max(1, first - LINES_AROUND), last + LINES_AROUND);
    const gone = text`as it is now, without the quote of ${finding.id}`;
    excerpts.push(withNote(lines, found ? text`as it is now` : gone));
  }
  return excerpts;
}

/** What the turns sent, newest first, and then what they looked up. Each text comes once. */
function codeThen(turns: SentTurn[]): Source[] {
  const sent = turns.map(({ record, given, lookedUp }) => {
    const id = record.id ?? text``;
    return {
      given: given.map((source) => withNote(source, text`as sent then, in ${id}`)),
      lookedUp: lookedUp.map((source) => withNote(source, text`as looked up then, in ${id}`)),
    };
  });
  const unique = new Map<string, Source>();
  for (const source of [
    ...sent.flatMap((one) => one.given),
    ...sent.flatMap((one) => one.lookedUp),
  ])
    if (!unique.has(contentKey(source))) unique.set(contentKey(source), source);
  return [...unique.values()];
}

const contentKey = ({ name, lines }: Source): string =>
  hashOf(
    name,
    lines.map((line) => line.text),
  );

function dismissalNotices(findings: Finding[]): string[] {
  const [first, second] = findings.filter(stands);
  if (!first) return [];
  const name = second ? "NUMBER" : (first.number ?? first.id);
  const command = `advisor dismiss ${name} --why "the reason"`;
  return [`A follow-up clears no finding. If one is wrong, a person can dismiss it: ${command}`];
}

/** Reads what a thread said and sent, without what is private today. */
export async function loadFollowUp(
  context: RunContext,
  inputs: Inputs,
  { turns, finding }: Thread,
): Promise<FollowUp> {
  const raised = finding ? [finding] : (turns.at(-1)?.findings ?? []);
  const sent = turns.map((turn) => readTurn(context, turn));
  const then = codeThen(sent);
  const places = raised.map(({ source }) => source);
  const { hidden, silenced, causes } = await findPrivateParts(context, inputs, sent, places);
  if (finding && hidden.has(finding.source)) {
    const message = `That finding is in ${finding.source}, which is now ignored or private.`;
    throw new Fault("missing_evidence", message, "Ask a new question, without -c or --about.");
  }
  const findings = raised.filter(({ source }) => !hidden.has(source));
  const withoutQuotes = quoteRemover([
    ...then.flatMap(({ name, lines }) => (hidden.has(name) ? lines.map((line) => line.text) : [])),
    ...raised.flatMap(({ source, quote }) => (hidden.has(source) ? splitLines(quote) : [])),
  ]);
  const asSource = ([name, said]: [Clean, Clean]): Source | [] =>
    said.trim() ? listSource(name, splitLines(context.redactor.text(withoutQuotes(said)))) : [];

  // A confined caller gets no input that only the command line could have named.
  const files = context.confined ? ((await inputs.evidence.repoFiles?.files()) ?? new Map()) : null;
  const isShared = ({ name }: Source): boolean => !hidden.has(name) && (files?.has(name) ?? true);
  const recent = `${inputs.question} ${turns[0]?.answer ?? ""}`;
  const isNeeded = ({ name }: Source): boolean =>
    findings.some(({ source }) => source === name) || recent.includes(name);
  // Of the review behind one finding, only that finding's file is concerned.
  const asked = sent.filter(({ record }) => record.command === "ask");
  const own = new Set(finding ? codeThen(asked).map(contentKey) : []);
  const concerned = then.filter(
    (source) => !finding || isNeeded(source) || own.has(contentKey(source)),
  );
  const shared = concerned.filter(isShared);
  const now = await codeNow(inputs, findings.slice(0, MAX_LISTED));
  const code = [...now, ...shared.filter(isNeeded), ...shared.filter((one) => !isNeeded(one))];
  const sentAnyway = new Set(inputs.evidence.sources.map(contentKey));

  const keptBack = [
    ...concerned
      .filter((source) => !isShared(source) && !sentAnyway.has(contentKey(source)))
      .map(({ name }) => name),
    ...raised.map(({ source }) => source).filter((name) => hidden.has(name)),
  ];
  const notices = dismissalNotices(findings);
  if (keptBack.length > 0)
    notices.push(`Not sent again, because it is ignored or private: ${nameSome(keptBack)}.`);
  if (silenced.size > 0) {
    const what = `The models' words in ${formatCount(silenced.size, "earlier turn")} were left out`;
    notices.push(`${what}, because they may come from what is private: ${nameSome(causes)}.`);
  }
  const first = turns.at(-1);
  const describe = (one: Finding): [Clean, Clean] =>
    first && silenced.has(first) && !one.check
      ? placeText(one)
      : findingText(finding ? one : { ...one, quote: quoteToSend(one) });
  return {
    said: turns.map((turn) =>
      (silenced.has(turn) ? askedIn(turn) : saidIn(turn)).flatMap(asSource),
    ),
    findings: findings.map(describe).flatMap(asSource),
    code:
      context.options.context === false
        ? []
        : code.filter((source) => !sentAnyway.has(contentKey(source))),
    result: { notices },
  };
}
