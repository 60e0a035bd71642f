import { readDismissals } from "../config/dismissals.js";
import { projectIgnore, withProjectSettings } from "../config/settings/load.js";
import { loadVersions, type RuleFiles } from "../config/versions.js";
import {
  type EvidenceOptions,
  type IgnorePatterns,
  isCommittedScope,
  type ProjectFiles,
} from "../core/evidence.js";
import type { LoadedSettings } from "../core/settings.js";
import { conversionsOf, mayEncrypt } from "../evidence/filters.js";
import { ignoredPaths } from "../evidence/ignored.js";
import type { GitRange } from "../evidence/scopes/range.js";
import { rulesBase } from "../evidence/scopes/rules-base.js";
import { attributesOf } from "../git/attributes.js";
import { indexTree } from "../git/index-tree.js";
import { diskFiles, treeFiles } from "../git/project-files.js";
import type { Repository } from "../git/repository.js";
import { commitTree, type Tree } from "../git/tree.js";

/** Where the project's settings, roles, guidance and dismissals are read from. */
export interface RuleSource extends RuleFiles {
  /** The base's files, also where `--trust-change` makes the change's count. */
  originalFiles: ProjectFiles;
  /** The commit of the base's rules. Null outside git, and before the first commit. */
  rulesCommit: Promise<string | null>;
  /** Those of the paths that are under an encrypting filter, each with whether the base says so. */
  encrypted(paths: string[]): Promise<Map<string, { atBase: boolean }>>;
}

/** The settings under the base's rules. */
export interface ProjectSettings {
  loaded: LoadedSettings;
  ignore: IgnorePatterns;
  /** Where the team's dismissals are read from. It lacks the files that the change repairs. */
  baseFiles: ProjectFiles;
  /** The files of settings and dismissals that the change edits. */
  editedRules: string[];
}

const NO_RANGE = { kind: "none" as const, bases: [], head: null };

/** No change steers its own review, so the rules that count are those of its base. */
export function findRules(
  { repository, root }: { repository: Repository | null; root: string },
  range: Pick<GitRange, "kind" | "bases" | "head"> = NO_RANGE,
  options: EvidenceOptions & { trustChange?: boolean } = {},
): RuleSource {
  const disk = diskFiles(root);
  if (!repository)
    return {
      projectFiles: disk,
      changeFiles: disk,
      originalFiles: disk,
      rulesCommit: Promise.resolve(null),
      encrypted: async () => new Map(),
    };
  const rulesCommit = rulesBase(repository, range, options);
  // Whoever reads the files gets this failure. Until then it must not end the process.
  rulesCommit.catch(() => {});
  const baseTree = async (): Promise<Tree> => commitTree(repository, await rulesCommit);
  let changeTree: (() => Promise<Tree>) | undefined;
  if (range.kind === "staged") changeTree = () => indexTree(repository);
  else if (isCommittedScope(range)) changeTree = () => commitTree(repository, range.head);
  const changeFiles = changeTree ? treeFiles(repository, changeTree) : disk;
  const originalFiles = treeFiles(repository, baseTree);
  const projectFiles = options.trustChange ? changeFiles : originalFiles;
  const encrypted: RuleSource["encrypted"] = async (paths) => {
    if (paths.length === 0) return new Map();
    const base = await baseTree();
    const trees = changeTree ? [base, await changeTree()] : [base];
    const conversion = await conversionsOf(repository, paths, trees);
    const found = paths.filter((path) => conversion(path).mayBeEncrypted);
    const attributes = await attributesOf(repository, found, base);
    const atBase = (path: string) => mayEncrypt(repository, attributes.get(path));
    return new Map(found.map((path) => [path, { atBase: atBase(path) }]));
  };
  return { projectFiles, changeFiles, originalFiles, rulesCommit, encrypted };
}

/** Adds the project's settings to the user's, and checks the team's file of dismissals. */
export async function loadProjectSettings(
  user: LoadedSettings,
  source: RuleFiles,
): Promise<ProjectSettings> {
  const { base, change, baseFiles, edited } = await loadVersions(source, async (files) => {
    const [loaded] = await Promise.all([withProjectSettings(user, files), readDismissals(files)]);
    return { loaded, ignore: await projectIgnore(files) };
  });
  const ignore = { user: user.settings.ignore, base: base.ignore, change: change.ignore };
  return { loaded: base.loaded, ignore, baseFiles, editedRules: edited };
}

/** Those of the paths, which count from the root, that a pattern or a filter marks as private. */
export async function markedPrivate(
  { ignore, encrypted }: Pick<RuleSource & ProjectSettings, "ignore" | "encrypted">,
  paths: string[],
): Promise<Set<string>> {
  const [{ agreed, byChange }, filtered] = await Promise.all([
    ignoredPaths(ignore, paths),
    encrypted(paths),
  ]);
  return new Set([...agreed.keys(), ...byChange.keys(), ...filtered.keys()]);
}

/** Tells the user why an edit of these files has no effect yet. */
export function editedRulesNotices(paths: string[]): string[] {
  if (paths.length === 0) return [];
  const unique = [...new Set(paths)];
  const more = unique.length > 5 ? ` and ${unique.length - 5} more` : "";
  return [
    `The change edits what steers its review: ${unique.slice(0, 5).join(", ")}${more}. ` +
      "The rules are read from its base, so these edits count once they are on the default " +
      "branch. To try them out, review with --trust-change.",
  ];
}
