import type {
  AskOptions,
  CallOptions,
  CheckOptions,
  LogFilter,
  Pruned,
  ReviewOptions,
  RoundRecord,
  Ruled,
  Sent,
  Started,
  Stats,
  Status,
  Suggestion,
} from "./board-types.js";
import type { Env } from "./host.js";
import type { Result } from "./result.js";

export interface BoardOptions {
  /** The folder to work in. The process's own by default. */
  cwd?: string;
  /** Where keys, `ADVISOR_HOME` and proxies are read from. The process's own by default. */
  env?: Env;
  /** Agents together get half of each daily ceiling. */
  caller?: "user" | "agent";
  /** Every named file must be one that the look-up tools could read. */
  confined?: boolean;
}

/**
 * The five methods that give a `Result` never reject: a refusal or a failure is in its `status` and `error`.
 * The others reject with a `Fault`.
 */
export interface Board {
  /** A second opinion in Markdown. */
  ask(question: string, options?: AskOptions): Promise<Result>;
  /** A review by each of `options.roles`, or by the reviewer. */
  review(task?: string, options?: ReviewOptions): Promise<Result>;
  /** Specialists together, then the Head. */
  convene(question: string, options?: ReviewOptions): Promise<Result>;
  /** The Head's decision, from this round's ledger alone. */
  head(question: string, options?: CallOptions): Promise<Result>;
  /** The local checks, with no model. */
  check(options?: CheckOptions): Promise<Result>;
  /** Up to three roles that the evidence calls for, with no model. */
  suggest(task?: string, options?: CheckOptions): Promise<Suggestion[]>;

  status(): Promise<Status>;
  /** Starts the next round, and gives its id. */
  newRound(): Promise<string>;
  /** Ties the result of the command that `start` starts to the present state of the work. */
  record(command: string, start: () => Started): Promise<{ exitCode: number; fresh: boolean }>;
  /** `team` also writes the dismissal to `.advisor/dismissed.yml`. */
  dismiss(finding: string, why: string, options?: { team?: boolean }): Promise<Ruled>;
  accept(finding: string, why?: string): Promise<Ruled>;

  /** Newest first; 20 unless `limit` says otherwise. */
  log(filter?: LogFilter): Promise<Result[]>;
  /** Every record, oldest first. */
  export(filter?: LogFilter): AsyncIterable<Result>;
  show(id: string): Promise<Result>;
  /** What left the machine for a record. */
  sent(id: string): Promise<Sent[]>;
  /** The round that a record belongs to, or the current one. */
  round(id?: string): Promise<RoundRecord>;
  stats(since?: Date): Promise<Stats>;
  prune(before: Date): Promise<Pruned>;

  hooksPaused(): Promise<boolean>;
  pauseHooks(paused: boolean): Promise<void>;
  /** Reads, changes and stores a hook's small JSON state for one agent session, in one transaction. */
  session<T>(id: string, change: (state: T | undefined) => T): Promise<T>;
  /** Closes the ledger. */
  close(): void;
}
