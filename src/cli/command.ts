import { type BaseContext, Command, Option } from "clipanion";
import type { Sanitized } from "../core/clean.js";
import type { Redactor } from "../core/redactor.js";
import type { Terminal } from "../render/terminal.js";

export interface Context extends BaseContext {
  cwd: string;
  /** The words that start this program: Node and the script. */
  self: string[];
  redactor: Redactor;
  /** Aborted by Ctrl-C. */
  signal: AbortSignal;
  /** How to write for standard output. */
  terminal: Terminal;
}

/**
 * A command that reports. It throws a `Fault` to fail: the entry point prints that as text or JSON and sets the
 * exit code. Every command is loaded at start-up, so it imports what it needs inside `execute`.
 */
export abstract class ReportCommand extends Command<Context> {
  json = Option.Boolean("--json", false, { description: "Print one JSON value" });

  /** Prints a report, redacted: as JSON, or as `write` words it. */
  protected report<T>(value: T, write: (value: Sanitized<T>, terminal: Terminal) => string): void {
    const clean = this.context.redactor.value(value);
    const output = this.json ? JSON.stringify(clean, null, 2) : write(clean, this.context.terminal);
    this.context.stdout.write(`${output}\n`);
  }
}
