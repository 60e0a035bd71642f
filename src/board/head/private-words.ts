/** Keeps from the Head what earlier models said after they had seen a file that is private today. */
import { text } from "../../core/clean.js";
import type { Finding, Result } from "../../core/result.js";
import { markedPrivate } from "../../workspace/rules.js";
import type { Inputs } from "../inputs.js";
import { findPrivateParts, LEFT_OUT, readTurn, sentNames } from "../private/turns.js";
import type { RunContext } from "../run.js";

export async function sawPrivateFile(
  context: RunContext,
  inputs: Inputs,
  record: Result,
): Promise<boolean> {
  const turns = [readTurn(context, record)];
  return (await findPrivateParts(context, inputs, turns, [])).causes.length > 0;
}

/** A finding in a private file keeps only its severity and its place. */
export async function withoutPrivateText(inputs: Inputs, findings: Finding[]): Promise<Finding[]> {
  const named = sentNames(inputs);
  const others = findings.filter(({ source, check }) => !check && !named.has(source));
  const hidden = await markedPrivate(
    inputs,
    others.map(({ source }) => source),
  );
  const blank = { title: LEFT_OUT, quote: text``, why: text``, fix: text``, refuted: undefined };
  return findings.map((one) => (!one.check && hidden.has(one.source) ? { ...one, ...blank } : one));
}
