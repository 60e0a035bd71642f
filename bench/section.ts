import type { Change } from "./inputs/change.js";
import type { Lab } from "./lab.js";
import type { Peer } from "./peers.js";

export interface Bench {
  /** A folder that is removed at the end. */
  scratch: string;
  runs: number;
  nodeMajor: number;
  /** Never empty. Sections that need only one take the first. */
  changes: Change[];
  peers: Peer[];
  /** A new home and server, closed at the end. */
  lab(countTokens?: (text: string) => number): Promise<Lab>;
}

/** Yields blocks of Markdown as it measures. */
export type Section = (bench: Bench) => AsyncIterable<string>;
