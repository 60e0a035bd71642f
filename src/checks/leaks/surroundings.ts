import { type ChangedFile, type CodeLine, codeLinesOf } from "../tests/code-lines.js";
import { productLinesOf } from "../tests/removed-code.js";

/** What the shown lines of a file say about the secrets in it. The sets hold line numbers. */
export interface Surroundings {
  comments: Set<number>;
  /** Rust keeps its tests in the file that they test. */
  tests: Set<number>;
  /** The lines just below a comment that calls a value public or made up. */
  calledHarmless: Set<number>;
  /** It has the settings of a Firebase app or of a site's search, which every browser gets. */
  isPublicSetup: boolean;
}

const CALLS_HARMLESS =
  /\b(is|are) (\w+ )?public\b|\bpublic (\w+ )?(key|token)|\bnot (a )?(secret|real)|\b(fake|dummy|made.up)\b/i;

export function surroundingsOf(file: ChangedFile = { name: "", lines: [] }): Surroundings {
  const lines = file.lines.filter(({ mark }) => mark !== "-");
  const code = codeLinesOf({ name: file.name, lines });
  const isCode = new Set(withoutDocstrings(code).map(({ index }) => index));
  const tests = code.slice(productLinesOf(file, code).length);
  const comments = lines.filter(({ mark }, at) => mark !== "@" && !isCode.has(at));
  const claims = comments.filter(({ text }) => CALLS_HARMLESS.test(text));
  return {
    comments: new Set(comments.map(({ number }) => number)),
    calledHarmless: new Set(claims.flatMap(({ number }) => [number + 1, number + 2])),
    tests: new Set(tests.flatMap(({ index }) => lines[index]?.number ?? [])),
    isPublicSetup: lines.some(({ text }) => /authDomain|\bindexName:/.test(text)),
  };
}

/** A string that follows a Python signature is its documentation, and so is a `>>>` line. */
function withoutDocstrings(lines: CodeLine[]): CodeLine[] {
  let isInside = false;
  return lines.filter(({ code, mark }, at) => {
    const opens = !isInside && /^r?"""/.test(code) && (lines[at - 1]?.code ?? ":").endsWith(":");
    const isDocstring = opens || (isInside && mark !== "@");
    isInside = isDocstring && code.split('"""').length === (opens ? 2 : 1);
    return !isDocstring && !code.startsWith(">>> ");
  });
}
