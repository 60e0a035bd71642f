import { baseName } from "../core/file-kinds.js";
import { type Attributes, attributesOf, cleanCommand, hasFilters } from "../git/attributes.js";
import { listFiles } from "../git/index-tree.js";
import type { Repository } from "../git/repository.js";
import type { Tree } from "../git/tree.js";
import { workTree } from "../git/work-tree.js";

/** What git does to a file on disk before it stores it. */
export interface Conversion {
  /** The attributes of any version give it an encrypting filter, under this or its old path. */
  encrypted?: boolean;
  /** It is `encrypted`, or has an unknown filter that may encrypt. Only git's copy can be sent. */
  mayBeEncrypted?: boolean;
  /** The filter that git would run now. */
  filter?: { name: string; kind: FilterKind; command: string };
  /** Its `working-tree-encoding`. */
  encoding?: string;
}

type FilterKind = "encrypting" | "lfs" | "notebook" | "other";

const ENCRYPTING_NAME =
  /crypt|cipher|conceal|gpg|pgp|sops|openssl|strongbox|nerps|(?<![a-z])(age|enc|gitenc|vault)(?![a-z])/i;
const ENCRYPTING_COMMAND = /crypt\b|\b(gpg2?|sops|openssl enc|r?age +-|ansible-vault|strongbox)/i;
const NOTEBOOK_CLEANER = /\bnb|ipynb|jupyter|notebook|output/i;

const REMOVES_OUTPUTS = /strip.?out|clear.?output|remove.?(all.?)?output|outputs\W*(= *\[\]|\))/i;
const KEEPS_OUTPUTS = /keep.?output|init_cell|max.size/i;

/** Some cleaners remove only metadata, and a notebook can ask to keep a cell's outputs. */
export function removesOutputs(
  { name, command }: { name: string; command: string },
  json: string,
): boolean {
  return REMOVES_OUTPUTS.test(`${name} ${command}`) && !KEEPS_OUTPUTS.test(command + json);
}

/** Filters are never run, so their kind is known only from their name and their command. */
export function filterKind(repository: Repository, attributes: Attributes = {}): FilterKind | null {
  const { filter } = attributes;
  if (filter === undefined) return null;
  if (filter === "lfs") return "lfs";
  const command = cleanCommand(repository, attributes) ?? "";
  if (ENCRYPTING_NAME.test(filter) || ENCRYPTING_COMMAND.test(command)) return "encrypting";
  return NOTEBOOK_CLEANER.test(`${filter} ${command}`) ? "notebook" : "other";
}

/** Tools that encrypt also set a `textconv`, by which `git diff` shows the plain text. */
export function mayEncrypt(repository: Repository, attributes: Attributes = {}): boolean {
  const kind = filterKind(repository, attributes);
  const hasTextconv = repository.config.has(`diff.${attributes.diff}.textconv`);
  return kind === "encrypting" || (kind === "other" && hasTextconv);
}

/**
 * The new files that have the name of a deleted encrypted file, or its staged content after
 * `git mv`. Its text is unknown, so it cannot be compared with theirs.
 */
async function movedFromEncrypted(
  repository: Repository,
  paths: string[],
  trees: Tree[],
): Promise<Set<string>> {
  const found = new Set<string>();
  if (!hasFilters(repository)) return found;
  const [now, { index }] = await Promise.all([workTree(repository), listFiles(repository)]);
  for (const tree of trees) {
    const added = paths.filter((path) => !tree.has(path));
    const deleted = added.length > 0 ? [...tree.keys()].filter((path) => !now.has(path)) : [];
    const encrypted = [...(await attributesOf(repository, deleted, tree))]
      .filter(([, attributes]) => filterKind(repository, attributes) === "encrypting")
      .map(([path]) => path);
    const names = new Set(encrypted.map(baseName));
    const ids = new Set(encrypted.map((path) => tree.get(path)?.id));
    for (const path of added)
      if (names.has(baseName(path)) || ids.has(index.get(path)?.id)) found.add(path);
  }
  return found;
}

/** `trees` are further versions of the project whose attributes can mark a file as encrypted. */
export async function conversionsOf(
  repository: Repository,
  paths: string[],
  trees: Tree[],
): Promise<(path: string) => Conversion> {
  const [moved, ...versions] = await Promise.all([
    movedFromEncrypted(repository, paths, trees),
    ...[undefined, ...trees].map((tree) => attributesOf(repository, paths, tree)),
  ]);
  return (path) => {
    const current = versions[0]?.get(path) ?? {};
    const kind = filterKind(repository, current);
    const runs = kind && cleanCommand(repository, current);
    const inAnyVersion = (test: (attributes?: Attributes) => boolean): boolean =>
      moved.has(path) || versions.some((all) => test(all.get(path)));
    return {
      encrypted: inAnyVersion((one) => filterKind(repository, one) === "encrypting"),
      mayBeEncrypted: inAnyVersion((one) => mayEncrypt(repository, one)),
      filter: runs ? { name: current.filter as string, kind, command: runs } : undefined,
      encoding: current["working-tree-encoding"],
    };
  };
}
