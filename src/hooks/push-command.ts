import { execFile } from "node:child_process";
import { ppid } from "node:process";
import { promisify } from "node:util";
import type { Env } from "../core/host.js";
import { anyOf } from "../core/search.js";

/** What the command line of `git push` asks for. */
export interface PushCommand {
  remote?: string;
  refspecs: string[];
  /** Kinds of refs that it may push without naming them. */
  unnamed: ("heads" | "tags")[];
  followsTags: boolean;
  /** An option has a text as its value. Words of that text may be among the refspecs. */
  hasText: boolean;
}

const GIT_PUSH = /(?:^|\/)git(?:-| (?:.*? )??)push(?: (.*))?$/;
const MAX_ANCESTORS = 20;

/** Options that add no ref to a push. */
const ADDS_NO_REF = anyOf(
  "",
  /^-[fnquv46]+$|^--$|^--no-/,
  /^--(force|force-with-lease|force-if-includes|set-upstream|atomic|signed|recurse-submodules=)/,
  /^--(dry-run|porcelain|progress|quiet|verbose|verify|thin|prune|ipv4|ipv6)$/,
);
const HAS_TEXT = /^(-o|--push-option|--receive-pack|--exec)/;

/** The arguments of the `git push` that started this hook. Null where `ps` does not show one. */
export async function runningPush(env: Env): Promise<string[] | null> {
  // git sets this for every hook.
  if (!env.GIT_EXEC_PATH) return null;
  let pid = String(ppid);
  for (let depth = 0; depth < MAX_ANCESTORS; depth++) {
    const args = ["-ww", "-o", "ppid=", "-o", "args=", "-p", pid];
    const shown = await promisify(execFile)("ps", args, { cwd: "/", env }).catch(() => null);
    const [, parent, line = ""] = /^\s*(\d+) +(.*)/.exec(shown?.stdout ?? "") ?? [];
    if (!parent) return null;
    const push = GIT_PUSH.exec(line);
    if (push) return push[1]?.match(/\S+/g) ?? [];
    pid = parent;
  }
  return null;
}

/** An option that is not known here may push any ref. */
export function parsePushCommand(args: string[]): PushCommand {
  const command: PushCommand = { refspecs: [], unnamed: [], followsTags: false, hasText: false };
  const words: string[] = [];
  let deletes = false;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as string;
    if (HAS_TEXT.test(arg)) {
      command.hasText = true;
      if (!arg.replace(HAS_TEXT, "")) at++;
    } else if (arg === "tag" && words.length > 0 && !command.hasText)
      words.push(`refs/tags/${args[++at]}`);
    else if (!arg.startsWith("-")) words.push(arg);
    else if ((arg === "-d" || arg === "--delete") && !command.hasText) deletes = true;
    else if (arg === "--follow-tags") command.followsTags = true;
    else if (arg === "--all" || arg === "--branches") command.unnamed.push("heads");
    else if (arg === "--tags") command.unnamed.push("tags");
    else if (!ADDS_NO_REF.test(arg)) command.unnamed.push("heads", "tags");
  }
  const [remote, ...refspecs] = words;
  return { ...command, remote, refspecs: refspecs.map((spec) => (deletes ? `:${spec}` : spec)) };
}
