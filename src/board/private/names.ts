/** What a follow-up must not send, although it was sent before. */
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { pathInside } from "../../core/host.js";
import { records, tryGit } from "../../git/run.js";
import { markedPrivate } from "../../workspace/rules.js";
import type { Inputs } from "../inputs.js";
import type { RunContext } from "../run.js";

/** A shorter line, such as `return null;`, tells nothing about its file. */
const MIN_PRIVATE_LINE = 16;

/** `marked`: an ignore pattern or a filter names it. `unlisted`: only git ignores it. */
type PrivateNames = Map<string, "marked" | "unlisted">;

/** The names that today's patterns, filters or git keep back. A confined caller stays in the root. */
export async function privateNames(
  { repository, root, host, confined }: RunContext,
  inputs: Inputs,
  names: string[],
): Promise<PrivateNames> {
  const { repoFiles } = inputs.evidence;
  const unique = [...new Set(names)];
  const inside = unique.filter((name) => pathInside(root, resolve(root, name)));
  const outside = confined ? unique.filter((name) => !inside.includes(name)) : [];
  const hidden: PrivateNames = new Map();
  for (const name of [...(await markedPrivate(inputs, unique)), ...outside])
    hidden.set(name, "marked");
  if (!repository || !repoFiles) return hidden;

  const absent: string[] = [];
  for (const name of inside) {
    if (hidden.has(name) || (await repoFiles.find(name))) continue;
    if (existsSync(resolve(root, name))) hidden.set(name, "unlisted");
    else absent.push(name);
  }
  if (absent.length === 0) return hidden;
  // These are deleted or moved files, files of another commit, or names such as `stdin`.
  const input = absent.map((name) => `./${name}\0`).join("");
  const args = ["check-ignore", "--no-index", "--stdin", "-z"];
  const { code, output } = await tryGit({ ...host, cwd: root }, args, input);
  const ignored = records(output, "\0").map((path) => path.slice("./".length));
  for (const name of code === 0 || code === 1 ? ignored : absent) hidden.set(name, "unlisted");

  const fileNames = new Set(absent.map((name) => basename(name)));
  const namesakes = [...(await repoFiles.tree()).keys()].filter((path) =>
    fileNames.has(basename(path)),
  );
  const moved = new Set([...(await markedPrivate(inputs, namesakes))].map((to) => basename(to)));
  for (const name of absent) if (moved.has(basename(name))) hidden.set(name, "marked");
  return hidden;
}

/** Returns a function that takes these lines out of what was said, which may quote them. */
export function quoteRemover(lines: string[]): (said: string) => string {
  const quotes = [...new Set(lines.map((line) => line.trim()))]
    .filter(({ length }) => length >= MIN_PRIVATE_LINE)
    .sort((a, b) => b.length - a.length);
  return (said) => quotes.reduce((rest, quote) => rest.replaceAll(quote, "[private]"), said);
}
