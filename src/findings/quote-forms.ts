/** The ways in which a model changes text that it copies. */

const FENCE = /^\s*```[\w+#-]*\n(.*)\n\s*```\s*$/s;
const WRAPPED = /^\s*(?:`(.*)`|["“](.*)["”]|\*\*(.*)\*\*)\s*$/s;
const ESCAPE = /\\[nt"'\\]|\\u([\da-fA-F]{4})|&(?:lt|gt|amp|quot|apos|#39);/g;
const ESCAPED: Record<string, string> = {
  "\\n": "\n",
  "\\t": "\t",
  "&lt;": "<",
  "&gt;": ">",
  "&amp;": "&",
  "&quot;": '"',
  "&apos;": "'",
  "&#39;": "'",
};

/** The quote as it is, then without a fence or marks around it, then without escapes. */
export function formsOf(quote: string): string[] {
  const bare = (FENCE.exec(quote) ?? WRAPPED.exec(quote))?.slice(1).find(Boolean) ?? quote;
  const unescaped = bare.replace(ESCAPE, (found, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[found] ?? found.slice(1)),
  );
  return [...new Set([quote, bare, unescaped])];
}

/** Dots on a line of their own, perhaps in brackets, in a comment or after a diff's mark. */
const DOTS_LINE = /^[-+]?(?:\/\/|#|--|\/\*|<!--)?\[?(?:\.{3,8}|[…⋮]{1,2})\]?(?:\*\/|-->)?$/;
/** Words beside such dots that only say so, as in `// ... rest unchanged ...`. */
const OMISSION_WORDS =
  /\b(?:\d+|rest|of|the|is|existing|other|more|same|code|lines?|unchanged|omitted|skipped|snip|truncated)\b|[\s()]/gi;
/** Dots within a line. `...rest` and `"Loading..."` are code. */
const INLINE_DOTS = /\[(?:\.{3}|…)\]|(?<![\w.])(?:\.{3}|…)(?![\w$.])|(?:\.{3}|…)$/;

export interface QuotePart {
  text: string;
  /** The dots before it were within a line. */
  inline: boolean;
}

/** The parts of a quote between the dots that stand for text left out. */
export function partsOf(quote: string): QuotePart[] {
  const parts: QuotePart[] = [{ text: "", inline: false }];
  for (const row of quote.split(/\r\n?|\n/)) {
    if (DOTS_LINE.test(row.replace(OMISSION_WORDS, ""))) {
      parts.push({ text: "", inline: false });
      continue;
    }
    const [first, ...others] = row.trimEnd().split(INLINE_DOTS);
    (parts.at(-1) as QuotePart).text += `\n${first}`;
    const isInside = (text: string): boolean => Boolean(first?.trim() && text.trim());
    for (const text of others) parts.push({ text, inline: isInside(text) });
  }
  return parts.filter(({ text }) => text.trim() !== "");
}
