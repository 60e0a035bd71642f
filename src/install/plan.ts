import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { keyVariables, providerNames } from "../config/models/endpoints.js";
import { noModel } from "../config/models/route.js";
import { findRole, loadRoster } from "../config/roles/roster.js";
import { loadSettings } from "../config/settings/load.js";
import type { Redactor } from "../core/clean.js";
import { Fault } from "../core/fault.js";
import { type GitEvent, type Host, homeFolder, isInside } from "../core/host.js";
import type { Role } from "../core/settings.js";
import { diskFiles } from "../git/project-files.js";
import { hooksFolder, openRepository } from "../git/repository.js";
import { tryGit } from "../git/run.js";
import { modelMap } from "../workspace/settings.js";
import { INSTALLERS } from "./agents.js";
import { type AgentHookOptions, costNotices, planHooks } from "./cadence.js";
import { type InstallStep, planEdit, requireInProject } from "./changes.js";
import { addGitHook, huskyEditor, installedArgs, removeGitHook } from "./git-script.js";
import { earlierFiles, lastingFile, textOf, whyNotLasting } from "./hook-managers.js";
import { localLaunch, sharedLaunch } from "./own-command.js";
import type { AgentTarget, InstallTarget } from "./targets.js";

export interface InstallOptions extends AgentHookOptions {
  direction: "add" | "remove";
  user: boolean;
  roles: string[];
  /** For a git hook: run no role, not even the default `reviewer`. */
  checksOnly?: boolean;
  /** For a git hook: further options of its command. */
  extraArgs?: string[];
}

interface InstallContext extends Host {
  self: string[];
  redactor: Redactor;
}

interface InstallPlan {
  changes: InstallStep[];
  notices: string[];
}

async function findRoles(ids: string[], root: string, host: InstallContext): Promise<Role[]> {
  if (ids.length === 0) return [];
  const project = diskFiles(root);
  const roster = await loadRoster({ host, root, redactor: host.redactor, project });
  return [...new Set(ids.map((id) => findRole(roster, id)))];
}

async function allKeyVariables({ env }: Host, root: string): Promise<string[]> {
  const { settings } = await loadSettings(env, diskFiles(root));
  return [...new Set(providerNames(settings).flatMap((name) => keyVariables(name, settings)))];
}

/** A hook that needs a model fails without one, and the user should not learn that at a push. */
async function noModelNotices(
  roles: Role[],
  { model }: InstallOptions,
  { env }: Host,
): Promise<string[]> {
  if (model || roles.length === 0) return [];
  const models = modelMap(await loadSettings(env), env);
  const routes = await Promise.all(roles.map((role) => models.route("specialist", { role })));
  return routes.every(({ route }) => route)
    ? []
    : [`No model is set, so this hook's review will fail until one is. ${noModel(env).fix}`];
}

async function planGitHook(
  event: GitEvent,
  options: InstallOptions,
  context: InstallContext,
): Promise<InstallPlan> {
  const repository = await openRepository(context);
  if (!repository)
    throw new Fault("bad_usage", `${context.cwd} is in no git repository.`, "Run this inside one.");
  const { root, commonDir } = repository;
  const folder = await hooksFolder(repository);
  const isCustom = !isInside(commonDir, folder);
  if (isCustom && isInside(root, folder)) await requireInProject(folder, root);
  const { path, runner } = await lastingFile(folder, event);
  const editForHusky = async (file: string, launch: string[], args: string[]) => {
    if (isInside(root, file)) await requireInProject(file, root);
    return planEdit(huskyEditor(file, event, launch, args), options.direction, dirname(file));
  };
  const earlier = earlierFiles(repository, folder, event);
  const removeFrom = async (files: string[]) =>
    (await Promise.all(files.map(removeGitHook))).flat();
  if (options.direction === "remove") {
    const forHusky = runner === "husky" ? path : join(root, ".husky", event);
    const inHusky = !earlier.includes(forHusky) && installedArgs(await textOf(forHusky)) !== null;
    const edits = inHusky ? await editForHusky(forHusky, [], []) : [];
    return { changes: [...edits, ...(await removeFrom(earlier))], notices: [] };
  }

  const ids = options.roles.length > 0 || options.checksOnly ? options.roles : ["reviewer"];
  const found = await findRoles(ids, root, context);
  const roles = found.map(({ id }) => id);
  const roleArgs = roles.flatMap((id) => ["--role", id]);
  const args = ["hook", event, ...roleArgs, ...(options.extraArgs ?? [])];
  for (const model of options.model ?? []) args.push("--model", model);
  const shared = sharedLaunch(context.self, root);
  const refusal = await whyNotLasting(repository, folder, event, [...shared, ...args]);
  if (refusal) throw refusal;
  const free = `Each ${event === "pre-push" ? "push" : "commit"} gets the free checks`;
  const paid = `and a paid review by ${roles.join(", ")}. --checks-only leaves the review out.`;
  const notices = [`${free} ${roles.length > 0 ? paid : "only."}`];
  notices.push(...(await noModelNotices(found, options, context)));
  if (isCustom && !isInside(root, folder))
    notices.push(`core.hooksPath is ${folder}: every repository that uses it gets this hook.`);
  if (runner === "husky" && !existsSync(join(folder, event)))
    notices.push("git will not run this hook until husky is set up here. Run `npx husky`.");
  if (runner === "pre-commit")
    notices.push("The pre-commit framework runs this file before its own hooks.");
  const isShared =
    runner === "husky" ||
    (isCustom &&
      isInside(root, folder) &&
      (await tryGit(repository.host, ["check-ignore", "-q", path])).code !== 0);
  const launch = isShared ? shared : localLaunch(context.self);
  if (isShared) notices.push(sharedNotice(launch));
  const added = await (runner === "husky"
    ? editForHusky(path, launch, args)
    : addGitHook(path, event, launch, args));
  const removed = await removeFrom(earlier.filter((file) => file !== path));
  return { changes: [...added, ...removed], notices };
}

function sharedNotice(launch: string[]): string {
  const command = `\`${launch.join(" ")}\``;
  return `You can commit this. It runs ${command}, which must work for everyone who uses it.`;
}

async function planAgent(
  name: AgentTarget,
  options: InstallOptions,
  context: InstallContext,
): Promise<InstallPlan> {
  const { direction, user, subagents = false } = options;
  const { env, self } = context;
  const root = (await openRepository(context))?.root ?? context.cwd;
  const installer = INSTALLERS[name];
  const roles = await findRoles(options.roles, root, context);
  const hooks = planHooks(roles, options, installer.hasPlanHook);
  const base = user ? homeFolder(env) : root;
  const keys = direction === "add" ? await allKeyVariables(context, root) : [];
  const launch = user ? localLaunch(self) : sharedLaunch(self, root);
  const setup = { base, user, env, launch, subagents, hooks, keys };
  const refusal = installer.refusal?.(setup);
  if (refusal) throw refusal;
  const editors = installer.editors(setup);
  if (!user) for (const { path } of editors) await requireInProject(path, root);
  const changes = await Promise.all(editors.map((editor) => planEdit(editor, direction, base)));
  const notices = [
    ...costNotices(hooks),
    ...(direction === "add" ? await noModelNotices(roles, options, context) : []),
    ...installer.notices,
    ...(user ? [] : [sharedNotice(launch)]),
  ];
  return { changes: changes.flat(), notices: direction === "add" ? notices : [] };
}

/** What an install or an uninstall would change. It writes nothing. */
export async function planInstall(
  target: InstallTarget,
  options: InstallOptions,
  context: InstallContext,
): Promise<InstallPlan> {
  return target === "pre-commit" || target === "pre-push"
    ? planGitHook(target, options, context)
    : planAgent(target, options, context);
}
