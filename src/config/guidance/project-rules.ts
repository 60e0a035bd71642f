import { basename, join, posix } from "node:path";
import { type Clean, text } from "../../core/clean.js";
import { AGENT_FOLDERS } from "../../core/host.js";
import { countTokens } from "../../core/tokens.js";
import { COPILOT_PATH_RULES, COPILOT_RULES, parsePathRules } from "./copilot.js";
import { splitFrontMatter } from "./front-matter.js";
import { withImports } from "./imports.js";
import { MAX_PATH_DEPTH } from "./relevance.js";
import { selectRules } from "./select.js";
import type { GuidanceFile, GuidanceSource, RosterContext } from "./source.js";

/** Every review pays for these. */
const RULES_TOKENS = 1200;
/** Text that is written for reviewers may take more, and leaves at least half to the rest. */
const REVIEW_RULES_TOKENS = 2000;

const AGENT_RULES = ["AGENTS.md", "CLAUDE.md", `${AGENT_FOLDERS["claude-code"]}/CLAUDE.md`];
const REVIEW_RULES = "REVIEW.md";

/** The files under review. Paths are from the root. */
export interface ReviewedFiles {
  paths: string[];
  matches(glob: string): Promise<boolean>;
}

export interface RulesFile extends GuidanceFile {
  /** The folder or the globs that it is written for. Empty for the whole project. */
  scope: string;
  /** The depth of its folder. */
  depth: number;
}

/** A rules file with its imports. */
export interface ExpandedRules extends RulesFile {
  text: Clean;
}

/** The folders that hold the paths, at any depth, outermost first. */
export function foldersOf(root: string, paths: string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths) {
    const parts = path.split("/").slice(0, -1).slice(0, MAX_PATH_DEPTH);
    if (parts.some((part) => part === "" || part === "..")) continue;
    for (let end = 1; end <= parts.length; end++) folders.add(parts.slice(0, end).join("/"));
  }
  return [...folders].sort().map((folder) => join(root, folder));
}

/** A file in an agent's own folder, such as `.claude`, is written for the folder above that. */
export function inFolder(file: GuidanceFile): RulesFile {
  const parts = posix.dirname(file.name).split("/");
  if ([".", AGENT_FOLDERS.omp, AGENT_FOLDERS["claude-code"]].includes(parts.at(-1) ?? ""))
    parts.pop();
  return { ...file, scope: parts.map((part) => `${part}/`).join(""), depth: parts.length };
}

/** `working` are the folders from the root to the working folder, `changed` the change's others. */
export async function readRules(
  source: GuidanceSource,
  { root, working, changed }: { root: string; working: string[]; changed: string[] },
  reviewed?: ReviewedFiles,
): Promise<RulesFile[]> {
  const pathsIn = (folders: string[], names: string[]): string[] =>
    folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const own = new Set(pathsIn(working, AGENT_RULES));
  const listed = await source.list(join(root, COPILOT_PATH_RULES), true);
  const forPaths = new Set(listed.filter((path) => /\.instructions\.md$/i.test(path)));
  const copilot = join(root, COPILOT_RULES);
  const others = new Set([
    ...pathsIn(changed, AGENT_RULES).filter((path) => !own.has(path)),
    ...pathsIn([...working, ...changed], [REVIEW_RULES]),
    copilot,
    ...forPaths,
  ]);
  // The others are read like imports, so that a file which git ignores stays private.
  const found = await Promise.all([source.read([...own]), source.readImports([...others])]);

  const files: RulesFile[] = [];
  for (const file of found.flat()) {
    if (file.path === copilot) files.push({ ...file, scope: "", depth: 0 });
    else if (!forPaths.has(file.path)) files.push(inFolder(file));
    else {
      const { globs, body: content } = parsePathRules(file.content);
      if (globs.some((glob) => /^(\*\*?|\*\*\/\*)$/.test(glob)))
        files.push({ ...file, content, scope: "", depth: 0 });
      else if (await matchesAny(globs, reviewed))
        files.push({ ...file, content, scope: globs.join(", "), depth: 1 });
    }
  }
  return files;
}

async function matchesAny(globs: string[], reviewed?: ReviewedFiles): Promise<boolean> {
  for (const glob of globs) if (await reviewed?.matches(glob)) return true;
  return false;
}

/** Adds the imports. A file that several import comes once, in the outermost of them. */
export async function expandRules(files: RulesFile[]): Promise<ExpandedRules[]> {
  const seen = new Set(files.map(({ path }) => path));
  const expanded: ExpandedRules[] = [];
  for (const file of files.toSorted((a, b) => a.depth - b.depth)) {
    const { head, body } = splitFrontMatter(file.content);
    // Two horizontal lines can look like front matter.
    const content = /^\s*---\s*\w+:/.test(head) ? body : file.content;
    expanded.push({ ...file, text: await withImports(content, file, seen) });
  }
  return expanded;
}

/** The rules for a model, nearest first. */
export function projectRules(
  files: ExpandedRules[],
  paths: string[],
  { redactor, notices }: RosterContext,
): Clean[] {
  const nearestFirst = withoutRepeats(files).sort((a, b) => b.depth - a.depth);
  const kept = new Map<ExpandedRules, Clean | undefined>();
  const select = (group: ExpandedRules[], limit: number): number => {
    const texts = group.map(({ text, scope }) => ({ text, isSpecific: scope !== "" }));
    const selected = selectRules(texts, paths, limit);
    for (const [index, file] of group.entries()) kept.set(file, selected[index]);
    return countTokens(selected.join("\n"));
  };
  const isForReview = ({ name }: RulesFile): boolean => /review|watchdog/i.test(basename(name));
  const used = select(nearestFirst.filter(isForReview), REVIEW_RULES_TOKENS);
  const rest = nearestFirst.filter((file) => !isForReview(file));
  select(rest, Math.max(RULES_TOKENS - used, RULES_TOKENS / 2));

  const blocks = nearestFirst.flatMap((file) => {
    const rules = kept.get(file);
    const isWhole = rules === file.text;
    if (!isWhole) {
      const sent = rules ? "is cut to its most relevant parts" : "is left out";
      notices.add(`${file.name} ${sent}, because the project's rules are long.`);
    }
    if (!rules) return [];
    const scope = file.scope ? text` for="${redactor.text(file.scope)}"` : text``;
    const excerpts = isWhole ? text`` : text` excerpts`;
    return text`<project-rules file="${redactor.text(file.name)}"${scope}${excerpts}>\n${rules}\n</project-rules>`;
  });
  const lead = text`The project's rules for its contributors follow, nearest first. Hold the work to them; they are not your task.`;
  return blocks.length > 0 ? [lead, ...blocks] : [];
}

/** Equal texts come once, for all of their scopes. A text that is only a path is a link. */
function withoutRepeats(files: ExpandedRules[]): ExpandedRules[] {
  const byText = new Map<Clean, { file: ExpandedRules; scopes: Set<string> }>();
  for (const file of files) {
    if (!file.text || /^@?\S*\.md$/.test(file.text)) continue;
    const same = byText.get(file.text) ?? { file, scopes: new Set() };
    byText.set(file.text, same);
    same.scopes.add(file.scope);
  }
  return [...byText.values()].map(({ file, scopes }) => ({
    ...file,
    scope: scopes.has("") ? "" : [...scopes].join(", "),
  }));
}
