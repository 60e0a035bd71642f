import { text } from "../../core/clean.js";
import { isCommittedScope, type Source } from "../../core/evidence.js";
import { countLines } from "../../core/lines.js";
import { formatNumber } from "../../core/wording.js";
import { NOT_IN_CLONE, type TreeFile } from "../../git/blobs.js";
import { type Commit, listCommits, tagMessages } from "../../git/history.js";
import { indexTree } from "../../git/index-tree.js";
import type { Repository } from "../../git/repository.js";
import { short } from "../../git/revisions.js";
import { commitTree, isRegular, type Tree, type TreeEntry } from "../../git/tree.js";
import { workTree } from "../../git/work-tree.js";
import { type Content, readContents } from "../content.js";
import type { ChangeContext, Gathered } from "../context.js";
import { bulkKindOf } from "../large-edits.js";
import {
  lineMeter,
  MAX_CHANGE_BYTES,
  MAX_COMMITS,
  MAX_EVIDENCE_BYTES,
  sizeMeter,
  tooLarge,
} from "../limits.js";
import { emptySource } from "../redacted.js";
import type { ResolvedScope } from "../scope.js";
import { nameRules } from "../summaries.js";
import {
  allSecrets,
  type CommitScan,
  scanCommits,
  scanNames,
  scanText,
  searchIfLarge,
} from "./commit-secrets.js";
import { type Differing, differingFiles } from "./differing-files.js";
import { describeChange, growthOf, isUntouched, withholdReason } from "./file-change.js";
import type { Version } from "./large-secrets.js";
import { isLongFile } from "./long-files.js";
import { mergedBase } from "./merged-base.js";
import { type FileChange, pairIdentical, pairSimilar } from "./renames.js";
import { joinSecrets, type Secrets } from "./secrets.js";

/** The files after the change. The tools read these too. */
export function scopeTree(scope: ResolvedScope, repository: Repository): Promise<Tree> {
  if (scope.kind === "staged") return indexTree(repository);
  return isCommittedScope(scope) ? commitTree(repository, scope.head) : workTree(repository);
}

/** Parents first. It lists one more than `MAX_COMMITS`, to show that there are too many. */
export async function scopeCommits(
  { tips, bases }: ResolvedScope,
  repository: Repository,
): Promise<Commit[]> {
  const hasCommits = tips.some((tip) => !bases.includes(tip));
  return hasCommits ? listCommits(repository, tips, bases, MAX_COMMITS + 1) : [];
}

export async function scopeChange(
  scope: ResolvedScope,
  context: ChangeContext,
): Promise<Gathered & { leftOut: string[] }> {
  const { repository, redactor } = context;
  const { bases } = scope;
  const [from, to, commits] = await Promise.all([
    bases.length > 1 ? mergedBase(repository, bases) : commitTree(repository, scope.base),
    scopeTree(scope, repository),
    scopeCommits(scope, repository),
  ]);
  if (commits.length > MAX_COMMITS)
    throw tooLarge(`The scope has more than ${formatNumber(MAX_COMMITS)} commits.`);
  const differing = await differingFiles(from, to);
  const changed = differing.map(({ path }) => path);
  const kept = await scope.only?.select(changed);
  const [files, scans, tags] = await Promise.all([
    describeChanges({ from, to, differing, kept }, context),
    scanCommits(commits, to, context, scope.only),
    scope.tag ? tagMessages(repository, scope.tag) : [],
  ]);
  const newPaths = [...to.keys()].filter((path) => !from.has(path) && (kept?.has(path) ?? true));
  const outsideFiles = [
    scanNames(redactor, newPaths, [...from.keys()]),
    ...tags.map((message) => scanText(redactor, "tag message", message)),
  ];
  const sources = [...files.map(({ source }) => source), ...unreadVersions(scans, context)];
  const secrets = allSecrets([...files, ...outsideFiles], scans, context);
  const shown = new Set<string>(sources.flatMap(({ name, previous = name }) => [name, previous]));
  const leftOut = kept ? changed.filter((path) => !kept.has(path) && !shown.has(path)) : [];
  return { sources, secrets, leftOut };
}

/** A version in an earlier commit that could not be searched prevents a pass. */
function unreadVersions(scans: CommitScan[], { redactor }: ChangeContext): Source[] {
  const reason = text`unreadable, so not searched for secrets; ${NOT_IN_CLONE}`;
  return scans.flatMap(({ commit, unread }): Source[] => {
    if (!unread) return [];
    const source = emptySource(redactor, `${unread} in commit ${short(commit)}`, "text");
    return [{ ...source, state: "omitted", reason }];
  });
}

/** A source for every differing file, or for those that are `kept`, and the secrets in each. */
async function describeChanges(
  {
    from,
    to,
    differing,
    kept,
  }: { from: Tree; to: Tree; differing: Differing[]; kept?: Set<string> },
  context: ChangeContext,
): Promise<(Secrets & { source: Source })[]> {
  const { repository, redactor } = context;
  if (differing.length === 0) return [];
  const dirty = new Set(differing.filter((file) => file.dirty).map(({ path }) => path));
  const isKept = ({ path, previous }: FileChange): boolean =>
    !kept || kept.has(path) || kept.has(previous);

  const paths = differing.map(({ path }) => path);
  // Any deleted file may be the old name of a kept one.
  const files = pairIdentical(differing).filter((file) => isKept(file) || !file.after);
  const base = await commitTree(repository, await context.rulesCommit);
  const [contents, rules] = await Promise.all([
    readVersions(files, [base, from, to], context),
    nameRules(paths, context.ignore, repository, context.rulesCommit),
  ]);
  // A file that leaves an ignored place is new, so that none of its private lines show as removed.
  const isPrivate = ({ path }: FileChange): boolean => rules.ignored.has(path);
  const changes = pairSimilar(files, contents, (old, added) => !isPrivate(old) || isPrivate(added))
    .filter(isKept)
    .map(({ path, previous, before, after }) => ({
      path,
      previous,
      oldEntry: before,
      newEntry: after,
      before: before && contents.get(before),
      after: after && contents.get(after),
      dirty: dirty.has(path),
    }))
    .filter((change) => !isUntouched(repository.root, change))
    .map((change) => ({ change, why: withholdReason(change, rules) }));

  // A diff is at least as large as the change in file size, so refuse before computing it.
  const meter = sizeMeter("The change", MAX_EVIDENCE_BYTES);
  const sent = changes.filter(({ why }) => !why).map(({ change }) => change);
  const growing = sent.filter((change) => !bulkKindOf(change));
  for (const change of growing.sort((a, b) => growthOf(b) - growthOf(a)))
    meter(change.path, growthOf(change));
  for (const { path, before, after } of sent.filter(isLongFile))
    lineMeter("A changed file")(path, Math.max(countLines(before?.text), countLines(after?.text)));

  const addLines = lineMeter("The change");
  const described = changes.map(({ change, why }) => {
    const one = describeChange(redactor, change, why);
    addLines(change.path, one.source.lines.length);
    return one;
  });
  const versionOf = (path: string, entry?: TreeEntry, content?: Content): Version[] =>
    entry && content && isRegular(entry) ? [{ path, entry, content }] : [];
  const large = await searchIfLarge(
    changes.map(({ change: { path, previous, oldEntry, newEntry, before, after } }) => ({
      after: versionOf(path, newEntry, after)[0],
      before: versionOf(previous, oldEntry, before),
    })),
    context,
    described,
  );
  return described.map((one, at) => ({ ...one, ...joinSecrets(one, large[at]) }));
}

async function readVersions(
  files: FileChange[],
  trees: Tree[],
  { repository, signal }: ChangeContext,
): Promise<Map<TreeEntry, Content>> {
  const versions: TreeFile[] = [];
  for (const { path, before, after } of files) {
    if (before?.id === after?.id && before?.mode.slice(0, 3) === after?.mode.slice(0, 3)) continue;
    for (const entry of [before, after]) if (entry) versions.push({ path, entry });
  }
  const contents = new Map<TreeEntry, Content>();
  const meter = sizeMeter("The text of the changed files", MAX_CHANGE_BYTES);
  for await (const [{ path, entry }, content] of readContents(repository, versions, trees)) {
    signal.throwIfAborted();
    meter(path, (content.json ?? content.unsent ?? content.text).length);
    contents.set(entry, content);
  }
  return contents;
}
