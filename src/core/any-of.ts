/** One pattern that matches whatever any of the parts does. The parts' own flags are dropped. */
export function anyOf(flags: string, ...parts: RegExp[]): RegExp {
  return new RegExp(parts.map((part) => part.source).join("|"), flags);
}
