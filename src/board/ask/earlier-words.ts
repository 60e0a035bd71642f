/** The questions, answers and findings of earlier turns, each with its heading. */
import { type Clean, join, text } from "../../core/clean.js";
import type { Finding, Result } from "../../core/result.js";
import { LEFT_OUT } from "../private/turns.js";

const labelled = (label: Clean, value: Clean | null | undefined): Clean[] =>
  value?.trim() ? [text`${label}: ${value}`] : [];

/** The question and the reply of one record. */
export function saidIn({
  id,
  command,
  question,
  answer,
  seats,
  decision,
}: Result): [Clean, Clean][] {
  const where = text`${command ?? "record"} ${id ?? text``}`;
  const rows = [
    ...seats.flatMap(({ role, summary, recommendation }) => [
      ...labelled(role, summary),
      ...labelled(text`${role} recommends`, recommendation),
    ]),
    ...(decision
      ? [
          text`The Head decided: ${decision.decision}`,
          ...labelled(text`Choice`, decision.choice),
          ...labelled(text`Rationale`, decision.rationale),
          ...labelled(text`Dissent`, decision.dissent),
          ...decision.next.flatMap((step) => labelled(text`Next`, step)),
        ]
      : []),
  ];
  return [
    [text`question of ${where}`, question],
    [text`answer of ${where}`, answer ?? join(rows, "\n")],
  ];
}

/** The user's own words, and why the reply is missing. */
export function askedIn(record: Result): [Clean, Clean][] {
  return [
    ...saidIn(record).slice(0, 1),
    [text`note on ${record.id ?? text`a record`}`, text`The answer is ${LEFT_OUT}.`],
  ];
}

/** A finding without the model's words. A verified quote is the file's own text. */
export function placeText({
  id,
  severity,
  source,
  line,
  quote,
  verified,
}: Finding): [Clean, Clean] {
  const rows = [
    text`${severity} at ${source}:${line}. Its text is ${LEFT_OUT}.`,
    ...labelled(text`Quote`, verified ? quote : null),
  ];
  return [text`place of finding ${id}`, join(rows, "\n")];
}

export function findingText(finding: Finding): [Clean, Clean] {
  const { id, number, severity, title, source, line, roles, check } = finding;
  const rows = [
    text`${severity}: ${title}`,
    text`At ${source}:${line}, raised by ${check ? text`the local check ${check}` : join(roles, ", ")}`,
    ...labelled(finding.verified ? text`Quote` : text`Quote, not found in the code`, finding.quote),
    ...labelled(text`Why`, finding.why),
    ...labelled(text`Fix`, finding.fix),
    ...labelled(text`Suggested replacement`, finding.replacement),
    ...labelled(text`A person dismissed it`, finding.dismissal),
    ...labelled(text`The Head overruled it`, finding.overruled),
    ...labelled(text`A second pass refuted it`, finding.refuted),
  ];
  return [number ? text`finding ${number}, id ${id}` : text`finding ${id}`, join(rows, "\n")];
}
