import type { Redactor } from "../core/clean.js";
import type {
  AddedSecret,
  IgnorePatterns,
  Lookups,
  SearchedFiles,
  Source,
} from "../core/evidence.js";
import type { Host } from "../core/host.js";
import type { Result } from "../core/result.js";
import type { Repository } from "../git/repository.js";
import type { FilePatch } from "./inputs/patch-text.js";
import type { RepoFiles } from "./repo-files.js";

export interface ScopeContext {
  host: Host;
  repository: Repository | null;
  redactor: Redactor;
}

export interface GatherContext extends ScopeContext {
  /** Call it after `onPatch`, because a patch may edit the patterns. */
  ignore(): Promise<IgnorePatterns>;
  /** The commit whose attributes say which files are generated. */
  rulesCommit: Promise<string | null>;
  /** Gets the files of a patch as soon as it is parsed. */
  onPatch?(files: FilePatch[]): void;
  /** What the evidence is for. */
  command?: Result["command"];
  /** Allow only named files that the tools could read. */
  confined: boolean;
  searched?: SearchedFiles;
  signal: AbortSignal;
}

export interface ChangeContext extends GatherContext {
  repository: Repository;
}

export interface InputContext extends GatherContext {
  /** The repository's root, or the current folder outside git. */
  root: string;
  repoFiles: RepoFiles | null;
  lookups: Lookups | null;
  /** The scope is the index or a commit, whose files may differ from those on disk. */
  stored: boolean;
  stdin?: AsyncIterable<Uint8Array>;
}

export interface Gathered {
  sources: Source[];
  secrets: AddedSecret[];
}
