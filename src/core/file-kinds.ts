/** What a file's path says about it. Paths have forward slashes. */
import { oneOf } from "./search.js";

const isProgramEnding = oneOf(`
  js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi pyw rb rake go rs java kt kts scala
  groovy gradle swift m mm c cc cpp cxx h hh hpp cs fs vb php pl pm lua r jl
  dart ex exs erl clj hs ml zig nim sol`);
const isScriptEnding = oneOf("sh bash zsh fish ps1 psm1 sql");
const isTextEnding = oneOf(`
  psd1 bat cmd tf hcl nix mk cmake htm html css scss less erb jsp xml json jsonc yml yaml toml
  ini cfg conf properties env proto graphql md mdx rst txt`);
const isDrawingEnding = oneOf("svg excalidraw drawio dio tldr eps dxf");
const isDataEnding = oneOf(`
  csv tsv psv tab jsonl ndjson geojson topojson gpx kml arff libsvm fasta fastq stl ply obj gltf`);
const isBuildFile = oneOf("makefile dockerfile jenkinsfile gemfile rakefile");
const isLockfileName = oneOf(`
  package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum go.work.sum
  Package.resolved gradle.lockfile .terraform.lock.hcl pylock.toml bun.lockb yarn.lock bun.lock
  deno.lock Cargo.lock Gemfile.lock composer.lock poetry.lock Pipfile.lock uv.lock pdm.lock
  pixi.lock flake.lock mix.lock pubspec.lock Podfile.lock Chart.lock renv.lock paket.lock conan.lock`);

const TEST_AFFIX =
  /^test_|^Test(?=[A-Z])|^tests?$|[._-]([Tt]ests?|specs?|cy)$|(?<=.)(Tests?|Specs?)$|(?<=[a-z])IT$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|[^/]+\.\w*Tests?)\//i;
const SAMPLE_FOLDER = /(^|\/)(fixtures?|__fixtures__|testdata)\//;
const FOREIGN_FOLDER = /(^|\/)(node_modules|vendor|third_party)\//;
const SETTINGS_WORD =
  /(?<![a-z])(conf|config\w*|(app|launch)?settings?|security|migrations?|workflows?|polic(y|ies)|rules?|permissions?|roles?|acls?|rbac|routes?|redirects?|flags?|manifest|schemas?|(allow|deny|block)list|package|composer|tsconfig|deploy\w*|infra)(?![a-z])|(^|\/)\./i;
const DOCS =
  /\.(mdx?|markdown|rst|adoc)$|(^|\/)(docs?\/|(README|CHANGELOG|CHANGES|LICEN[CS]E|NOTICE)(\.txt)?$)/i;

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function endingOf(path: string): string {
  return /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

function withoutEnding(path: string): string {
  return baseName(path).replace(/\.[^.]*$/, "");
}

/** Source in a general programming language. */
export const isProgram = (path: string): boolean => isProgramEnding(endingOf(path));
/** A program or a script: not prose, data, styles or settings. */
export const isCode = (path: string): boolean => isProgram(path) || isScriptEnding(endingOf(path));
/** Its name says that it is text which somebody reads or runs. */
export const isSourceName = (path: string): boolean =>
  isCode(path) || isTextEnding(endingOf(path)) || isBuildFile(withoutEnding(path).toLowerCase());
export const isLockfile = (path: string): boolean => isLockfileName(baseName(path));
export const isDrawingName = (path: string): boolean => isDrawingEnding(endingOf(path));
export const isDataName = (path: string): boolean => isDataEnding(endingOf(path));
/** Its name or a folder's says that it configures something, whatever its format. */
export const isSettingsPath = (path: string): boolean => SETTINGS_WORD.test(path);
export const isDocs = (path: string): boolean => DOCS.test(path);

/** A test, or anything that is kept for the tests' use. */
export function servesTests(path: string): boolean {
  return TEST_AFFIX.test(withoutEnding(path)) || TEST_FOLDER.test(path) || SAMPLE_FOLDER.test(path);
}

/** Code that tests the project itself. */
export function isTestFile(path: string): boolean {
  return (
    isCode(path) && servesTests(path) && !SAMPLE_FOLDER.test(path) && !FOREIGN_FOLDER.test(path)
  );
}

/** What a file and its tests share: `pay` for `pay.py`, `test_pay.py` and `pay.test.ts`. */
export function stemOf(path: string): string {
  return withoutEnding(path).replace(TEST_AFFIX, "");
}
