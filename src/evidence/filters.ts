import { type Attributes, attributesOf, cleanCommand } from "../git/attributes.js";
import type { Repository } from "../git/repository.js";
import type { Tree } from "../git/tree.js";

/** What git does to a file on disk before it stores it. */
export interface Conversion {
  /** The attributes of any version give it an encrypting filter. */
  encrypted?: boolean;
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

/** `trees` are further versions of the project whose attributes can mark a file as encrypted. */
export async function conversionsOf(
  repository: Repository,
  paths: string[],
  trees: Tree[],
): Promise<(path: string) => Conversion> {
  const versions = await Promise.all(
    [undefined, ...trees].map((tree) => attributesOf(repository, paths, tree)),
  );
  return (path) => {
    const current = versions[0]?.get(path) ?? {};
    const kind = filterKind(repository, current);
    const runs = kind && cleanCommand(repository, current);
    return {
      encrypted: versions.some((all) => filterKind(repository, all.get(path)) === "encrypting"),
      filter: runs ? { name: current.filter as string, kind, command: runs } : undefined,
      encoding: current["working-tree-encoding"],
    };
  };
}
