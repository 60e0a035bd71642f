import { existsSync } from "node:fs";
import { link, mkdir, readFile, realpath, symlink } from "node:fs/promises";
import { join } from "node:path";
import { platform } from "node:process";
import { isObject } from "../../core/decode.js";
import type { Env } from "../../core/host.js";
import type { Usage } from "../../core/result.js";
import { Failure } from "../failure.js";

/** What a preset needs to set up one call. */
export interface PresetCall {
  /** Null leaves the choice to the program. */
  modelId: string | null;
  effort: string | null;
  /** The user's environment. */
  env: Env;
  /** A private folder, deleted after the call. The program runs in an empty folder inside it. */
  folder: string;
  /** A file that holds the system prompt, which replaces the agent's own. */
  systemFile: string;
  /** Runs the program with other arguments before the call, and returns what it prints. */
  query(launch: Launch): Promise<string>;
}

export interface Launch {
  args: string[];
  env?: Env;
}

/** What one line of a program's output says. */
export interface ProgramEvent {
  /** The next piece of the reply. */
  delta?: string;
  /** The whole reply. It replaces what came before. */
  text?: string;
  /** Why the model stopped, in the words of the providers' APIs. */
  stop?: string;
  usage?: Usage | null;
  model?: string;
  /** The tool that the model called. */
  tool?: string;
  error?: string;
}

export interface Preset<Line = never> {
  /** Tells the user how to sign in. */
  signIn: string;
  /** The npm package that has the program. */
  npmPackage: string;
  prepare(call: PresetCall): Launch | Promise<Launch>;
  /** It may throw on data of another shape. */
  read(line: Line): ProgramEvent;
  /** Why the model stopped, for a program that leaves this in the call's folder. */
  savedStop?(folder: string): Promise<string | undefined>;
}

/** An option as one argument, so that its value cannot be read as another option. */
export function option(name: string, value: string | null): string[] {
  return value === null ? [] : [`--${name}=${value}`];
}

/**
 * Makes a settings folder that has only these files of the user's own folder. They are links, not
 * copies, so that a token that the program renews is saved for the user too.
 */
export async function linkSignIn(from: string, to: string, names: string[]): Promise<void> {
  await mkdir(to);
  // On Windows, only an administrator may make a symbolic link.
  const makeLink = platform === "win32" ? link : symlink;
  for (const name of names.filter((name) => existsSync(join(from, name)))) {
    await makeLink(await realpath(join(from, name)), join(to, name));
  }
}

/** An agent's own settings. A broken file is an error, because it may say where requests go. */
export async function readAgentSettings(
  path: string,
  parse: (text: string) => unknown,
): Promise<Record<string, unknown>> {
  if (!existsSync(path)) return {};
  try {
    const text = new TextDecoder().decode(await readFile(path));
    const settings = text.trim() ? parse(text) : {};
    if (isObject(settings)) return settings;
  } catch {
    // The parser's message quotes the file, which may hold a key.
  }
  const fix = "Run the program yourself to see the error, and fix that file.";
  throw new Failure("bad_config", `${path} cannot be read as settings.`, fix, "unsent");
}
