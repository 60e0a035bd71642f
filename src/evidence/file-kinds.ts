import type { Source } from "../core/evidence.js";

const anyOf = (words: string): string => words.trim().split(/\s+/).join("|");

const PROGRAM_ENDINGS = anyOf(`
  [cm]?[jt]sx? py[iw]? rb rake go rs java kts? scala groovy gradle swift mm? c cc cpp cxx h hh hpp cs fs vb php p[lm]
  lua r jl dart exs? erl clj hs ml zig nim sol vue svelte astro`);
const OTHER_TEXT_ENDINGS = anyOf(`
  sh bash zsh fish ps[dm]?1 bat cmd sql tf hcl nix mk cmake html? s?css less erb jsp xml jsonc? ya?ml toml ini cfg conf
  properties env proto graphql mdx? rst txt`);
const LOCKFILES = anyOf(`
  package-lock\\.json npm-shrinkwrap\\.json pnpm-lock\\.yaml packages\\.lock\\.json go(\\.work)?\\.sum Package\\.resolved
  gradle\\.lockfile \\.terraform\\.lock\\.hcl pylock\\.toml bun\\.lockb
  (yarn|bun|deno|Cargo|Gemfile|composer|poetry|Pipfile|uv|pdm|pixi|flake|mix|pubspec|Podfile|Chart|renv|paket|conan)\\.lock`);

const SOURCE = new RegExp(
  `\\.(${PROGRAM_ENDINGS}|${OTHER_TEXT_ENDINGS})$|(^|/)(Make|Docker|Jenkins|Gem|Rake)file$`,
  "i",
);
const PROGRAM = new RegExp(`\\.(${PROGRAM_ENDINGS})$`);
const LOCKFILE = new RegExp(`(^|/)(${LOCKFILES})$`);
const TEST =
  /(^|\/)(tests?|specs?|__tests__|testdata|fixtures|e2e)\/|(^|\/)test_|[._-](test|spec)s?\.\w+$|[a-z]Tests?\.\w+$/;
const DOCS = /\.(mdx?|markdown|rst|adoc)$|(^|\/)(docs?\/|(README|CHANGELOG|CHANGES|LICEN[CS]E|NOTICE)(\.txt)?$)/i;

/** Its name promises text that somebody reads or runs. */
export const isSourceName = (path: string): boolean => SOURCE.test(path);
export const isProgram = (path: string): boolean => PROGRAM.test(path);
export const isLockfile = (path: string): boolean => LOCKFILE.test(path);

function rankOf({ name, state }: Source): number {
  if (state === "summarized") return 3;
  if (TEST.test(name)) return 1;
  return DOCS.test(name) ? 2 : 0;
}

/** Source, then tests, then docs, then what is only summarized. */
export function byImportance(sources: Source[]): Source[] {
  const ranked = sources.map((source) => ({ source, rank: rankOf(source) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ source }) => source);
}
