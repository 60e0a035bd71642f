/** Counts without splitting the text. */
export function countLines(text = ""): number {
  const lineEnd = text.includes("\n") ? "\n" : "\r";
  let count = text === "" || text.endsWith(lineEnd) ? 0 : 1;
  for (let at = text.indexOf(lineEnd); at >= 0; at = text.indexOf(lineEnd, at + 1)) count++;
  return count;
}
