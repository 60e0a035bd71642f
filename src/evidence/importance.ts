import type { Source } from "../core/evidence.js";
import { isDocs, servesTests } from "../core/file-kinds.js";

function rankOf({ name, state }: Source): number {
  if (state === "summarized") return 3;
  if (servesTests(name)) return 1;
  return isDocs(name) ? 2 : 0;
}

/** Source, then tests, then docs, then what is only summarized. */
export function byImportance(sources: Source[]): Source[] {
  const ranked = sources.map((source) => ({ source, rank: rankOf(source) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ source }) => source);
}
