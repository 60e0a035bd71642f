import { Cli, type CommandClass } from "clipanion";
import { VERSION } from "../package.js";
import type { Context } from "./command.js";

type Module = Promise<{ commands: CommandClass<Context>[] }>;

/** The commands by their first word. Only that word's are loaded and compiled, which keeps start-up short. */
const MODULES: Record<string, (() => Module)[]> = {
  ask: [() => import("./ask.js")],
  review: [() => import("./review.js")],
  check: [() => import("./check.js")],
  board: [
    () => import("./board/convene.js"),
    () => import("./board/specialist.js"),
    () => import("./board/head.js"),
    () => import("./board/new.js"),
  ],
  record: [() => import("./record.js")],
  demo: [() => import("./demo.js")],
  status: [() => import("./status.js")],
  log: [() => import("./log.js")],
  show: [() => import("./show.js")],
  dismiss: [() => import("./dismiss.js")],
  accept: [() => import("./accept.js")],
  stats: [() => import("./stats.js")],
  export: [() => import("./export.js")],
  prune: [() => import("./prune.js")],
  settings: [() => import("./settings.js")],
  model: [() => import("./model.js")],
  roles: [() => import("./roles.js")],
  doctor: [() => import("./doctor.js")],
  hook: [() => import("./hook.js")],
  install: [() => import("./install.js")],
  uninstall: [() => import("./install.js")],
  off: [() => import("./pause.js")],
  on: [() => import("./pause.js")],
  mcp: [() => import("./mcp.js")],
  completions: [() => import("./completions.js")],
};

export const COMMAND_WORDS: string[] = Object.keys(MODULES);

export async function loadCli(words: string[] = COMMAND_WORDS): Promise<Cli<Context>> {
  const modules = await Promise.all(words.flatMap((word) => MODULES[word] ?? []).map((load) => load()));
  const commands = new Set(modules.flatMap((module) => module.commands));
  return Cli.from([...commands], { binaryName: "advisor", binaryVersion: VERSION });
}
