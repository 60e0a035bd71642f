import * as z from "zod/mini";
import type { Clean, Sanitized } from "../core/clean.js";
import { type Result, resultSchema, type Seat, seatSchema } from "../core/result.js";
import type { Ledger } from "./database.js";

/** What the Head learns of one consultation. */
const storedSeatSchema = z.extend(seatSchema, {
  status: z.union([seatSchema.shape.status, z.literal("running")]),
  question: z.string(),
  scope: z.string(),
  /** The options that it weighed. Such a seat does not vouch for code. */
  options: z._default(z.array(z.string()), []),
  intent: z._default(z.string(), ""),
  /** It answered over all of its evidence. */
  complete: z.boolean(),
  /** The key of its stored review, if that can vouch for the work to the Head. */
  review: z._default(z.nullable(z.string()), null),
});
export type StoredSeat = Sanitized<z.infer<typeof storedSeatSchema>>;

interface NewSeat {
  record: number;
  round: Clean;
  kind: "specialist" | "head";
  /** It counts towards the round's limit while it runs and after it has answered. */
  counted: boolean;
  /** Identifies what it was asked about. The limit applies to each evidence separately. */
  evidence: Clean;
  seat: StoredSeat;
}

export function addSeat(
  ledger: Ledger,
  { record, round, kind, counted, evidence, seat }: NewSeat,
): number {
  const sql = `INSERT INTO seats (record, round, kind, status, counted, evidence, entry)
               VALUES (?,?,?,?,?,?,?)`;
  const entry = JSON.stringify(seat);
  return ledger.run(sql, record, round, kind, seat.status, Number(counted), evidence, entry).seq;
}

export function updateSeat(ledger: Ledger, row: number, seat: StoredSeat): void {
  const sql = "UPDATE seats SET status = ?, entry = ? WHERE seq = ?";
  ledger.run(sql, seat.status, JSON.stringify(seat), row);
}

export function failRunningSeats(ledger: Ledger, record: number, error: Seat["error"]): void {
  ledger.run(
    `UPDATE seats
     SET status = 'failed', entry = json_set(entry, '$.status', 'failed', '$.error', json(?))
     WHERE record = ? AND status = 'running'`,
    JSON.stringify(error),
    record,
  );
}

/** The round's counted seats on this evidence, or on the evidence that has the most. */
export function countSeats(
  ledger: Ledger,
  round: Clean,
  kind: NewSeat["kind"],
  evidence: Clean | null = null,
): number {
  return ledger.number(
    `SELECT total(counted) FROM seats
     WHERE round = ?1 AND status IN ('running', 'answered') AND kind = ?2
       AND (?3 IS NULL OR evidence = ?3)
     GROUP BY evidence ORDER BY 1 DESC`,
    round,
    kind,
    evidence,
  );
}

/** The round's specialists, oldest first. Of one run's seats, those without an answer come last. */
export function roundSeats(ledger: Ledger, round: Clean): StoredSeat[] {
  const sql = `SELECT entry FROM seats WHERE round = ? AND kind = 'specialist'
               ORDER BY record, status NOT IN ('answered', 'reused'), seq`;
  return ledger.values(storedSeatSchema, sql, round);
}

/** The round's paid specialists that count against the limit of their run, not of the round. */
export function countSeatsOfRuns(ledger: Ledger, round: Clean): number {
  const sql = `SELECT count(*) FROM seats WHERE round = ? AND kind = 'specialist'
               AND status IN ('running', 'answered') AND NOT counted`;
  return ledger.number(sql, round);
}

/** The latest finished result whose Head was seated with this `evidence`. */
export function lastHeadResult(ledger: Ledger, evidence: Clean): Result | undefined {
  const sql = `SELECT result FROM seats JOIN records ON records.seq = record
               WHERE kind = 'head' AND evidence = ? AND pid IS NULL
               ORDER BY seats.seq DESC LIMIT 1`;
  return ledger.values(resultSchema, sql, evidence)[0];
}

/** The finished results in which the round's specialists sat. */
export function roundResults(ledger: Ledger, round: Clean): Result[] {
  const sql = `SELECT result FROM records WHERE pid IS NULL
               AND seq IN (SELECT record FROM seats WHERE round = ? AND kind = 'specialist')`;
  return ledger.values(resultSchema, sql, round);
}
