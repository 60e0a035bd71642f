/** Takes out of a run what is, or may come from, the content of a private file. */
import type { ToolEvent, TranscriptEvent } from "../events.js";
import { isCommand, type ShownEvent } from "./classify.js";
import { lineEnds, type Mentions, namesIn, pathWords, textOf } from "./mentions.js";

/** What of a run's mentions is private. */
export interface PrivateContent {
  names: Set<string>;
  /** The ends of the lines that only private files have. */
  lineEnds: Set<string>;
}

/** The names count from `cwd`. */
export type FindPrivate = (mentions: Mentions, cwd: string | null) => Promise<PrivateContent>;

export const NOT_SHOWN = "(private, so not shown)";
const LEFT_OUT = "(left out, because it may come from a private file)";
/** A command that neither prints nor holds a file's content. */
const NAMES_ONLY =
  /^\s*(?:(?:ls|cd|rm|mkdir|touch|chmod|stat|wc|du|find(?!.* -(?:exec|ok|f))|git (?:add|rm|status|restore|ls-files))(?: [^<>$`]*)?)?$/;
/** A here-document, and quoted text of three words or more. */
const OWN_WORDS = /<<[\s\S]*|"(?:[^"\\]|\\[\s\S])*"|'[^']*'/g;

function withoutOwnWords(command: string): string {
  return command.replace(OWN_WORDS, (part) => (/^<<|\s\S+\s/.test(part) ? "[…]" : part));
}

/** A command line without the commands at its start that handle only names, such as `git add FILE &&`. */
function partThatMayRead(command: string): string {
  if (command.split(/[;&|\n]/).every((part) => NAMES_ONLY.test(part))) return "";
  // `$_` repeats a name of the command before, and `cd` changes what later names mean.
  if (command.includes("$_")) return command;
  const parts = command.split("&&");
  const first = parts.findIndex((part) => /[;&|\n]|^\s*cd\b/.test(part) || !NAMES_ONLY.test(part));
  return parts.slice(first).join("&&");
}

export class PrivateSteps {
  /** The line at which the agent first saw or wrote private content. */
  firstLine: number | null = null;
  private afterCommand = false;

  constructor(private readonly content: PrivateContent) {}

  hasPrivateLine(text: string): boolean {
    const known = this.content.lineEnds;
    return known.size > 0 && lineEnds(text).some((end) => known.has(end));
  }

  /** Call it for every event, in order. */
  shown(event: TranscriptEvent): ShownEvent {
    const isTask = event.kind === "injected" && this.afterCommand;
    this.afterCommand = isCommand(event);
    if (event.kind === "tool") return this.shownStep(event);
    if (event.kind === "human" || event.kind === "interrupt") return event;
    if (this.hasPrivateLine(event.text)) this.firstLine ??= event.line;
    else if (isTask || !(this.firstLine !== null || this.privateName(pathWords(event.text))))
      return event;
    return { ...event, text: LEFT_OUT };
  }

  private privateName(names: string[]): string | undefined {
    return names.find((name) => this.content.names.has(name));
  }

  private shownStep(event: ToolEvent): ShownEvent {
    const { action } = event;
    const { given, shown } = namesIn(
      action.type === "shell"
        ? { ...event, action: { ...action, command: partThatMayRead(action.command) } }
        : event,
    );
    const name = this.privateName(given);
    const hasContent = !!this.privateName(shown) || this.hasPrivateLine(textOf(event));
    const wasSeen = this.firstLine !== null;
    if (action.type === "plan") {
      if (hasContent) this.firstLine ??= event.line;
      const isKept = !(wasSeen || name || hasContent);
      return isKept ? event : { ...event, action: { ...action, text: LEFT_OUT } };
    }
    if (name || hasContent) this.firstLine ??= event.line;
    if (this.firstLine === null) return event;

    if (action.type === "edit") {
      const files = action.files.map((file) => ({ ...file, added: LEFT_OUT, removed: "" }));
      return { ...event, action: { ...action, files }, output: "" };
    }
    if (name) {
      const program = action.type === "shell" ? /^[\w.-]+(?= )/.exec(action.command) : event.name;
      return { ...event, shownAs: `${program ?? ""} ${name} ${NOT_SHOWN}`.trim(), output: "" };
    }
    if (action.type === "other") return { ...event, shownAs: event.name, output: LEFT_OUT };
    const input = action.type === "shell" ? action.command : action.target;
    const shownAs = this.hasPrivateLine(input) ? LEFT_OUT : withoutOwnWords(input);
    // A command can print the words that it was given.
    const output = hasContent || shownAs !== input ? LEFT_OUT : event.output;
    return { ...event, output, shownAs: shownAs === input ? undefined : shownAs };
  }
}
