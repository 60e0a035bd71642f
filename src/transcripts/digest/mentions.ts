/** How a transcript can show a file: by its name, or by a line of it. */
import { isAbsolute, join } from "node:path";
import { crc32 } from "node:zlib";
import { copyString } from "../../core/remember.js";
import type { ToolEvent, TranscriptEvent } from "../events.js";
import { tooLarge } from "../limits.js";

/** Tools put line numbers and names before a line, so lines are compared by their ends. */
const END_LENGTH = 24;
const MIN_LENGTH = 8;
const LINE_PREFIX = /^\s*(?:[^\s:]{1,300}:)?(?:\d+[→\t:|-]|[+<>-])?/;
const SEEN_BITS = 2 ** 27;
const MAX_NAMES = 200_000;
const MAX_NAME_LENGTH = 400;

const WORD = /(?:\\ |[^\s"'`<>()[\]{},;:|&=\\])+/g;
const QUOTED = /(?<=["'])[^"'\n]{1,400}(?=["'])/g;
/** A search or a diff names the file whose lines follow. */
const HEADING = /^(?:diff --git a\/(.{1,400}) b\/|==> (.{1,400}) <==|([^\n:]{1,400}):(?=.))/gm;

/** What stands for a line in comparisons. Null if the line is too short to tell anything. */
export function lineEnd(line: string): string | null {
  const trimmed = line.trim();
  return trimmed.length >= MIN_LENGTH && /[\p{L}\d]/u.test(trimmed)
    ? trimmed.slice(-END_LENGTH)
    : null;
}

/** The ends of a text's lines, also of those inside a JSON string. */
export function lineEnds(text: string): string[] {
  return text
    .split(/\n|\\n/)
    .flatMap((line) => [lineEnd(line), lineEnd(line.replace(LINE_PREFIX, ""))])
    .filter((end) => end !== null);
}

/** The words that may be paths. */
export function pathWords(text: string): string[] {
  const words = (text.match(WORD) ?? []).map((word) =>
    word.replaceAll("\\ ", " ").replace(/^@|\.$/g, ""),
  );
  const windowsWords = text.includes("\\") ? (text.replaceAll("\\", "/").match(WORD) ?? []) : [];
  const all = [...words, ...windowsWords, ...(text.match(QUOTED) ?? [])];
  return all.filter((word) => word.length <= MAX_NAME_LENGTH);
}

export function inputOf({ action }: ToolEvent): string {
  switch (action.type) {
    case "shell":
      return action.command;
    case "edit":
      return action.files.map(({ added, removed }) => `${added}\n${removed}`).join("\n");
    case "read":
      return action.target;
    case "plan":
      return action.text;
    case "other":
      return action.input;
  }
}

export function textOf(event: TranscriptEvent): string {
  if (event.kind === "interrupt") return "";
  return event.kind === "tool" ? `${inputOf(event)}\n${event.output}` : event.text;
}

/** The paths that a step's input names, and those whose lines its output may show. */
export function namesIn(event: ToolEvent): { given: string[]; shown: string[] } {
  const { action, output } = event;
  if (action.type === "edit") return { given: action.files.map(({ path }) => path), shown: [] };
  const input = inputOf(event);
  const whole = action.type === "read" ? [input.replace(/:\d+-\d*$/, "")] : [];
  const shown = [...output.matchAll(HEADING)].map(([, a, b, c]) => a ?? b ?? c ?? "");
  const folder = (action.type === "shell" && action.cwd) || "";
  const place = (paths: string[]): string[] =>
    folder ? paths.map((path) => (isAbsolute(path) ? path : join(folder, path))) : paths;
  return {
    given: place([...whole, ...pathWords(input)]),
    shown: place(
      shown.filter((path) => /^\S*[./]\S*$/.test(path) || /^[\w ./-]+\.\w+$/.test(path)),
    ),
  };
}

/** All that a run may have shown, in bounded memory. */
export class Mentions {
  readonly names = new Set<string>();
  private readonly seen = new Uint8Array(SEEN_BITS / 8);

  see(event: TranscriptEvent): void {
    const { given = [], shown = [] } = event.kind === "tool" ? namesIn(event) : {};
    const said = event.kind === "tool" ? [] : pathWords(textOf(event));
    for (const name of [...given, ...shown, ...said.filter((word) => /[./]/.test(word))])
      if (!this.names.has(name)) this.names.add(copyString(name));
    if (this.names.size > MAX_NAMES) throw tooLarge("too many names to check for private files");
    this.seeText(textOf(event));
  }

  seeText(text: string): void {
    for (const end of lineEnds(text)) {
      const bit = crc32(end) % SEEN_BITS;
      this.seen[bit >> 3] = (this.seen[bit >> 3] as number) | (1 << (bit & 7));
    }
  }

  /** True for every line end of the run, and by chance for a few others. */
  mayHave(end: string): boolean {
    const bit = crc32(end) % SEEN_BITS;
    return ((this.seen[bit >> 3] as number) & (1 << (bit & 7))) !== 0;
  }
}
