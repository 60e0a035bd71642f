/** Finds which of the names and lines in a transcript or a log belong to private files. */
import { lstatSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { decode } from "../../core/decode.js";
import { pathInside } from "../../core/host.js";
import { copyString } from "../../core/remember.js";
import { hasFilters } from "../../git/attributes.js";
import { readFromDisk } from "../../git/blobs.js";
import { piecesOnDisk } from "../../git/pieces.js";
import { treeFiles } from "../../git/project-files.js";
import { MODES } from "../../git/tree.js";
import { workTree } from "../../git/work-tree.js";
import { lineEnd, type Mentions } from "../../transcripts/digest/mentions.js";
import type { FindPrivate, PrivateContent } from "../../transcripts/digest/private-steps.js";
import { MAX_SEARCHED_BYTES, sizeMeter, sizeText } from "../limits.js";
import { type PrivacyContext, privateFiles, privatePaths } from "./private-paths.js";

/** More than `lineEnd` needs of a line that goes on in the next piece. */
const KEPT_OF_LINE = 200;
const NAMES_A_FILTER = /filter=(?!lfs\b)/;

async function mayHaveFilter({ repository, repoFiles }: PrivacyContext): Promise<boolean> {
  if (!repository || !repoFiles) return false;
  if (hasFilters(repository)) return true;
  const own = readFromDisk(join(repository.commonDir, "info", "attributes"), MODES.file);
  const texts = own ? [decode(own.bytes)] : [];
  for (const tree of new Set([await workTree(repository), ...(await repoFiles.attributeTrees())])) {
    const paths = [...tree.keys()].filter((path) => path.endsWith(".gitattributes"));
    if (paths.length > 0)
      texts.push(...(await treeFiles(repository, async () => tree).read(paths)).values());
  }
  return texts.some((text) => NAMES_A_FILTER.test(text));
}

/** Undefined if nothing here can be private. The `named` files are the evidence itself. */
export async function privateFinder(
  context: PrivacyContext,
  named: string[] = [],
): Promise<FindPrivate | undefined> {
  const { user, base, change, checkout = [] } = await context.ignore();
  const hasPatterns = [user, base, change, checkout].some((list) => list.length > 0);
  if (!hasPatterns && !(await mayHaveFilter(context))) return undefined;
  return (mentions, cwd) => findPrivate(mentions, cwd, { ...context, showsDisk: true }, named);
}

function isFile(path: string): boolean {
  try {
    return lstatSync(path).isFile();
  } catch {
    return false;
  }
}

/** The line ends of a text file on disk. A binary file has none. */
function* endsIn(file: string, count: (bytes: number) => void): Generator<string> {
  const decoder = new TextDecoder();
  let rest = "";
  for (const piece of piecesOnDisk(file)) {
    if (piece.includes(0)) break;
    count(piece.length);
    const lines = (rest + decoder.decode(piece, { stream: true })).split("\n");
    rest = (lines.pop() ?? "").slice(-KEPT_OF_LINE);
    for (const line of lines) yield lineEnd(line) ?? "";
  }
  yield lineEnd(rest) ?? "";
}

async function findPrivate(
  mentions: Mentions,
  cwd: string | null,
  context: PrivacyContext,
  named: string[],
): Promise<PrivateContent> {
  const { root, repository, signal } = context;
  const all = repository ? [...(await workTree(repository)).keys()] : [];
  const listed = all.filter((path) => !named.includes(path));
  const onDisk = (name: string): string => resolve(cwd ?? root, name);
  // A plain word, as in `npm run build`, is a name only if a file has it.
  const fileNames = new Set(listed.map((path) => basename(path)));
  const words = [...mentions.names].filter(
    (name) => /[./]/.test(name) || fileNames.has(name) || isFile(onDisk(name)),
  );
  const [names, files] = await Promise.all([
    privatePaths(words, cwd, context),
    privateFiles(listed, context),
  ]);
  // Git does not list a file that it ignores, but the run may have named it.
  for (const name of names) files.add(pathInside(root, onDisk(name)) ?? "");

  const what = "The text to search for private lines";
  const meter = sizeMeter(what, MAX_SEARCHED_BYTES, sizeText, "Add the large files to .gitignore.");
  const eachEnd = (path: string, see: (end: string) => void): void => {
    signal.throwIfAborted();
    if (!isFile(join(root, path))) return;
    try {
      for (const end of endsIn(join(root, path), (bytes) => meter(path, bytes))) if (end) see(end);
    } catch (error) {
      // The agent, which runs as the same user, could not read it either.
      if ((error as NodeJS.ErrnoException).code !== "EACCES") throw error;
    }
  };
  const lineEnds = new Set<string>();
  for (const path of files)
    eachEnd(path, (end) => mentions.mayHave(end) && lineEnds.add(copyString(end)));
  // A line that another file has too, such as a common import, is not private.
  for (const path of listed)
    if (lineEnds.size > 0 && !files.has(path)) eachEnd(path, (end) => lineEnds.delete(end));
  return { names, lineEnds };
}
