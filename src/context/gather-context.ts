/** Gathers, with no model, the code that a reviewer of a change would look up. */
import type { Block } from "../code/blocks.js";
import { type Clean, join, type Redactor, text } from "../core/clean.js";
import type { Scope, Source } from "../core/evidence.js";
import { isCode } from "../core/file-kinds.js";
import type { RepoFiles } from "../evidence/repo-files.js";
import { CodeFile, readCode } from "./code-file.js";
import { findUses } from "./find-uses.js";
import { editedSnippets, nameSnippets, type Snippet } from "./snippets.js";
import { type EditedFile, touchedNames } from "./touched-names.js";
import { withChosenLines } from "./with-lines.js";

export interface ContextRequest {
  repoFiles: RepoFiles;
  redactor: Redactor;
  scope: Scope;
  /** The sources of one request. */
  sources: Source[];
  maxTokens: number;
  /** The model has tools, and can ask for what the context lacks. */
  canLookUp: boolean;
}

export interface GatheredContext {
  /** The request's sources with more of their unchanged lines, and then the other files' lines. */
  sources: Source[];
  /** Each file that context came from, with its lines and the changed files that they are for. */
  files: { source: Source; lines: number[]; from: string[] }[];
  /** Tells the model which names' uses it has all seen. May be empty. */
  summary: Clean;
}

/** These bound the time on large changes and repositories. */
const LIMITS = { editedFiles: 24, names: 40, parsedLength: 80_000 };
/** The edited functions leave at least this share of the tokens to the rest. */
const OTHER_CODE_SHARE = 0.45;
/** A less useful snippet is not worth its tokens, even where there is room. */
const MIN_SCORE = { withLookups: 0.12, without: 0.03 };
/** For the heading of a file, or for the gap and the signature before a snippet. */
const OVERHEAD = { file: 20, snippet: 12, summary: 100 };

/** A patch may be about another version of the file. */
function isVersionOf({ lines }: CodeFile, source: Source): boolean {
  const kept = source.lines.filter(({ mark }) => mark === "+" || mark === " ");
  const same = kept.filter(({ number, text }) => lines[number - 1]?.trim() === text.trim());
  return same.length >= 0.8 * kept.length;
}

async function readEditedFiles({ repoFiles, sources }: ContextRequest): Promise<EditedFile[]> {
  const diffs = sources
    .filter(({ kind, state, name }) => kind === "diff" && state === "whole" && isCode(name))
    .slice(0, LIMITS.editedFiles);
  const files = await readCode(
    repoFiles,
    diffs.map(({ name }) => name),
  );
  const edited: EditedFile[] = [];
  let mayParse = LIMITS.parsedLength;
  for (const source of diffs) {
    const read = files.find(({ path }) => path === source.name);
    const file = read && isVersionOf(read, source) ? read : new CodeFile(source.name, []);
    const blocks = new Map<Block, number[]>();
    for (const { mark, number, text: line } of file.lines.length > 0 ? source.lines : []) {
      const at = number - 1;
      if (mark === "+" || mark === " ") file.shown.add(at);
      if (mark === " " || mark === "@" || source.change === "added" || line.trim() === "") continue;
      mayParse -= await file.parseAround(at, mayParse);
      const block = file.blockAt(at);
      // Removed lines have the number of the line after them, which may start another function.
      if (
        !block ||
        (mark === "-" &&
          at <= block.start &&
          !source.lines.some((one) => one.mark === "+" && one.number === number))
      )
        continue;
      blocks.set(block, [...(blocks.get(block) ?? []), at]);
    }
    edited.push({ source, file, blocks });
  }
  return edited;
}

/** Chooses the snippets that are most useful for their size, and returns the tokens used. */
function choose(snippets: Snippet[], maxTokens: number, chosen: Snippet[]): number {
  const costOf = ({ file, lines }: Snippet): number => {
    const cost = file.cost(lines);
    return (
      cost && cost + (file.shown.size > 0 ? OVERHEAD.snippet : OVERHEAD.snippet + OVERHEAD.file)
    );
  };
  const ranked = snippets
    .map((snippet) => ({
      snippet,
      value: snippet.score / Math.sqrt(Math.max(costOf(snippet), 80)),
    }))
    .sort((a, b) => b.value - a.value);
  let used = 0;
  for (const { snippet } of ranked) {
    const cost = costOf(snippet);
    if (cost === 0 || used + cost > maxTokens) continue;
    used += cost;
    snippet.file.choose(snippet.lines);
    chosen.push(snippet);
  }
  return used;
}

export async function gatherContext(request: ContextRequest): Promise<GatheredContext> {
  const { redactor, sources } = request;
  const edited = await readEditedFiles(request);
  const found = await findUses(request, edited, touchedNames(edited).slice(0, LIMITS.names));
  const ofEdits = edited.flatMap(editedSnippets);
  const chosen: Snippet[] = [];
  const maxTokens = request.maxTokens - OVERHEAD.summary;
  const minScore = request.canLookUp ? MIN_SCORE.withLookups : MIN_SCORE.without;
  const isUseful = ({ score }: Snippet): boolean => score >= minScore;
  const used = choose(ofEdits.filter(isUseful), maxTokens * (1 - OTHER_CODE_SHARE), chosen);
  const ofNames = [...found].flatMap(([touched, { uses, unread }]) =>
    nameSnippets(touched, uses, [...uses.values()].flat().length + unread, minScore),
  );
  choose(
    [...ofNames, ...ofEdits.map((one) => ({ ...one, score: one.score / 2 }))].filter(isUseful),
    maxTokens - used,
    chosen,
  );

  const files = [...new Set([...edited.map(({ file }) => file), ...chosen.map(({ file }) => file)])]
    .filter((file) => file.lines.length > 0)
    .map((file) => {
      const diff = edited.find((one) => one.file === file)?.source;
      const from = chosen.filter((one) => one.file === file).flatMap((one) => [...one.from]);
      const lines = [...file.chosen].map((at) => at + 1).sort((a, b) => a - b);
      return {
        diff,
        source: withChosenLines(redactor, file, diff),
        lines,
        from: [...new Set(from)],
      };
    });
  const complete = [...found].filter(
    ([{ kind, weight }, { uses, unread }]) =>
      kind !== "called" &&
      weight >= 0.4 &&
      unread === 0 &&
      [...uses].every(([file, lines]) => lines.every((at) => file.shown.has(at))),
  );
  const list = complete.slice(0, 15).map(([{ name }]) => redactor.text(name));
  return {
    sources: [
      ...sources.map((source) => files.find(({ diff }) => diff === source)?.source ?? source),
      ...files.filter(({ diff }) => !diff).map(({ source }) => source),
    ],
    files: files.filter(({ lines }) => lines.length > 0),
    summary:
      list.length > 0
        ? text`The evidence has every use of these names in this language's files: ${join(list, ", ")}.`
        : text``,
  };
}
