import { oneOf } from "../core/shell/step.js";

const isCodeExtension = oneOf(`
  js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi rb go rs java kt kts scala groovy swift c h cc cpp cxx hpp m mm
  cs fs vb php pl lua dart ex exs erl hs ml clj zig nim jl r sol sql sh bash ps1`);
const TEST_NAME =
  /(^|\/)(test_[^/]*|tests?\.\w+|[^/]*[._-]([Tt]ests?|spec|cy)\.\w+|[^/]+(Tests?|Specs?|[a-z]IT)\.\w+|Test[A-Z][^/]*)$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|[^/]+\.\w*Tests?)\//i;
const SAMPLE_FOLDER = /(^|\/)(fixtures?|__fixtures__|testdata|node_modules|vendor|third_party)\//;

/** A program's source, as against prose, data, styles and settings. */
export function isCode(path: string): boolean {
  return isCodeExtension(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase());
}

export function isTestFile(path: string): boolean {
  return isCode(path) && (TEST_NAME.test(path) || TEST_FOLDER.test(path)) && !SAMPLE_FOLDER.test(path);
}

export function isComment(line: string): boolean {
  return /^\s*(\/\/|\/\*|\*( |\/|$)|#(?![[!]|include|define|if|endif|pragma))/.test(line);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
