/** Remembers the large files that hold no secret, so that each version is read only once. */
import * as z from "zod/mini";
import { hashOf } from "../core/clean.js";
import type { SearchedFiles } from "../core/evidence.js";
import { changeNote, readNote } from "../ledger/notes.js";
import { VERSION } from "../package.js";
import type { Workspace } from "./workspace.js";

export function searchedFiles({ ledger, checkout }: Workspace): SearchedFiles {
  // Another release may know more kinds of secrets.
  const noteOf = (stamp: string) =>
    ({ name: `searched ${hashOf(VERSION, stamp)}`, schema: z.boolean() }) as const;
  return {
    has: (stamp) => readNote(ledger(), checkout, noteOf(stamp)) === true,
    add: (stamp) => changeNote(ledger(), checkout, noteOf(stamp), () => true),
  };
}
