import {
  type EvidenceOptions,
  isCodeSource,
  isCommittedScope,
  type Lookups,
  type Source,
  type TranscriptVisit,
} from "../core/evidence.js";
import { Fault } from "../core/fault.js";
import { isDocs, servesTests } from "../core/file-kinds.js";
import type { Repository } from "../git/repository.js";
import { commitTree, type Tree } from "../git/tree.js";
import type { TranscriptEvent, TranscriptInfo } from "../transcripts/events.js";
import type { TranscriptContext, TranscriptEvidence } from "../transcripts/read.js";
import { scopeChange, scopeTree } from "./changes/scope-change.js";
import type { GatherContext, Gathered, InputContext } from "./context.js";
import { textMeter } from "./limits.js";
import { emptySource, wholeSource } from "./redacted.js";
import { openRepoFiles, type RepoFiles } from "./repo-files.js";
import { countStdinUses, type ResolvedScope } from "./scope.js";

interface ReviewContext extends GatherContext {
  question: string;
  watch(info: TranscriptInfo): (event: TranscriptEvent) => void;
}

export interface Evidence extends Gathered {
  /** Null outside git. */
  lookups: Lookups | null;
  repoFiles: RepoFiles | null;
  transcript: TranscriptEvidence | null;
  notices: string[];
}

/** Reads and redacts the evidence, most important first. An empty diff gives no sources. */
export async function gather(
  scope: ResolvedScope,
  options: EvidenceOptions,
  context: ReviewContext,
): Promise<Evidence> {
  const { repository, host } = context;
  const { repoFiles = null, lookups = null } = repository
    ? openFiles(repository, scope, context)
    : {};
  const stored = scope.kind === "staged" || isCommittedScope(scope);
  const root = repository?.root ?? host.cwd;
  const inputs = { ...context, root, repoFiles, lookups, stored, stdin: options.stdin };
  const reading = inputsOf(scope, options, inputs);
  const [change, read, transcript] = await Promise.all([
    repository && scope.kind !== "none" ? scopeChange(scope, { ...context, repository }) : null,
    reading,
    transcriptOf(options, inputs, reading),
  ]);
  const { parts: named, notices } = (await scope.only?.finish(change, read)) ?? {
    parts: read,
    notices: [],
  };
  const all = [
    ...(transcript ? transcriptSources(transcript, context) : []),
    ...textSources(options, context),
    ...(change?.sources ?? []),
    ...named.flatMap(({ sources }) => sources),
  ];
  return {
    sources: byImportance(all),
    secrets: [change, ...named].flatMap((part) => part?.secrets ?? []),
    lookups,
    repoFiles,
    transcript,
    notices,
  };
}

/** The scope's files and the tools that read them, which are loaded only when they are used. */
function openFiles(
  repository: Repository,
  scope: ResolvedScope,
  context: GatherContext,
): { repoFiles: RepoFiles; lookups: Lookups } {
  const { ignore, rulesCommit, redactor, signal } = context;
  const tree = (): Promise<Tree> => scopeTree(scope, repository);
  const oldTree = (): Promise<Tree> =>
    commitTree(repository, scope.kind === "none" ? repository.head : scope.base);
  const attributeTrees = async (): Promise<Tree[]> =>
    Promise.all([tree(), commitTree(repository, await rulesCommit)]);
  const repoFiles = openRepoFiles(repository, tree, ignore, attributeTrees);
  const oldFiles = openRepoFiles(repository, oldTree, ignore, async () => [
    ...(await attributeTrees()),
    await oldTree(),
  ]);
  const open = async (): Promise<Lookups> =>
    (await import("./tools/lookups.js")).openLookups({ repoFiles, oldFiles, redactor, signal });
  const lookups: Lookups = {
    run: async (tool, input) => (await open()).run(tool, input),
    file: async (path) => (await open()).file(path),
  };
  return { repoFiles, lookups };
}

/** `check` does not list the digest in its coverage, so it lists what was unreadable by itself. */
function transcriptSources(
  { source, unread }: TranscriptEvidence,
  { command, redactor }: GatherContext,
): Source[] {
  if (command !== "check" || !unread) return [source];
  const lost = emptySource(redactor, "transcript records", "text");
  return [source, { ...lost, state: "omitted", reason: unread }];
}

function textSources(
  { texts, questionOnly }: EvidenceOptions,
  { redactor, question }: ReviewContext,
): Source[] {
  const meter = textMeter("The text");
  return Object.entries(questionOnly ? { question } : (texts ?? {})).flatMap(([name, content]) => {
    meter(name, content);
    return content.trim()
      ? wholeSource(redactor, name, "text", content.replaceAll("\r\n", "\n"))
      : [];
  });
}

async function inputsOf(
  scope: ResolvedScope,
  options: EvidenceOptions,
  context: InputContext,
): Promise<Gathered[]> {
  const { patch, log, files = [], stdin } = options;
  const piped = stdin !== undefined && countStdinUses(options) === 0;
  const isNamed = patch !== undefined || log !== undefined || files.length > 0;
  if (!isNamed && !piped && !scope.wholeFiles && !scope.failedRun) return [];
  const { readInputs } = await import("./inputs/read-inputs.js");
  return readInputs(scope, options, piped, context);
}

const visited = new WeakMap<TranscriptVisit, Promise<TranscriptEvidence>>();

async function transcriptOf(
  options: EvidenceOptions,
  context: InputContext & ReviewContext,
  otherInputs: Promise<unknown>,
): Promise<TranscriptEvidence | null> {
  const { transcript, finalMessage, transcriptVisit: visit = {} } = options;
  if (transcript === undefined) return null;
  if (transcript === "")
    throw new Fault("bad_usage", "The --transcript path is empty.", "Name a file, or latest.");
  const { readTranscript } = await import("../transcripts/read.js");
  const { allowedPath } = await import("./inputs/open.js");
  const path = transcript === "latest" ? transcript : await allowedPath(transcript, context);
  let findPrivate: TranscriptContext["findPrivate"];
  if (context.command !== "check") {
    const { privateFinder } = await import("./inputs/private-content.js");
    // A patch may add ignore patterns.
    await otherInputs;
    findPrivate = await privateFinder(context);
  }
  // The checks' read has the private files in it, so it is shared only if there are none.
  const reading =
    (!findPrivate && visited.get(visit)) ||
    readTranscript(path, { ...context, finalMessage, since: visit.since, findPrivate });
  visited.set(visit, reading);
  const evidence = await reading;
  visit.marks = evidence.marks;
  return evidence;
}

/** Logs, texts and the transcript first. Then source code, tests, docs and summarized files. */
function byImportance(sources: Source[]): Source[] {
  const rankOf = (source: Source): number => {
    if (!isCodeSource(source)) return 0;
    if (source.state === "summarized") return 4;
    if (servesTests(source.name)) return 2;
    return isDocs(source.name) ? 3 : 1;
  };
  const ranked = sources.map((source) => ({ source, rank: rankOf(source) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ source }) => source);
}
