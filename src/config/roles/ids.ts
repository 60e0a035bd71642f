/** A role's id from a file's name or from what the user typed: lower case, with a dash between words. */
export function idOf(name: string): string {
  const words = name
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join("-") ?? "";
}

/** Oh My Pi's slug. Every entry of its roster is a specialist, so none may take the advisor's or the Head's id. */
export function watchdogId(name: string): string {
  const slug =
    name
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-") ?? "advisor";
  return slug === "advisor" || slug === "head" ? `watchdog-${slug}` : slug;
}
