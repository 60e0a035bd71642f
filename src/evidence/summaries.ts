import type { GapCode, IgnorePatterns } from "../core/evidence.js";
import { isCode, isLockfile, isSourceName } from "../core/file-kinds.js";
import { type AttributesByPath, attributesOf } from "../git/attributes.js";
import { MAX_FILE_BYTES, NOT_IN_CLONE } from "../git/blobs.js";
import type { Repository } from "../git/repository.js";
import { commitTree } from "../git/tree.js";
import type { FileVersions } from "./content.js";
import { filterKind } from "./filters.js";
import { ignoredPaths } from "./ignored.js";
import { bulkKindOf, isLargeEdit } from "./large-edits.js";
import { sizeText } from "./limits.js";
import { newHostsNote } from "./lockfile-hosts.js";

/** Why a file's lines are not sent. An `omitted` file prevents a pass. */
export interface Withheld {
  state: "summarized" | "omitted";
  reason: string;
  code?: GapCode;
}

export interface NameRules {
  /** Maps a path to the rule that summarizes it by name. */
  summaries: Map<string, string>;
  /** Maps a path to the pattern of the user or the base that marks it as private. */
  ignored: Map<string, string>;
  /** Maps a path to the pattern by which the change itself marks it as private. */
  ignoredByChange: Map<string, string>;
  /** Maps a path to the kind of filter that the base gives it. */
  filters: Map<string, string | null>;
}

export const summarized = (reason: string): Withheld => ({ state: "summarized", reason });
export const omitted = (reason: string): Withheld => ({ state: "omitted", reason });

/** `commit` is the base whose attributes count. */
export async function nameRules(
  paths: string[],
  ignore: () => Promise<IgnorePatterns>,
  repository: Repository | null,
  commit: Promise<string | null>,
): Promise<NameRules> {
  const summaries = new Map<string, string>();
  const filters = new Map<string, string | null>();
  const marked: AttributesByPath = repository
    ? await attributesOf(repository, paths, await commitTree(repository, await commit))
    : new Map();
  for (const [path, attributes] of marked) {
    if (/^(set|true)$/.test(attributes["linguist-generated"] ?? ""))
      summaries.set(path, "generated file, by .gitattributes");
    if (repository) filters.set(path, filterKind(repository, attributes));
  }
  for (const path of paths) if (isLockfile(path)) summaries.set(path, "lockfile");
  const { agreed, byChange } = await ignoredPaths(await ignore(), paths);
  for (const [path, pattern] of agreed) summaries.set(path, `ignore pattern ${pattern}`);
  return { summaries, ignored: agreed, ignoredByChange: byChange, filters };
}

/** A rule must hold under both names, so that a change cannot hide a file by moving it. */
function ruleFor(versions: FileVersions, { summaries }: NameRules): string | undefined {
  const { path, previous, before, after } = versions;
  const rule = summaries.has(previous) ? summaries.get(path) : undefined;
  if (rule !== "lockfile") return rule;
  return rule + newHostsNote(before?.text ?? "", after?.text ?? "");
}

/** For a file whose content git does not store as it is. */
function withheldByFilter(versions: FileVersions, { filters }: NameRules): Withheld | null {
  const { path, before, after } = versions;
  const latest = after ?? before;
  if (before?.kind === "encrypted" || after?.kind === "encrypted") {
    return filters.get(path) === "encrypting"
      ? summarized("encrypted by a git filter")
      : omitted("encrypted by a git filter that the base's .gitattributes does not give it");
  }
  if (latest?.kind !== "lfs") return null;
  const isAgreed = filters.get(path) === "lfs" || before?.kind === "lfs";
  const isScript = [before?.text, latest.unsent].some((text) => text?.startsWith("#!"));
  const isSource = isCode(path) || isScript || (isSourceName(path) && before?.kind === "text");
  return isSource && !isAgreed
    ? omitted("source that the change itself puts in Git LFS")
    : summarized(`stored in Git LFS, ${sizeText(latest.size)}`);
}

/** Null if the lines should be sent. */
export function withheld(versions: FileVersions, rules: NameRules): Withheld | null {
  const { ignoredByChange } = rules;
  const pattern = ignoredByChange.get(versions.path) ?? ignoredByChange.get(versions.previous);
  const byChange: Withheld | null =
    pattern === undefined
      ? null
      : {
          ...omitted(
            `the ignore pattern ${pattern}, which the base lacks; merge that pattern first`,
          ),
          code: "ignored_by_change",
        };
  return withheldByBase(versions, rules) ?? byChange ?? movedAndEdited(versions, rules);
}

/** A file that is private under only one of its names can neither be sent nor be passed unseen. */
function movedAndEdited(versions: FileVersions, { ignored }: NameRules): Withheld | null {
  const { path, previous, before, after } = versions;
  const pattern = ignored.get(path) ?? ignored.get(previous);
  if (pattern === undefined || before?.text === after?.text) return null;
  const way = ignored.has(path) ? "into" : "out of";
  return omitted(`edited and moved ${way} the ignore pattern ${pattern}; merge the move first`);
}

function withheldByBase(versions: FileVersions, rules: NameRules): Withheld | null {
  const { path, before, after } = versions;
  if (before?.kind === "unreadable" || after?.kind === "unreadable")
    return omitted(`it could not be read; ${NOT_IN_CLONE}`);
  const latest = after ?? before;
  // No rule can summarize it, because what git will store cannot be searched for secrets.
  if (latest?.kind === "unconverted")
    return omitted(`git applies the ${latest.conversion} to it; run \`git add\` on it first`);
  const rule = ruleFor(versions, rules);
  if (after?.kind === "oversize") {
    const size = `${sizeText(after.size)} of text, over the limit of ${sizeText(MAX_FILE_BYTES)}`;
    const kind = bulkKindOf(versions);
    // Only its start was read, so a drawing may hold a script, and only the sizes show a large edit.
    const growth = Math.abs(after.size - (before?.size ?? 0));
    const known = rule ?? (kind !== "drawing" && isLargeEdit(kind, growth) ? kind : null);
    return known ? summarized(`${known}; ${size}`) : omitted(size);
  }
  if (rule) return summarized(rule);
  const byFilter = withheldByFilter(versions, rules);
  if (byFilter || !latest || latest.kind === "text") return byFilter;
  if (latest.kind === "oversize") return summarized(`deleted file of ${sizeText(latest.size)}`);
  const wasText = before && before.kind !== "binary" && before.kind !== "lfs" && before.size > 0;
  const isNewCode =
    before?.kind !== "binary" && (isSourceName(path) || latest.text.startsWith("#!"));
  if (wasText || isNewCode) return omitted("binary content where text was expected");
  return summarized(`binary file, ${sizeText(latest.size)}`);
}
