import type { Clean, Redactor } from "../core/clean.js";
import { anyOf } from "../core/search.js";
import { firstFlag } from "./commands.js";
import { ANY_CONTROL, stripControls } from "./controls.js";
import { rowsIn } from "./lists.js";
import { namesIn } from "./names.js";
import { OTHER_TRIGGER } from "./prefilter.js";
import { Scanner } from "./scanner.js";
import { chosenOf, likenessForHiding } from "./shapes.js";
import { lowerCase } from "./span.js";
import { tokenRuns } from "./tokens.js";
import { valuesOf } from "./unexplained.js";
import { valuesIn } from "./words.js";

/** The rest of a longer line waits for its end, so that the time stays linear. */
const MAX_EARLY_LENGTH = 2000;
/** A value whose name may come later: in the next entry, or in an SQL insert on the same line. */
const NAMED_LATER = anyOf("i", /(?:value|default)["']? *[:=]|<\w+>/, /\((?:[^()]|\(\))*(?:[,']|$)/);
/** After a secret's name, these can start a value of several words. An apostrophe cannot. */
const OPENS_VALUE = /[=:：>"`„“«「]|'(?!(?<=[a-z]')(?:[stdm]|re|ll|ve)\b)/;
const VALUE_REACH = 100;
/** Chinese and Japanese have no spaces, so each character may end a word. */
const IDEOGRAPHS = /^[a-zA-Z\u3001-\u9fff\uff0c]*[\u3001-\u9fff\uff0c]/;

function wholeWords(text: string): string {
  const end = text.lastIndexOf(" ") + 1;
  const ideographs = IDEOGRAPHS.exec(text.slice(end))?.[0];
  return text.slice(0, end + (ideographs && namesIn(text).length === 0 ? ideographs.length : 0));
}

/** The places in an unfinished line from which its rest may still reveal a secret. */
function doubtsIn(line: string): number[] {
  const afterNames = namesIn(line).map(({ end }) => {
    const at = line.slice(end, end + VALUE_REACH).search(OPENS_VALUE);
    return at < 0 ? at : end + at;
  });
  const values = valuesIn(line, "unknown").filter(({ value }) => likenessForHiding(value) > 0);
  const chosen = valuesOf(line).filter(({ value }) => chosenOf(value) > 0);
  return [
    line.search(ANY_CONTROL),
    line.search(NAMED_LATER),
    lowerCase(line).search(OTHER_TRIGGER),
    firstFlag(line),
    ...afterNames,
    ...[...values, ...chosen, ...rowsIn(line)].map(({ start }) => start),
    ...tokenRuns(line).map(({ index }) => index),
  ].filter((index) => index >= 0);
}

function endsInsideOf(text: string, secret: string): boolean {
  for (let at = Math.max(0, text.length - secret.length); at < text.length; at++) {
    if (secret.startsWith(text.slice(at))) return true;
  }
  return false;
}

/**
 * Redacts text that arrives in pieces, with the same result as for the whole text. Words are
 * released early up to the first one that later text could turn into a secret. That word and the
 * rest of its line wait for the line's end. `knownSecrets` are the environment's values.
 */
export function openStream(
  scanner: Scanner,
  knownSecrets: string[],
): ReturnType<Redactor["stream"]> {
  let unfinished = "";
  /** How much of the unfinished line is released. */
  let released = 0;
  /** Holds the last complete line, if its result depends on the next one. */
  let waiting: string[] = [];

  function releaseWords(): string {
    if (waiting.length > 0 || unfinished.length > MAX_EARLY_LENGTH) return "";
    const line = wholeWords(unfinished);
    if (line.length <= released) return "";
    const safe = wholeWords(line.slice(0, Math.min(scanner.peek(line), ...doubtsIn(line))));
    if (knownSecrets.some((secret) => endsInsideOf(safe, secret))) return "";
    const words = safe.slice(released);
    released += words.length;
    return words;
  }

  function releaseLines(text: string, isLast: boolean): string {
    const lines = waiting.concat(stripControls(text).split("\n"));
    waiting = isLast ? [] : lines.slice(-1).filter(Scanner.needsNextLine);
    const redacted = scanner.redact(lines, undefined, lines.length - waiting.length);
    if (redacted.length === 0) return "";
    const rest = redacted.join("\n").slice(released);
    released = 0;
    return isLast ? rest : `${rest}\n`;
  }

  return {
    push(piece) {
      const end = piece.lastIndexOf("\n");
      const lines = end < 0 ? "" : releaseLines(unfinished + piece.slice(0, end), false);
      unfinished = end < 0 ? unfinished + piece : piece.slice(end + 1);
      return (lines + releaseWords()) as Clean;
    },
    end() {
      const rest = releaseLines(unfinished, true);
      unfinished = "";
      return rest as Clean;
    },
  };
}
