/** The secrets in files that are too large to hold, or whose content lies in Git LFS. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { AddedSecret } from "../../core/evidence.js";
import { Fault, messageOf } from "../../core/fault.js";
import type { TreeFile } from "../../git/blobs.js";
import { piecesOf, piecesOnDisk } from "../../git/pieces.js";
import type { Content } from "../content.js";
import type { ChangeContext } from "../context.js";
import { MAX_SEARCHED_BYTES, sizeMeter, sizeText } from "../limits.js";
import { searchPieces } from "./piece-search.js";
import type { Secrets } from "./secrets.js";

export interface Version extends TreeFile {
  content: Pick<Content, "kind" | "size" | "hasMore" | "lfsId">;
}

/** A new version to search, and the older ones that show which of its secrets are not new. */
export interface LargeChange {
  after?: Version;
  before: Version[];
}

type Context = Pick<ChangeContext, "repository" | "redactor" | "signal">;

const TOO_MUCH =
  "Add the file to .gitignore if it is not meant for git, or review fewer files or commits at once.";

function lfsObject({ repository }: Context, id: string): string {
  return join(repository.commonDir, "lfs", "objects", id.slice(0, 2), id.slice(2, 4), id);
}

/** Without its object, a clone has only the pointer of a file in Git LFS, and can publish no more. */
function isHere({ content: { kind, lfsId } }: Version, context: Context): boolean {
  return lfsId ? existsSync(lfsObject(context, lfsId)) : kind !== "unreadable";
}

async function secretsOf(version: Version, context: Context): Promise<AddedSecret[]> {
  const { path, content } = version;
  async function* pieces(): AsyncGenerator<Buffer> {
    const all = content.lfsId
      ? piecesOnDisk(lfsObject(context, content.lfsId))
      : piecesOf(context.repository, version);
    for await (const piece of all) {
      yield piece;
      // Lets an interruption through.
      await setImmediate();
    }
  }
  const hasLines = content.kind === "oversize" || content.kind === "text";
  return searchPieces({ path, pieces: pieces(), hasLines }, context).catch((error) => {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    const message = `${path} cannot be searched for secrets: ${messageOf(error)}.`;
    throw new Fault("missing_evidence", message, "Make the file readable, and run again.");
  });
}

/** One result for each change. Few files add a secret, so the old versions are read only then. */
export async function searchLargeFiles(
  changes: LargeChange[],
  context: Context,
  addedElsewhere = false,
): Promise<Secrets[]> {
  const present = (versions: (Version | undefined)[]): Version[] =>
    versions.filter((one) => one !== undefined).filter((one) => isHere(one, context));
  const what = "The content to search for secrets";
  const meter = sizeMeter(what, MAX_SEARCHED_BYTES, sizeText, TOO_MUCH);
  for (const { path, content } of present(changes.map(({ after }) => after)))
    meter(path, content.size);
  const searchAll = async (versions: (Version | undefined)[]): Promise<AddedSecret[]> => {
    const found: AddedSecret[][] = [];
    for (const version of present(versions)) found.push(await secretsOf(version, context));
    return found.flat();
  };
  const added: AddedSecret[][] = [];
  for (const { after } of changes) added.push(await searchAll([after]));
  const anyAdded = addedElsewhere || added.some(({ length }) => length > 0);
  const results: Secrets[] = [];
  for (const [at, { before }] of changes.entries()) {
    const old = anyAdded ? await searchAll(before) : [];
    results.push({ added: added[at] ?? [], known: old.map(({ digest }) => digest) });
  }
  return results;
}
