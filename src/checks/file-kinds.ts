const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py|pyi|rb|go|rs|java|kts?|scala|groovy|swift|c|h|cc|cpp|cxx|hpp|mm?|cs|fs|vb|php|pl|lua|dart|exs?|erl|hs|ml|clj|zig|nim|jl|r|sol|sql|sh|bash|ps1)$/i;
const TEST_NAME =
  /(^|\/)(test_[^/]*|tests?\.\w+|[^/]*[._-]([Tt]ests?|spec|cy)\.\w+|[^/]+(Tests?|Specs?|[a-z]IT)\.\w+|Test[A-Z][^/]*)$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|[^/]+\.\w*Tests?)\//i;
const SAMPLE_FOLDER = /(^|\/)(fixtures?|__fixtures__|testdata|node_modules|vendor|third_party)\//;

/** A program's source, as against prose, data, styles and settings. */
export function isCode(path: string): boolean {
  return CODE.test(path);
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
