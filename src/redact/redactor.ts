import type { Clean, Sanitized } from "../core/clean.js";
import { hashOf } from "../core/hash.js";
import type { Env } from "../core/host.js";
import type { Hit, Redactor } from "../core/redactor.js";
import { stripControls } from "./controls.js";
import { environmentFinder } from "./environment.js";
import { Scanner } from "./scanner.js";
import type { Finder, Span } from "./span.js";
import { syntaxOf } from "./syntax.js";

/** One short word, such as a state, a role or a model's name, has no room for a token or for a name and its value. */
const PLAIN_WORD = /^[\w./-]{0,15}$/;

/** The one way from outside text to `Clean` text. The values of the secret variables in `env` are secrets too. */
export function createRedactor(env: Env): Redactor {
  let ownFinder: Finder | undefined;
  const findOwn: Finder = (line) => {
    ownFinder ??= environmentFinder(env);
    return ownFinder(line);
  };

  function text(raw: string): Clean {
    if (PLAIN_WORD.test(raw) && findOwn(raw).length === 0) return raw as Clean;
    return redactLines(raw, new Scanner(findOwn));
  }

  function value(raw: unknown): unknown {
    if (typeof raw === "string") return text(raw);
    if (Array.isArray(raw)) return raw.map(value);
    if (raw === null || typeof raw !== "object") return raw;
    return Object.fromEntries(Object.entries(raw).map(([key, item]) => [text(key), value(item)]));
  }

  return {
    text,
    value: <T>(raw: T) => value(raw) as Sanitized<T>,
    scan(raw, path) {
      const { hits, add } = collectHits();
      return { text: redactLines(raw, new Scanner(findOwn, path ? syntaxOf(path) : "unknown"), add), hits };
    },
    stream: () => openStream(new Scanner(findOwn)),
  };
}

type Report = (span: Span, text: string, line: number) => void;

function redactLines(raw: string, scanner: Scanner, report?: Report): Clean {
  return stripControls(raw)
    .split("\n")
    .map((line, index, lines) =>
      scanner.redact(line, lines[index + 1] ?? "", report && ((span, text) => report(span, text, index + 1))),
    )
    .join("\n") as Clean;
}

/** The parts of a block on neighbouring lines make one hit. */
function collectHits(): { hits: Hit[]; add: Report } {
  const hits: Hit[] = [];
  let block: Hit | undefined;
  const add: Report = (span, text, line) => {
    const value = text.slice(span.start, span.end);
    if (span.block && block && line - block.lastLine <= 1) {
      Object.assign(block, { lastLine: line, digest: hashOf(block.digest, value) });
      if (span.sure) Object.assign(block, { rule: span.rule, sure: true });
      return;
    }
    const hit = { rule: span.rule as Clean, line, lastLine: line, sure: span.sure ?? false, digest: hashOf(value) };
    hits.push(hit);
    block = span.block ? hit : undefined;
  };
  return { hits, add };
}

function openStream(scanner: Scanner): ReturnType<Redactor["stream"]> {
  let unfinished = "";
  /** A finished line that waits for the next one. */
  let waiting: string[] = [];

  const redact = (lines: string[], count: number): string[] =>
    lines.slice(0, count).map((line, index) => scanner.redact(line, lines[index + 1] ?? ""));

  return {
    push(piece) {
      const end = piece.lastIndexOf("\n");
      if (end < 0) {
        unfinished += piece;
        return "" as Clean;
      }
      const lines = waiting.concat(stripControls(unfinished + piece.slice(0, end)).split("\n"));
      unfinished = piece.slice(end + 1);
      waiting = lines.slice(-1).filter(Scanner.awaitsNext);
      return redact(lines, lines.length - waiting.length)
        .map((line) => `${line}\n`)
        .join("") as Clean;
    },
    end() {
      const lines = [...waiting, stripControls(unfinished)];
      [waiting, unfinished] = [[], ""];
      return redact(lines, lines.length).join("\n") as Clean;
    },
  };
}
