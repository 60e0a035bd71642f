const FRONT_MATTER = /^(\s*---[ \t]*\n(?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** A Markdown file's two parts. `head` starts where the file does, so its line numbers are the file's. */
export function splitFrontMatter(text: string): { head: string; body: string } {
  const [whole = "", head = ""] = FRONT_MATTER.exec(text) ?? [];
  return { head, body: text.slice(whole.length).trim() };
}
