import { type Clean, type RedactedSecret, text } from "./clean.js";

export interface Line {
  /**
   * `+` added and `-` removed by a change; ` ` any other line of the source;
   * `@` our own words: a hunk's enclosing signature, or the mark of a gap or a clip.
   */
  mark: "+" | "-" | " " | "@";
  /** Its number in the source. A removed line has the number of the line now in its place. */
  number: number;
  text: Clean;
}

export const COVERAGE_STATES = ["whole", "unchanged", "summarized", "partial", "omitted"] as const;
export type CoverageState = (typeof COVERAGE_STATES)[number];
/** The causes of a `partial` or `omitted` source that have a fix of their own. */
export const GAP_CODES = ["input_limit", "ignored_by_change"] as const;
export type GapCode = (typeof GAP_CODES)[number];

/** One piece of evidence, redacted and ready to send. */
export interface Source {
  /** A path from the repository's root with forward slashes, or a name such as `stdin`. */
  name: Clean;
  kind: "diff" | "file" | "log" | "text" | "transcript";
  /** Follows the name in the heading: `new`, `renamed from a.ts`, `lines 10-40`. May be empty. */
  note: Clean;
  change?: "added" | "modified" | "deleted" | "renamed";
  /** The name before a rename. */
  previous?: Clean;
  lines: Line[];
  state: CoverageState;
  /** The rule that summarized it, what was left out, or that characters were replaced. */
  reason: Clean | null;
  code?: GapCode;
  /** Secrets taken out of `lines`, with `line` and `lastLine` as in `Line.number`. */
  hits: RedactedSecret[];
}

/** A source of our own making, with one line for each row. */
export function listSource(name: Clean, rows: Clean[]): Source {
  const lines = rows.map((row, index): Line => ({ mark: " ", number: index + 1, text: row }));
  const note = rows.length === 0 ? text`none` : text``;
  return { name, kind: "text", note, lines, state: "whole", reason: null, hits: [] };
}

export function isCodeSource({ kind }: Pick<Source, "kind">): boolean {
  return kind === "diff" || kind === "file";
}

/** A secret that the change adds. Summarized files and intermediate commits count too. */
export interface AddedSecret extends RedactedSecret {
  source: Clean;
  /** Its line, redacted and of bounded length. */
  quote: Clean;
  /** Set where a commit of the range adds it and the final state no longer has it. */
  commit?: Clean;
  /** It is in a file that is reviewed whole, and the base has it too. */
  atBase?: boolean;
}

/** Where a review of a growing transcript stopped. It holds none of its text. */
export interface TranscriptMark {
  events: number;
  /** Of those events, so that a rewritten or rewound transcript is noticed. */
  hash: string;
  /** Each call that had no result yet: its position, and the length of its output so far. */
  open: [number, number][];
}

/** For hooks. Commands that are given the same object share one read of the transcript. */
export interface TranscriptVisit {
  /** Where earlier reviews stopped. The steps that they saw are left out of the digest. */
  since?: TranscriptMark[];
  /** Set by the read: the `since` for the next visit, if this one's review succeeds. */
  marks?: TranscriptMark[];
}

/** The evidence that the user named. With nothing set, it is the work in hand. */
export interface EvidenceOptions {
  /** A branch, a commit, a range, or paths: their changes, or all of a path that has none. */
  target?: string | string[];
  /** Narrows the change to these globs. The result says nothing about other paths. */
  only?: string[];
  /** Uncommitted work against HEAD, untracked files included. */
  diff?: boolean;
  /** The index against HEAD. */
  staged?: boolean;
  /** The commits since the merge base with this ref. */
  base?: string;
  /** A commit, or a range `A..B`. */
  commit?: string;
  /** The commits up to this one that a push would publish. */
  unpushed?: string;
  /** Ids of commits that `unpushed` leaves out, with their history. By default, every remote's. */
  pushed?: string[];
  /** A file with a unified diff. */
  patch?: string;
  /** Files, `PATH:FROM-TO`, folders or globs. */
  files?: string[];
  /** A test or build log. */
  log?: string;
  /** A coding agent's transcript, or `latest`. */
  transcript?: string;
  /** The agent's last message, for a host whose transcript lags behind it. */
  finalMessage?: string;
  transcriptVisit?: TranscriptVisit;
  /** Text that the caller already holds, such as a plan, by name. It is sent as it is. */
  texts?: Record<string, string>;
  /** Adds the work in hand to the other evidence, and lets it be empty. */
  withWork?: boolean;
  /** The question itself is the evidence. */
  questionOnly?: boolean;
  /** What `-` as a file reads. If no option names `-`, it is piped input, such as a diff. */
  stdin?: AsyncIterable<Uint8Array>;
}

export interface Scope {
  kind: "work" | "diff" | "staged" | "base" | "commit" | "unpushed" | "none";
  /** For people: `work in hand: since main (1a2b3c4), uncommitted work included`. */
  label: Clean;
  /** The commit that the change is compared with. Null before a first commit, and for `none`. */
  base: Clean | null;
  /** The last commit in the scope, or HEAD under uncommitted work. */
  head: Clean | null;
}

/** The scope holds only commits, so the working tree and the index play no part in it. */
export function isCommittedScope({ kind }: { kind: string }): boolean {
  return kind === "base" || kind === "commit" || kind === "unpushed";
}

/** Small files of a project, by path from its root. No path or link leads outside the root. */
export interface ProjectFiles {
  /** They are read from the working tree, which also holds files that git ignores. */
  onDisk?: boolean;
  /** The decoded text of those that exist. */
  read(paths: string[]): Promise<Map<string, string>>;
  /** The paths of the files directly in a folder, or with `deep` at any depth, sorted. */
  list(folder: string, deep?: boolean): Promise<string[]>;
}

/** Patterns of files that are never sent, by who wrote them. */
export interface IgnorePatterns {
  user: string[];
  base: string[];
  change: string[];
  /** Those of the working tree, where the change is a commit or the index. */
  checkout?: string[];
  /** Git ignores letter case in this repository, as it does on macOS and Windows. */
  ignoreCase?: boolean;
}

export const TOOL_NAMES = ["read", "grep", "glob"] as const;
export type ToolName = (typeof TOOL_NAMES)[number];

export interface ToolSpec {
  name: ToolName;
  description: Clean;
  parameters: Record<string, unknown>;
}

export interface ToolResult {
  /** What the model gets: the bounded result, or why there is none. */
  text: Clean;
  /** The lines in `text`, for checking quotes. */
  sources: Source[];
  /** For people: `read src/pay.ts:10-80`. */
  label: Clean;
}

/** Read-only access to the scope's version of the code, such as the index for `--staged`. */
export interface Lookups {
  /** `input` is whatever the model sent. Bad input gives an explaining result and never throws. */
  run(tool: ToolName, input: unknown): Promise<ToolResult>;
  /** A whole file, or null where the tools could not read it. */
  file(path: string): Promise<Source | null>;
}

/** The versions of large files in which an earlier search found no secret, each by a stamp. */
export interface SearchedFiles {
  has(stamp: string): boolean;
  add(stamp: string): void;
}
