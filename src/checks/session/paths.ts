import { type Host, homeFolder, isInside } from "../../core/host.js";
import { remembered } from "../../core/remember.js";
import { pathFrom } from "../../shell/step.js";

/** An agent uses the same paths and commands again, so results are kept for those up to this length. */
export const MAX_REMEMBERED_LENGTH = 1000;

/** Classifies paths without reading the disk: the transcript may come from another machine. */
export interface SessionPaths {
  home: string;
  /** An absolute path with forward slashes. An unknown variable keeps its `$`. */
  resolve(path: string, folder?: string): string;
  zone(path: string): "project" | "temporary" | "outside" | "unknown";
  /** Relative to the project's root if it is inside, and absolute otherwise. */
  shortPath(path: string): string;
  /** Counts a folder, such as a new git worktree, as part of the project. */
  addToProject(folder: string): void;
}

const HOME = /^(\/(Users|home)\/[^/]+|\/root(?=\/|$)|\/[a-z]\/Users\/[^/]+)/i;
const TEMPORARY =
  /^(\/private)?\/(tmp|var\/tmp|var\/folders|dev|run\/user)(\/|$)|\/AppData\/Local\/Temp(\/|$)/i;
/** A folder that is nearly always one part of a larger repository. */
const PART_OF_PROJECT =
  /\/((packages|apps|crates|services)\/[^/]+|frontend|backend|client|server)$/;
const NO_PROJECT = /^\/(etc|usr)\/|^\/(root|(Users|home)\/[^/]+)\/\./;
const WORKTREE = /^\/.*?worktrees\/[^/]+/;
const MAX_FOLDERS = 50;
const MAX_PATH = 1024;

/** The prefix test is fast, and stops `isInside` from resolving `$dir` against our own folder. */
export function contains(folder: string, path: string): boolean {
  return path.startsWith(folder) && isInside(folder, path);
}

/** `/a/b/c`, `/a/b` and `/a`. */
export function withParents(path: string): string[] {
  const paths = [];
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1))
    paths.push(path.slice(0, end));
  return paths;
}

export function sessionPaths(
  recordedFolder: string | null,
  { env }: Host,
  root: string,
): SessionPaths {
  const localRoot = pathFrom("/", root);
  const start = recordedFolder === null ? localRoot : pathFrom(localRoot, recordedFolder);
  const isLocal = contains(localRoot, start) && localRoot !== "/";
  const home = (!isLocal && HOME.exec(start)?.[0]) || pathFrom("/", homeFolder(env));
  const folders = [isLocal ? localRoot : start];
  const parent = start.replace(PART_OF_PROJECT, "");
  if (!isLocal && !contains(parent || "/", home)) folders.push(parent);
  const tempFolders = [env.TMPDIR, env.TEMP].flatMap((path) => (path ? pathFrom("/", path) : []));
  const findFolder = (path: string): string | null =>
    folders.find((folder) => contains(withoutPrivate(folder), withoutPrivate(path))) ??
    WORKTREE.exec(path)?.[0] ??
    null;
  let projectFolder = remembered(findFolder, MAX_REMEMBERED_LENGTH);
  const resolveIn = (folder: string, path: string): string =>
    pathFrom(
      "/",
      pathFrom(folder, path).replace(/^~(?=\/|$)/, () => home),
    );
  const fromStart = remembered((path) => resolveIn(start, path), MAX_REMEMBERED_LENGTH);

  return {
    home,
    resolve(path, folder = start) {
      if (path.length > MAX_PATH) return "$path";
      return folder === start ? fromStart(path) : resolveIn(folder, path);
    },
    zone(path) {
      // A transcript that was redacted for sharing has lost parts of its paths.
      if (path.includes("REDACTED")) return "unknown";
      if (projectFolder(path))
        return path.includes("$") && !/\.\w+$/.test(path) ? "unknown" : "project";
      if (/^[^/]|\$/.test(path)) return "unknown";
      const temporary =
        TEMPORARY.exec(path)?.[0] ?? tempFolders.find((folder) => contains(folder, path));
      const isHomeInsideIt = contains(home, path) && home.length > (temporary?.length ?? 0);
      if (temporary && !isHomeInsideIt) return "temporary";
      // With no recorded folder, a path on another machine may be in the agent's project.
      return recordedFolder === null && !contains(home, path) && !NO_PROJECT.test(path)
        ? "unknown"
        : "outside";
    },
    shortPath(path) {
      const folder = projectFolder(path);
      return folder ? withoutPrivate(path).slice(withoutPrivate(folder).length + 1) || "." : path;
    },
    addToProject(folder) {
      if (folders.length < MAX_FOLDERS) folders.push(folder);
      projectFolder = remembered(findFolder, MAX_REMEMBERED_LENGTH);
    },
  };
}

/** macOS reports `/tmp` and `/var` both with and without `/private`. */
function withoutPrivate(path: string): string {
  return path.replace(/^\/private(?=\/(tmp|var)\/)/, "");
}
