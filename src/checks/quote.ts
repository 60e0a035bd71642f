import { type Clean, join, oneLine, shorten, slice, splitLines } from "../core/clean.js";
import type { Redactor } from "../core/redactor.js";

const LONGEST = 240;

export function brief(value: Clean): Clean {
  return shorten(oneLine(value), LONGEST);
}

/** `part` of `whole` as a quote. All of `whole` is redacted first, since what marks a secret may lie outside the part. */
export function excerpt(redactor: Redactor, whole: string, part: string): Clean {
  const clean = redactor.text(whole);
  const at = clean.indexOf(part);
  if (at >= 0) return brief(slice(clean, at, at + part.length));
  const first = whole.slice(0, Math.max(0, whole.indexOf(part))).split("\n").length - 1;
  return brief(join(splitLines(clean).slice(first, first + part.split("\n").length), " "));
}

/** A command line as a quote: all of it where it is short, or else the step that matters. */
export function quoteCommand(redactor: Redactor, command: string, step: string): Clean {
  return excerpt(redactor, command, command.length <= LONGEST ? command : step);
}
