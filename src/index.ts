import type { AskOptions, CheckOptions, ReviewOptions, Status } from "./core/board-types.js";
import type { Env } from "./core/host.js";
import type { Result } from "./core/result.js";

export interface BoardOptions {
  cwd?: string;
  env?: Env;
  /** An agent gets half of each daily ceiling. */
  caller?: "user" | "agent";
  /** Every named file must be one that the look-up tools could read. */
  confined?: boolean;
}

export interface Board {
  ask(question: string, options?: AskOptions): Promise<Result>;
  review(task?: string, options?: ReviewOptions): Promise<Result>;
  convene(question: string, options?: ReviewOptions): Promise<Result>;
  check(options?: CheckOptions): Promise<Result>;
  status(): Promise<Status>;
  hooksPaused(): Promise<boolean>;
  pauseHooks(paused: boolean): Promise<void>;
  /** Reads, changes and stores a hook's small JSON state for one agent session, in one transaction. */
  session<T>(id: string, change: (state: T | undefined) => T): Promise<T>;
  close(): void;
}

export declare function openBoard(options?: BoardOptions): Board;
