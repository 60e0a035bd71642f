import type { ZodMiniType } from "zod/mini";
import type { Clean, Sanitized } from "../core/clean.js";
import type { Ledger } from "./database.js";

/** A small stored value. Pruning deletes the old notes of searched files, sessions and transcripts. */
export interface Note<T> {
  name:
    | "round"
    | "number"
    | "location"
    | "runs"
    | "paused"
    | `searched ${string}`
    | `session ${string}`
    | `transcript ${string}`;
  schema: ZodMiniType<T>;
}

export function readNote<T>(ledger: Ledger, owner: Clean, note: Note<T>): Sanitized<T> | undefined {
  const sql = "SELECT value FROM notes WHERE owner = ? AND name = ?";
  return ledger.values(note.schema, sql, owner, note.name)[0];
}

/** Every owner's note of this name. */
export function readAllNotes<T>(ledger: Ledger, note: Note<T>): Map<Clean, Sanitized<T>> {
  const sql = "SELECT owner, value FROM notes WHERE name = ? ORDER BY at";
  const rows = ledger.all<{ owner: Clean; value: string }>(sql, note.name);
  return new Map(rows.map(({ owner, value }) => [owner, ledger.parse(note.schema, value)]));
}

export function changeNote<T>(
  ledger: Ledger,
  owner: Clean,
  note: Note<T>,
  change: (value: Sanitized<T> | undefined) => Sanitized<T>,
): void {
  ledger.transaction(() => {
    const value = JSON.stringify(change(readNote(ledger, owner, note)));
    ledger.run("REPLACE INTO notes VALUES (?, ?, ?, ?)", owner, note.name, Date.now(), value);
  });
}
