export function isComment(line: string): boolean {
  return /^\s*(\/\/|\/\*|\*( |\/|$)|#(?![[!]|include|define|if|endif|pragma))/.test(line);
}
