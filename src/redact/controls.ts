// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are this file's subject

const SUSPECT = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]/;
/** Control sequences, strings such as titles and links, then short escapes. None reaches over a line's end. */
const ESCAPE =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\x9d\n]*(?:\x07|\x9c|\x1b\\)|\x1b[ -/]*[0-~]/g;
/** These move the cursor, so the text on their two sides is not one word. */
const BREAK = /(?<=\S)[\r\v\f\x85]+(?=[^\s\x85])/g;
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\ufeff]/g;
const BIDIRECTIONAL = /[\u202a-\u202e\u2066-\u2069]/g;

/** Text that a terminal can only print: no escape, no control but tab and line feed, no hidden change of direction. */
export function stripControls(raw: string): string {
  if (!SUSPECT.test(raw)) return raw;
  return raw
    .replace(ESCAPE, "")
    .replace(BREAK, " ")
    .replace(CONTROL, "")
    .replace(BIDIRECTIONAL, (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase()}>`);
}
