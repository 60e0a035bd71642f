import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ProjectFiles } from "../../core/evidence.js";
import { AGENT_FOLDERS, type Host, homeFolder, pathInside } from "../../core/host.js";
import { listFiles } from "../../git/index-tree.js";
import { diskFiles } from "../../git/project-files.js";
import { openRepository } from "../../git/repository.js";
import { PROJECT_ROLES } from "../paths.js";
import { COPILOT_FOLDER } from "./copilot.js";
import {
  type GuidanceFile,
  type GuidanceSource,
  type RosterContext,
  SKILL_PARENTS,
} from "./source.js";

export interface ProjectVersion {
  root: string;
  /** From the root down to the working folder. */
  folders: string[];
  files: ProjectFiles;
  /** Those of the paths that an ignore pattern names. */
  ignored?(paths: string[]): Promise<Set<string>>;
  /** Those that are under an encrypting filter. */
  encrypted?(paths: string[]): Promise<Set<string>>;
  /** The change edits a `.gitattributes` file, so it may put a committed file under such a filter. */
  editsAttributes?: boolean;
}

/** It exists only to be sent, so a pattern such as `*.md` does not hide it. */
const isRoleFile = (name: string): boolean => name.startsWith(`${PROJECT_ROLES}/`);

const PROJECT_SKILL_PARENTS = [AGENT_FOLDERS.omp, ...SKILL_PARENTS];

export function foldersDownTo(cwd: string, root: string): string[] {
  const parts = (pathInside(realPath(root), realPath(cwd)) ?? "").split("/").filter(Boolean);
  return [root, ...parts.map((_, index) => join(root, ...parts.slice(0, index + 1)))];
}

/** No import or link can reach outside the repository, into `.git`, or to an ignored file. */
export function projectSource(
  context: RosterContext,
  { root, folders, files, ignored, encrypted, editsAttributes }: ProjectVersion,
  nameOf = (path: string): string => pathInside(root, path) ?? path,
): GuidanceSource {
  const realRoot = realPath(root);
  const committed = !files.onDisk;
  let isPublic: ReturnType<typeof publicFileTest> | undefined;
  const realName = (name: string): string | null =>
    committed ? name : pathInside(realRoot, realPath(join(realRoot, name)));

  async function read(paths: string[], imported: boolean): Promise<GuidanceFile[]> {
    const names = paths.map((path) => pathInside(root, path));
    const texts = await files.read(names.filter((name) => name !== null));
    const present = [...texts.keys()].flatMap((name) => [name, realName(name) ?? name]);
    // Only on disk, or in a commit from before the filter, is an encrypted file readable.
    const [withheld, secret] = await Promise.all([
      ignored?.(imported ? present : present.filter((name) => !isRoleFile(name))),
      imported || !committed || editsAttributes ? encrypted?.(present) : undefined,
    ]);
    const found: GuidanceFile[] = [];
    for (const [index, path] of paths.entries()) {
      const name = names[index] ?? null;
      const skip = (reason: string) =>
        context.notices.add(`${name ?? path} is not read: ${reason}.`);
      const real = name === null ? null : realName(name);
      if (name === null || real === null) {
        skip("a repository's guidance cannot reach outside it");
        continue;
      }
      const content = texts.get(name);
      if (content === undefined) continue;
      const isIn = (set?: Set<string>) => set?.has(name) || set?.has(real);
      if (isIn(withheld) || isIn(secret) || content.startsWith("\0GITCRYPT")) {
        skip(isIn(withheld) ? "an ignore pattern names it" : "it is encrypted");
        continue;
      }
      // A file that advisor looks for by name may be git-ignored, to try it with --trust-change.
      if (!committed && (imported || !names.includes(real))) {
        isPublic ??= publicFileTest({ cwd: root, env: context.env });
        if (!(await isPublic)(real)) {
          skip("it is private, such as a file that git ignores");
          continue;
        }
      }
      found.push({ path, name: nameOf(path), content, source });
    }
    return found;
  }

  const source: GuidanceSource = {
    ...context,
    trusted: false,
    read: (paths) => read(paths, false),
    readImports: (paths) => read(paths, true),
    list: async (folder, deep) =>
      (await files.list(pathInside(root, folder) ?? "", deep)).map((path) => join(root, path)),
    nameOf,
    skillFolders: [],
  };
  for (const folder of folders.toReversed())
    for (const parent of PROJECT_SKILL_PARENTS)
      source.skillFolders.push({ source, folder: join(folder, parent, "skills") });
  return source;
}

/** Outside git, Oh My Pi also looks in each parent folder up to the home. Outermost first. */
export function parentFolders({ env }: RosterContext, root: string): string[] {
  if (existsSync(join(root, ".git"))) return [];
  const home = realPath(homeFolder(env));
  const parents: string[] = [];
  for (let folder = root; folder !== home && folder !== dirname(folder); folder = dirname(folder))
    parents.unshift(dirname(folder));
  return parents;
}

/** Its files are outside the project, so they are named by absolute path. */
export function parentSource(context: RosterContext, root: string): GuidanceSource {
  const project = { root, folders: [root], files: diskFiles(root) };
  return projectSource(context, project, (path) => path);
}

/** A public file is one that git tracks or would add. Outside git, hidden files are private. */
async function publicFileTest(host: Host): Promise<(path: string) => boolean> {
  const repository = await openRepository(host);
  if (repository) {
    const { index, dirty } = await listFiles(repository);
    return (path) => index.has(path) || dirty.has(path);
  }
  const allowed = [".advisor", COPILOT_FOLDER, ...PROJECT_SKILL_PARENTS];
  return (path) => {
    const folder = allowed.find((name) => path.startsWith(`${name}/`)) ?? "";
    return !/(^|\/)\./.test(path.slice(folder.length));
  };
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
