import { Fault } from "../core/fault.js";
import { countLines } from "../core/lines.js";
import { formatCount, formatNumber } from "../core/wording.js";

const MB = 2 ** 20;
/** Far above any context window. `fit` does the exact check, in tokens. */
export const MAX_EVIDENCE_BYTES = 8 * MB;
/** Both versions of all changed text files, which are in memory together. */
export const MAX_CHANGE_BYTES = 64 * MB;
/** A line takes far more memory than its text. This bounds one file, and the evidence as a whole. */
export const MAX_LINES = 400_000;
/** The large files of a change, which are searched for secrets piece by piece. */
export const MAX_SEARCHED_BYTES = 4096 * MB;
export const MAX_COMMITS = 5000;
const FILES_NAMED = 5;

export function sizeText(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  return bytes < MB
    ? `${Math.round(bytes / 1024)} KB`
    : `${formatNumber(Math.round(bytes / MB))} MB`;
}

const NARROW = "Narrow it with --staged, --commit, -f PATH:FROM-TO or the `ignore` setting.";
const LEAVE_OUT =
  "Send only the part that matters, or leave the file out with the `ignore` setting. " +
  "--log takes a log of any size.";

export function tooLarge(message: string, fix = NARROW): Fault {
  return new Fault("input_too_large", message, fix);
}

export const hasTooManyLines = (text = ""): boolean =>
  text.length > MAX_LINES && countLines(text) > MAX_LINES;

/** Adds up sizes by name, and throws as soon as the total is over the limit. */
type Meter = (name: string, size: number) => void;

export function sizeMeter(what: string, limit: number, show = sizeText, fix = NARROW): Meter {
  const sizes = new Map<string, number>();
  let total = 0;
  return (name, size) => {
    sizes.set(name, (sizes.get(name) ?? 0) + size);
    total += size;
    if (total <= limit) return;
    const largest = [...sizes].sort((a, b) => b[1] - a[1]).slice(0, FILES_NAMED);
    const list = largest.map(([file, size]) => `${file} (${show(size)})`).join(", ");
    const message = `${what} is over the limit of ${show(limit)}. The largest so far: ${list}.`;
    throw tooLarge(message, fix);
  };
}

export function lineMeter(what: string): Meter {
  return sizeMeter(what, MAX_LINES, (lines) => formatCount(lines, "line"), LEAVE_OUT);
}

/** Bounds both the bytes and the lines of texts that are sent whole. */
export function textMeter(what: string): (name: string, text: string) => void {
  const [addBytes, addLines] = [sizeMeter(what, MAX_EVIDENCE_BYTES), lineMeter(what)];
  return (name, text) => {
    addBytes(name, text.length);
    addLines(name, countLines(text));
  };
}
