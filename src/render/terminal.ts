import type { ChalkInstance } from "chalk";

export interface Terminal {
  /** Colours, or none under `NO_COLOR` and in a pipe. */
  paint: ChalkInstance;
  /** The columns to wrap at; `Infinity` in a pipe. */
  width: number;
}
