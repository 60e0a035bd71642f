import { stripVTControlCharacters } from "node:util";
import type { Clean, Sanitized } from "../core/clean.js";
import { hashOf } from "../core/hash.js";
import type { Env } from "../core/host.js";
import type { Hit, Redactor } from "../core/redactor.js";

const TOKEN = /\b(?:sk-ant-|sk-proj-|sk_live_|gh[pousr]_|github_pat_|glpat-|xox[bp]-|AKIA|AIza|npm_)[\w-]{16,}/g;

export function createRedactor(env: Env): Redactor {
  const own = Object.entries(env).flatMap(([name, value]) =>
    /(KEY|TOKEN|SECRET|PASSWORD)$/.test(name) && value && value.length >= 8 ? [value] : [],
  );
  const scan = (raw: string): { text: Clean; hits: Hit[] } => {
    const hits: Hit[] = [];
    const lines = stripVTControlCharacters(raw)
      .replaceAll("\r", "")
      .split("\n")
      .map((line, index) =>
        own
          .reduce((rest, value) => rest.replaceAll(value, "[REDACTED:environment]"), line)
          .replace(TOKEN, (token) => {
            hits.push({
              rule: "token" as Clean,
              line: index + 1,
              lastLine: index + 1,
              sure: true,
              digest: hashOf(token),
            });
            return "[REDACTED:token]";
          }),
      );
    return { text: lines.join("\n") as Clean, hits };
  };
  const value = (raw: unknown): unknown => {
    if (typeof raw === "string") return scan(raw).text;
    if (Array.isArray(raw)) return raw.map(value);
    if (raw === null || typeof raw !== "object") return raw;
    return Object.fromEntries(Object.entries(raw).map(([key, item]) => [key, value(item)]));
  };
  return {
    scan,
    text: (raw) => scan(raw).text,
    value: <T>(raw: T) => value(raw) as Sanitized<T>,
    stream() {
      let held = "";
      return {
        push(piece) {
          held += piece;
          const end = held.lastIndexOf("\n") + 1;
          const ready = held.slice(0, end);
          held = held.slice(end);
          return scan(ready).text;
        },
        end: () => scan(held).text,
      };
    },
  };
}
