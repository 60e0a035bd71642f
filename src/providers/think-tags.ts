/** How the models' chat templates mark reasoning. */
const TAGS = {
  "<think>": "</think>",
  "<thinking>": "</thinking>",
  "<thought>": "</thought>",
  "<reasoning>": "</reasoning>",
  "<seed:think>": "</seed:think>",
  "[THINK]": "[/THINK]",
  "◁think▷": "◁/think▷",
  "<|channel|>analysis": "<|end|>",
};
const OPENINGS = Object.keys(TAGS);
const CLOSING = new RegExp(
  Object.values(TAGS)
    .map((tag) => tag.replace(/\W/g, "\\$&"))
    .join("|"),
);
const LONGEST_TAG = Math.max(...Object.values(TAGS).map(({ length }) => length));

const startsWithTag = (text: string): boolean => OPENINGS.some((tag) => text.startsWith(tag));

const textAfter = (text: string, tag: RegExpExecArray): string =>
  text.slice(tag.index + tag[0].length).trimStart();

/** Strings and inline code, within one line. */
const QUOTED = /"(?:[^"\\]|\\.)*(?:"|$)|`[^`]*(?:`|$)/g;

/**
 * A real tag, not a mention: it ends its line, comes before JSON, or touches the text before it.
 */
const BARE_TAG = /<\/?think(?:ing)?>(?=\s*(?:$|\{))|(?<![\s'(])<\/?think(?:ing)?>/;

function bareTag(line: string): RegExpExecArray | null {
  if (/^( {4}|\t)/.test(line)) return null;
  const unquoted = line.replace(QUOTED, (quoted) =>
    /.["`]$/.test(quoted) ? "_".repeat(quoted.length) : quoted,
  );
  return BARE_TAG.exec(unquoted);
}

/** Some chat templates put the opening tag in the prompt, so the reply has only the closing one. */
function afterLoneClosing(text: string): string {
  let offset = 0;
  let fenced = false;
  for (const line of text.split("\n")) {
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    const tag = fenced ? null : bareTag(line);
    if (tag) return CLOSING.test(tag[0]) ? textAfter(text.slice(offset), tag) : text;
    offset += line.length + 1;
  }
  return text;
}

/** A reply without the reasoning at its start. Tags in JSON strings and in code stay. */
export function withoutReasoning(text: string): string {
  if (!startsWithTag(text.trimStart())) return CLOSING.test(text) ? afterLoneClosing(text) : text;
  const closing = CLOSING.exec(text);
  return closing ? textAfter(text, closing) : "";
}

/** Filters the reasoning out of a stream that starts with an opening tag. */
export function reasoningFilter(write: (piece: string) => void): (piece: string) => void {
  let state: "start" | "reasoning" | "answer" = "start";
  let buffer = "";
  return (piece) => {
    buffer += piece;
    if (state === "start") {
      buffer = buffer.trimStart();
      if (startsWithTag(buffer)) state = "reasoning";
      else if (!OPENINGS.some((tag) => tag.startsWith(buffer))) state = "answer";
    }
    if (state === "reasoning") {
      const closing = CLOSING.exec(buffer);
      buffer = closing ? textAfter(buffer, closing) : buffer.slice(-LONGEST_TAG);
      if (closing) state = buffer ? "answer" : "start";
    }
    if (state !== "answer" || !buffer) return;
    write(buffer);
    buffer = "";
  };
}
