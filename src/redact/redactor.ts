import { type Clean, hashOf, type RedactedSecret, type Redactor } from "../core/clean.js";
import type { Env } from "../core/host.js";
import { stripControls } from "./controls.js";
import { environmentFinder, secretValues } from "./environment.js";
import { Prefilter } from "./prefilter.js";
import { type OnSecret, Scanner } from "./scanner.js";
import { isSimple, isWorthReporting } from "./shapes.js";
import type { Finder } from "./span.js";
import { openStream } from "./stream.js";
import { type Syntax, syntaxOf } from "./syntax.js";

/** A word this short cannot hold a token, or a name and its value. */
const PLAIN_WORD = /^[\w./-]{0,15}$/;

/** A longer line is generated data, in which names and values meet by chance. */
const BULK_LINE = 1000;

const WIDE = /[\u0100-\uffff]/g;

/** The only source of `Clean` text. It also redacts the secret variables of `env`. */
export function createRedactor(env: Env): Redactor {
  let variables = env;
  let envFinder: Finder | undefined;
  const findEnv: Finder = (line) => {
    envFinder ??= environmentFinder(variables);
    return envFinder(line);
  };

  let prefilters: Partial<Record<Syntax, Prefilter>> = {};

  function scannerFor(syntax: Syntax = "unknown"): Scanner {
    prefilters[syntax] ??= new Prefilter(findEnv);
    return new Scanner(prefilters[syntax], syntax);
  }

  function text(raw: string): Clean {
    if (PLAIN_WORD.test(raw) && findEnv(raw).length === 0) return raw as Clean;
    return redactLines(raw, scannerFor());
  }

  function value(raw: unknown): unknown {
    if (typeof raw === "string") return text(raw);
    if (Array.isArray(raw)) return raw.map(value);
    if (raw === null || typeof raw !== "object") return raw;
    return Object.fromEntries(Object.entries(raw).map(([key, item]) => [text(key), value(item)]));
  }

  function hideValue(secret: string): void {
    const alias = `HIDDEN_${hashOf(secret).replace(/[a-f]/g, "")}_API_KEY`;
    if (variables[alias] === secret) return;
    variables = { ...variables, [alias]: secret };
    envFinder = undefined;
    prefilters = {};
  }

  return {
    text,
    value: value as Redactor["value"],
    hideVariable: (name) => hideValue(env[name] ?? ""),
    hideValue,
    scan(raw, path) {
      const hits: RedactedSecret[] = [];
      return { text: redactLines(raw, scannerFor(syntaxOf(path)), collectInto(hits)), hits };
    },
    stream: () => openStream(scannerFor(), secretValues(variables)),
  };
}

function redactLines(raw: string, scanner: Scanner, report?: OnSecret): Clean {
  const text = stripControls(raw);
  const lines = narrowLines(text);
  const redacted = scanner.redact(lines, report);
  return (redacted === lines ? text : redacted.join("\n")) as Clean;
}

/**
 * One wide character makes V8 store every line of a text with two bytes a character, and compile
 * each pattern again for them. So the other lines are taken from a copy with one byte.
 */
function narrowLines(text: string): string[] {
  const lines = text.split("\n");
  if (text.search(WIDE) < 0) return lines;
  const copies = Buffer.from(text.replace(WIDE, "?"), "latin1").toString("latin1").split("\n");
  return lines.map((line, at) => (copies[at] === line ? (copies[at] as string) : line));
}

/** The parts of a block on adjacent lines count as one hit. */
function collectInto(hits: RedactedSecret[]): OnSecret {
  let block: RedactedSecret | undefined;
  return (span, text, index) => {
    const line = index + 1;
    const value = text.slice(span.start, span.end);
    if (span.block && block && line - block.lastLine <= 1) {
      Object.assign(block, { lastLine: line, digest: hashOf(block.digest, value) });
      if (span.sure) Object.assign(block, { rule: span.rule, sure: true, likely: true });
      return;
    }
    const { rule, sure = false } = span;
    const isStated = !span.guess && text.length < BULK_LINE;
    const likely = sure || (isStated && [value, span.stated ?? value].every(isWorthReporting));
    const hit: RedactedSecret = {
      rule: rule as Clean,
      line,
      lastLine: line,
      sure,
      likely,
      digest: hashOf(value),
    };
    if (likely && isSimple(value)) hit.simple = true;
    hits.push(hit);
    block = span.block ? hit : undefined;
  };
}
