import { hashOf } from "../../core/clean.js";
import { isCode } from "../../core/file-kinds.js";
import { copyString } from "../../core/remember.js";
import { anyOf } from "../../core/search.js";
import { isDisposable } from "../../shell/disposable.js";
import type { FileEdit } from "../../shell/writes.js";
import { BoundedMap } from "../../transcripts/bounded-map.js";
import type { ToolEvent } from "../../transcripts/events.js";
import { isComment } from "../tests/syntax.js";
import type { RunAttempt } from "./attempts.js";
import type { Operation } from "./call.js";
import type { AgentCreatedPaths } from "./created-paths.js";
import type { SessionPaths } from "./paths.js";

interface HistoryPosition {
  /** Counts operations, because one transcript line can have several. */
  order: number;
  line: number;
}

export interface CodeEdit extends HistoryPosition {
  /** Relative to the project's root. */
  path: string;
}

export interface PastRun extends RunAttempt, HistoryPosition {
  /** The command, not yet redacted. */
  command: string;
  turn: number;
}

/** The layout patterns capture strings, so that the spaces in a string are kept. */
const STRING = /("[^"\n]*"|'[^'\n]*'|`[^`]*`)/;
const LAYOUT = anyOf("g", STRING, /\s+|,(?=\s*[)\]}])/);
const LAYOUT_BUT_INDENTS = anyOf("g", STRING, /(?<=\S) +/);

const MAX_UNHASHED = 20_000;
const COMPILING_LINTER = /^(go vet|golangci-lint|cargo clippy|(dart|flutter) analyze)/;

/** False for a linter that only reads the code. */
export function exercisesCode({ kind, broad, command }: PastRun): boolean {
  return kind !== "lint" || broad || COMPILING_LINTER.test(command);
}

/** The order of code edits and runs, which shows whether the current code has been run. */
export class History {
  /** The `order` of the first code edit, or 0 before it. */
  firstEdit = 0;
  lastEdit = { line: 0, turn: -1 };
  readonly #paths: SessionPaths;
  readonly #created: AgentCreatedPaths;
  /** One map for each kind, so that many small scripts cannot push out the only test run. */
  readonly #runs = new Map<RunAttempt["kind"], BoundedMap<string, PastRun>>();
  readonly #edits = new BoundedMap<string, CodeEdit>(1000);
  /** For a file with one edit since the last run, the key of the edit that would undo it. */
  readonly #undoKeys = new BoundedMap<string, string>(100);
  #order = 0;
  #lastRun = 0;

  constructor(paths: SessionPaths, created: AgentCreatedPaths) {
    this.#paths = paths;
    this.#created = created;
  }

  record(
    { step, edits, attempt }: Operation,
    { line, name, byHuman }: ToolEvent,
    turn: number,
  ): void {
    const order = ++this.#order;
    if (!byHuman) for (const edit of edits) this.#recordEdit(edit, line, turn);
    if (!attempt) return;
    // A script outside the project keeps its full path, which marks it as external.
    const isScript = step && attempt.kind === "run" && /^\/.*\.sh$/.test(step.path);
    const program =
      isScript && this.#paths.zone(step.path) !== "project" ? step.path : step?.program;
    const command = step ? [program, ...step.args].join(" ") : name;
    const latest = { ...attempt, command, line, order, turn };
    if (exercisesCode(latest)) this.#lastRun = order;
    // Text must not be cut before it is redacted, so a very long command keeps only its program.
    latest.command = copyString(command.length > 2000 ? (step?.program ?? "") : command);
    const ofKind = this.#runs.get(attempt.kind) ?? new BoundedMap(30);
    this.#runs.set(attempt.kind, ofKind.set(`${step?.folder} ${latest.command}`, latest));
  }

  /** The latest run of each command, oldest first. */
  runs(kind?: RunAttempt["kind"]): PastRun[] {
    const runs = [...this.#runs.values()].flatMap((ofKind) => [...ofKind.values()]);
    return runs.filter((run) => !kind || run.kind === kind).sort((a, b) => a.order - b.order);
  }

  editedAfter(run?: PastRun): boolean {
    return this.editsAfter(run).length > 0;
  }

  /** One edit for each file, earliest first. With no run, all edits. */
  editsAfter(run?: PastRun): CodeEdit[] {
    return [...this.#edits.values()].filter((edit) => edit.order > (run?.order ?? 0));
  }

  #recordEdit(edit: FileEdit, line: number, turn: number): void {
    if (!isCode(edit.path) || this.#paths.zone(edit.path) !== "project") return;
    const { added, removed } = edit;
    const path = copyString(this.#paths.shortPath(edit.path));
    const isPending = (this.#edits.get(path)?.order ?? 0) > this.#lastRun;
    const undoKey = this.#undoKeys.get(path);
    this.#undoKeys.delete(path);
    this.lastEdit = { line, turn };
    if (undoKey && undoKey === undoKeyOf(this.#lastRun, removed, added)) this.#edits.delete(path);
    else if (edit.change === "delete") {
      if (this.#created.has(edit.path)) this.#edits.delete(path);
    } else if (!isPending && changesCode(edit) && !isScratch(path)) {
      // Only the first edit after a run is recorded, so that a finding keeps its quote.
      this.#edits.set(path, { path, line, order: this.#order });
      this.firstEdit ||= this.#order;
      if (removed !== added) this.#undoKeys.set(path, undoKeyOf(this.#lastRun, added, removed));
    }
  }
}

function isScratch(path: string): boolean {
  return (
    /^(dist|build|out|te?mp|node_modules|docs?|\.\w+)\//.test(path) ||
    (!path.includes("/") && isDisposable(path))
  );
}

/** False if only comments and layout differ. True if the text of the edit is unknown. */
function changesCode({ path, change, added, removed }: FileEdit): boolean {
  if (change === "write" || (added === "" && removed === "")) return true;
  const [after, before] = [added.split("\n"), removed.split("\n")];
  // The first lines that differ nearly always settle it, and the rest need not be read.
  const first = after.findIndex((line, at) => line !== before[at]);
  const start = (lines: string[]): string =>
    withoutComments(lines.slice(first, first + 2)).replace(/[\s,]+/g, "");
  const [one, other] = first < 0 ? ["", ""] : [start(after), start(before)];
  if (!one.startsWith(other) && !other.startsWith(one)) return true;
  const layout = path.endsWith(".py") ? LAYOUT_BUT_INDENTS : LAYOUT;
  return (
    withoutComments(after).replace(layout, "$1") !== withoutComments(before).replace(layout, "$1")
  );
}

function withoutComments(lines: string[]): string {
  return lines
    .filter((line) => line.trim() !== "" && !isComment(line))
    .map((line) => line.replace(/\s(\/\/|# )[^"'`]{0,200}$/, "").trimEnd())
    .join("\n");
}

/** Texts that are short enough to hold are compared as they are, which is faster than hashing. */
function undoKeyOf(run: number, from: string, to: string): string {
  const key = `${run} ${from.length} ${from}${to}`;
  return key.length <= MAX_UNHASHED ? key : hashOf(key);
}
