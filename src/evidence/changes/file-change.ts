import { join } from "node:path";
import { type Redactor, text } from "../../core/clean.js";
import type { Source } from "../../core/evidence.js";
import { lfsIdOf } from "../../git/pieces.js";
import { isRegular, MODES, type TreeEntry } from "../../git/tree.js";
import { type Content, codeLines, type FileVersions } from "../content.js";
import { bulkKindOf, isLargeEdit, summarizeIfLarge } from "../large-edits.js";
import { type NameRules, omitted, summarized, type Withheld, withheld } from "../summaries.js";
import { describeDiff } from "./diff-source.js";
import { type Comparison, rowsOf } from "./hunks.js";
import { editsBeyondIndentation } from "./indentation.js";
import { isLongFile, scanLongFile } from "./long-files.js";
import { forBinaryFile, type Secrets, scan } from "./secrets.js";

/** The contents are not read if only the name or mode changed. */
export interface LoadedChange extends FileVersions {
  oldEntry?: TreeEntry;
  newEntry?: TreeEntry;
  /** A submodule with uncommitted work. */
  dirty: boolean;
}

export function compareContents(path: string, oldFile?: Content, newFile?: Content): Comparison {
  // Do not compare text with a binary file's strings or an oversized file's start.
  const comparable = oldFile && ["text", (newFile ?? oldFile).kind].includes(oldFile.kind);
  const before = codeLines(comparable ? oldFile.text : "");
  const after = codeLines(newFile?.text ?? "");
  const compared = { path, before, after, ...editsBeyondIndentation(path, before, after) };
  return { ...compared, rows: rowsOf(compared) };
}

/** Adds the sure secrets of what git stores but a reviewer does not get. None of it is quoted. */
export function withUnsentSecrets(
  redactor: Redactor,
  secrets: Secrets,
  { path, before, after }: Omit<FileVersions, "previous">,
): Secrets {
  if (!after?.unsent || after.unsent === before?.unsent) return secrets;
  const asText = (content: string): Content => ({ kind: "text", size: 0, text: content });
  const old = asText(`${before?.text ?? ""}\n${before?.unsent ?? ""}`);
  const { added, known } = forBinaryFile(
    scan(redactor, compareContents(path, old, asText(after.unsent))),
  );
  const unquoted = added.map((secret) => ({ ...secret, quote: text`[REDACTED:${secret.rule}]` }));
  return { added: [...secrets.added, ...unquoted], known: [...secrets.known, ...known] };
}

/** With filters off, git reports edits that its filter would remove, as for any Git LFS file. */
export function isUntouched(root: string, change: LoadedChange): boolean {
  const { path, previous, oldEntry, newEntry, before, after } = change;
  if (path !== previous || oldEntry?.mode !== newEntry?.mode) return false;
  if (after?.json && after.conversion)
    return after.text === before?.text && (!after.unsent || after.unsent === before.unsent);
  if (!newEntry?.onDisk || !before?.lfsId || before.size !== after?.size) return false;
  if (after?.kind === "unreadable" || !isRegular(newEntry)) return false;
  return before.lfsId === lfsIdOf(join(root, path));
}

/** A file that is too long to compare is summarized if its size alone shows a large edit. */
function longBulkFile(change: LoadedChange): Withheld | null {
  const kind = isLongFile(change) ? bulkKindOf(change) : null;
  return isLargeEdit(kind, growthOf(change)) ? summarized(kind) : null;
}

/** A diff has at least this many characters. */
export const growthOf = ({ before, after }: FileVersions): number =>
  Math.abs((after?.text.length ?? 0) - (before?.text.length ?? 0));

export function withholdReason(change: LoadedChange, rules: NameRules): Withheld | null {
  const { oldEntry, newEntry } = change;
  if (change.dirty)
    return omitted(
      "the submodule has uncommitted work that was not inspected; review it from inside",
    );
  if (newEntry?.conflict) return omitted("the index holds an unresolved conflict");
  if (newEntry?.mode === MODES.submodule) {
    const short = (entry?: TreeEntry): string => entry?.id.slice(0, 12) || "nothing";
    const move = `from ${short(oldEntry)} to ${short(newEntry)}`;
    return summarized(`submodule moved ${move}; its files were not inspected`);
  }
  if (!change.before && !change.after) return null;
  return withheld(change, rules) ?? outputsOnly(change) ?? longBulkFile(change);
}

export function outputsOnly({ before, after }: FileVersions): Withheld | null {
  const isSame = before?.json && after?.json && before.text === after.text;
  return isSame ? summarized("notebook; only its outputs or metadata changed") : null;
}

export const NOTEBOOK_REMARK = "the notebook's cells, without outputs";

function remarkOn(
  { before, after }: LoadedChange,
  { edits, reindented }: Comparison,
): string | undefined {
  if (before && after && before.kind !== "text") return `was ${before.kind}, so all of it is shown`;
  if (after?.json) return NOTEBOOK_REMARK;
  if (edits.length > 0 || reindented || (!before && !after)) return undefined;
  return before && after ? "only its line ends or encoding changed" : "empty";
}

export function describeChange(
  redactor: Redactor,
  change: LoadedChange,
  why: Withheld | null,
): Secrets & { source: Source } {
  const { path, previous, before, after } = change;
  const header = { path, previous, oldMode: change.oldEntry?.mode, newMode: change.newEntry?.mode };
  const isLong = why && isLongFile(change);
  const comparison = isLong ? compareContents(path) : compareContents(path, before, after);
  const isText = (after ?? before)?.kind === "text" && header.newMode !== MODES.submodule;
  // A summary gives line counts only for text.
  if (why && !isText) comparison.edits = [];
  const remark = remarkOn(change, comparison);
  const { source, ...inDiff } = describeDiff(redactor, header, comparison, why, remark);
  const { added, known } = isLong ? scanLongFile(redactor, change) : inDiff;
  const secrets = after?.kind === "binary" ? forBinaryFile({ added, known }) : { added, known };
  return {
    source: summarizeIfLarge(source, why ? null : bulkKindOf(change)),
    ...withUnsentSecrets(redactor, secrets, change),
  };
}
