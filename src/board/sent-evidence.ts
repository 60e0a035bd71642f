/** Reads the evidence of an earlier record back from the text that was sent for it. */
import { type Redactor, text } from "../core/clean.js";
import { parseJson } from "../core/decode.js";
import type { Line, Source } from "../core/evidence.js";
import { emptySource, redactLines } from "../evidence/redacted.js";
import { readSentPieces } from "../ledger/calls.js";
import type { Workspace } from "../workspace/workspace.js";

const FENCED = /^<(evidence(?:-\d+)?)>\n(.*?)\n<\/\1>(?:\n|$)/s;
const ANY_FENCED = new RegExp(FENCED.source, "gms");
const HEADING = /^## (?:("(?:[^"\\]|\\.)*")|(.*?))(?: \((.*)\))?$/;
/** Such as how many look-ups are left, which held only for that request. */
const CLOSING_REMARKS = /(\n@ [^\n]*){1,2}$/;
const ROW = /^(?:@ ?(.*)|(\d*)([-+ ]?)(.*))$/s;

function parseSource(section: string, redactor: Redactor): Source | [] {
  const [heading = "", ...rows] = section.split("\n");
  const [, quoted, plain, note = ""] = HEADING.exec(heading) ?? [];
  const name = quoted ? String(parseJson(quoted)) : plain;
  if (!name || rows.length === 0) return [];
  let next = 1;
  const parsed = rows.map((row) => {
    const [, remark, digits, sign, body = ""] = ROW.exec(row) ?? [];
    // A row with no number and no mark is a tool's own remark.
    const isRemark = remark !== undefined || (!sign && row !== "");
    const mark = (isRemark ? "@" : sign || " ") as Line["mark"];
    const number = digits && !isRemark ? Number(digits) : next;
    if (mark === "+" || mark === " ") next = number + 1;
    return { mark, number, body: isRemark ? (remark ?? row) : body };
  });
  // The settings or the environment may name more secrets by now.
  const { lines: bodies } = redactLines(
    redactor,
    name,
    parsed.map(({ body }) => body),
  );
  const lines = parsed.map(({ mark, number }, at) => ({
    mark,
    number,
    text: bodies[at] ?? text``,
  }));
  const kind = lines.some(({ mark }) => mark === "+" || mark === "-") ? "diff" : "file";
  return { ...emptySource(redactor, name, kind), note: redactor.text(note), lines };
}

/** The reverse of `sourceText`. A source whose lines were not sent is left out. */
export function parseSources(body: string, redactor: Redactor): Source[] {
  return body.split(/\n(?=## )/).flatMap((section) => parseSource(section, redactor));
}

export interface SentEvidence {
  given: Source[];
  lookedUp: Source[];
  /** What a follow-up repeated of earlier turns. */
  recalled: Source[];
}

/** What the record's models were given, and what they looked up. The Head gets no code. */
export function readSentEvidence({ ledger, redactor }: Workspace, record: number): SentEvidence {
  const calls = readSentPieces(ledger(), record).filter(({ role }) => role !== "head");
  const given = new Set<string>();
  const lookedUp = new Set<string>();
  const recalled = new Set<string>();
  for (const { pieces } of calls) {
    for (const { index, 2: body = "" } of (pieces[1] ?? "").matchAll(ANY_FENCED))
      if (index > 0) recalled.add(body);
    given.add(FENCED.exec(pieces[1] ?? "")?.[2] ?? "");
    // A request's later calls repeat its first, and add the results of look-ups.
    const first = calls.find((call) => call.pieces.every((piece, at) => piece === pieces[at]));
    for (const result of pieces.slice(first?.pieces.length))
      lookedUp.add(result.replace(CLOSING_REMARKS, ""));
  }
  const parse = (bodies: Set<string>): Source[] =>
    [...bodies].flatMap((body) => parseSources(body, redactor));
  return { given: parse(given), lookedUp: parse(lookedUp), recalled: parse(recalled) };
}
