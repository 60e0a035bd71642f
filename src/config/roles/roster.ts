import { join } from "node:path";
import { type Clean, paragraphs, type Redactor } from "../../core/clean.js";
import type { ProjectFiles } from "../../core/evidence.js";
import { Fault } from "../../core/fault.js";
import { baseName } from "../../core/file-kinds.js";
import type { Host } from "../../core/host.js";
import { agentUserFolder } from "../../core/host.js";
import { nearest } from "../../core/nearest.js";
import type { Role } from "../../core/settings.js";
import {
  expandRules,
  foldersOf,
  projectRules,
  type ReviewedFiles,
  readRules,
} from "../guidance/project-rules.js";
import {
  foldersDownTo,
  type ProjectVersion,
  parentFolders,
  parentSource,
  projectSource,
} from "../guidance/project-source.js";
import { type RosterContext, userSource } from "../guidance/source.js";
import { PROJECT_ROLES, userPaths } from "../paths.js";
import { RoleRegistry } from "./registry.js";
import { readRoleFiles, roleId } from "./role-files.js";
import { shippedRoles } from "./shipped.js";
import { readFolderWatchdogs, readWatchdog, WATCHDOG_NAMES, watchdogPaths } from "./watchdog.js";

/** Every review prints the notices, and a repository could cause any number of them. */
const MAX_NOTICES = 20;

export interface Roster {
  /** The specialists, disabled ones included. */
  roles: Role[];
  advisor: Role;
  head: Role;
  /** The shipped text that all specialists share. */
  common: Clean;
  /** WATCHDOG text and the project's rules. May be empty. */
  guidance: Clean;
  /** The WATCHDOG and rules files that were loaded, the user's too, in load order. */
  guidanceFiles: string[];
  notices: string[];
}

export interface RosterInput extends Pick<ProjectVersion, "ignored" | "encrypted"> {
  host: Host;
  root: string;
  redactor: Redactor;
  project: ProjectFiles;
  /** Their folders and kinds choose the rules. */
  reviewed?: ReviewedFiles;
}

export async function loadRoster(input: RosterInput): Promise<Roster> {
  const { host, root, redactor, project, ignored, encrypted, reviewed } = input;
  const { env } = host;
  const notices = new Set<string>();
  const context: RosterContext = { env, redactor, notices };
  const folders = foldersDownTo(host.cwd, root);
  const paths = reviewed?.paths ?? [];
  const editsAttributes = paths.some((path) => baseName(path) === ".gitattributes");
  const marks = { ignored, encrypted, editsAttributes };
  const repository = projectSource(context, { root, folders, files: project, ...marks });
  const user = userSource(context, repository);
  const changed = foldersOf(root, paths).filter((folder) => !folders.includes(folder));
  const ownWatchdogs = new Set(watchdogPaths(folders));
  const rolesFolder = join(root, PROJECT_ROLES);
  const readParent = (folder: string) =>
    parentSource(context, folder).read(watchdogPaths([folder]));
  const [userFiles, parentFiles, projectFiles, folderFiles, rules, userRoles, projectRoles] =
    await Promise.all([
      user.read(WATCHDOG_NAMES.map((name) => join(agentUserFolder("omp", env), name))),
      Promise.all(parentFolders(context, root).map(readParent)),
      repository.read([...ownWatchdogs]),
      repository.readImports(watchdogPaths(changed).filter((path) => !ownWatchdogs.has(path))),
      readRules(repository, { root, working: folders, changed }, reviewed),
      readRoleFiles(userPaths(env).rolesDir, user),
      readRoleFiles(rolesFolder, repository),
    ]);
  const found = [...userFiles, ...parentFiles.flat(), ...projectFiles];
  const watchdog = await readWatchdog(found);
  const inFolders = await readFolderWatchdogs(folderFiles);

  const { common, advisor, head, specialists } = shippedRoles(redactor);
  const registry = new RoleRegistry([advisor, head, ...specialists], notices);
  for (const role of userRoles) registry.addUserFile(role);
  registry.add(projectRoles, watchdog.entries);
  registry.addFromChangedFolders(inFolders.entries);

  const texts = [...inFolders.rules, ...(await expandRules(rules))];
  const guidance = paragraphs(...watchdog.guidance, ...projectRules(texts, paths, context));
  return {
    roles: [...registry.roles.values()].filter((role) => role.kind === "specialist"),
    advisor: registry.roles.get("advisor") ?? advisor,
    head: registry.roles.get("head") ?? head,
    common,
    guidance,
    guidanceFiles: [...found, ...folderFiles, ...rules].map((file) => file.name),
    notices: limitNotices([...notices]),
  };
}

/** An enabled specialist by its id, in any letter case. */
export function findRole(roster: Roster, id: string): Role {
  const role = matchRole(roster.roles, id);
  if (role.enabled) return role;
  const message = `The role ${role.id} is disabled in ${role.origin}.`;
  throw new Fault("role_disabled", message, "Set `enabled: true` there.");
}

export function lookUpRole(roles: Role[], id: string): Role | undefined {
  const byId = (wanted: string): Role | undefined => roles.find((role) => role.id === wanted);
  return byId(roleId(id)) ?? byId(`watchdog-${roleId(id)}`);
}

/** One of `roles` by its id, enabled or not. */
export function matchRole(roles: Role[], id: string): Role {
  const role = lookUpRole(roles, id);
  if (role) return role;
  const ids = roles.filter((each) => each.enabled).map((each) => each.id);
  const near = nearest(id, ids);
  const message = `There is no role "${id}". The roles are ${ids.join(", ")}.`;
  const fix = `${near ? `Did you mean ${near}? ` : ""}\`advisor roles\` describes each.`;
  throw new Fault("unknown_role", message, fix);
}

function limitNotices(notices: string[]): string[] {
  const more = notices.length - MAX_NOTICES;
  if (more <= 0) return notices;
  return [...notices.slice(0, MAX_NOTICES), `And ${more} more about roles and guidance.`];
}
