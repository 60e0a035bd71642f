import * as z from "zod/mini";
import { type Clean, hashOf, type Sanitized, slice, text, toJson } from "../core/clean.js";
import { isCodeSource, type Source } from "../core/evidence.js";
import { headingOf } from "../core/source-text.js";

/** The work as one run saw it. */
export const snapshotSchema = z.object({
  /** The commit that the scope starts from. */
  commit: z.nullable(z.string()),
  /** An id of the content of each file that differs from that commit. Empty if it is deleted. */
  files: z.record(z.string(), z.string()),
  /** The diffs among the sources were made against that commit. */
  diffsApply: z.boolean(),
  /** The sources are only some of the change's files. */
  narrowed: z.optional(z.boolean()),
  sources: z.array(
    z.object({
      name: z.string(),
      /** The name before a rename. */
      previous: z.string(),
      kind: z.enum(["diff", "file", "log", "text", "transcript"]),
      /** The hash of `storedText`. The ledger has that text for diffs and files. */
      hash: z.string(),
      /** For a text, the hash of its words without the white space between them. */
      words: z.optional(z.string()),
      /** Set for a diff or a file whose lines were summarized or left out. */
      state: z.optional(z.string()),
    }),
  ),
});
export type Snapshot = Sanitized<z.infer<typeof snapshotSchema>>;
export type SnapshotSource = Snapshot["sources"][number];

/** The lines of one file that a review got as context, and the changed files that they were for. */
export const storedContextSchema = z.object({
  path: z.string(),
  from: z.array(z.string()),
  /** `lineHash` of each line. */
  lines: z.array(z.string()),
});
export type StoredContext = Sanitized<z.infer<typeof storedContextSchema>>;

export const lineHash = (line: string): Clean => slice(hashOf(line.trim()), 0, 6);

export const storedTextSchema = z.object({
  kind: z.string(),
  heading: z.string(),
  lines: z.array(z.tuple([z.enum(["+", "-", " ", "@"]), z.number(), z.string()])),
});

/** All that a model gets of a source, as JSON. */
export function storedText(source: Source): Clean {
  const lines = source.lines.map(({ mark, number, text }) => [mark, number, text]);
  return toJson({ kind: source.kind, heading: headingOf(source), lines });
}

const hashes = new WeakMap<Source, Clean>();

export function sourceHash(source: Source): Clean {
  const hash = hashes.get(source) ?? hashOf(storedText(source));
  hashes.set(source, hash);
  return hash;
}

export function snapshotSource(source: Source): SnapshotSource {
  const { name, previous = name, kind } = source;
  const words = (): string[] => source.lines.flatMap((line) => line.text.match(/\S+/g) ?? []);
  return {
    name,
    previous,
    kind,
    hash: sourceHash(source),
    ...(kind === "text" && { words: hashOf(words()) }),
    ...(isCodeSource(source) && source.state !== "whole" && { state: text`${source.state}` }),
  };
}

/** The names of the diffs and files that a review got and that today's evidence lacks. */
export function sourcesThatLeft(earlier: Snapshot, today: Snapshot): Clean[] {
  const present = new Set(today.sources.flatMap(({ name, previous }) => [name, previous]));
  return earlier.sources
    .filter((one) => isCodeSource(one) && !present.has(one.name))
    .map(({ name }) => name);
}
