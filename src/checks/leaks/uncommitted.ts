import {
  type Clean,
  type RedactedSecret,
  type Redactor,
  splitLines,
  text,
} from "../../core/clean.js";
import { copyString } from "../../core/remember.js";
import type { FileEdit } from "../../shell/writes.js";
import { BoundedMap } from "../../transcripts/bounded-map.js";

interface SecretLine {
  hit: RedactedSecret;
  line: Clean;
}

const MAX_FILE_CHARACTERS = 100_000;

/** The edits since the last commit. Most are never committed, so they are scanned only then. */
export class UncommittedEdits {
  readonly #files = new BoundedMap<string, { added: string; removed: string }[]>(100);

  record({ path, change, added, removed }: FileEdit): void {
    const earlier = change === "edit" ? (this.#files.get(path) ?? []) : [];
    const edits = [...earlier, { added: copyString(added), removed: copyString(removed) }];
    const size = edits.reduce((sum, edit) => sum + edit.added.length + edit.removed.length, 0);
    this.#files.set(path, size + 500 * edits.length <= MAX_FILE_CHARACTERS ? edits : []);
  }

  paths(): string[] {
    return [...this.#files.keys()];
  }

  /** Forgets a file's edits, and returns the sure secrets that they left in it. */
  takeSecrets(path: string, redactor: Redactor): SecretLine[] {
    const present = new Map<string, SecretLine>();
    for (const { added, removed } of this.#files.get(path) ?? []) {
      const now = redactor.scan(added, path);
      if (present.size === 0 && !now.hits.some((hit) => hit.sure)) continue;
      const before = new Set(redactor.scan(removed, path).hits.map((hit) => hit.digest));
      for (const digest of before)
        if (!now.hits.some((hit) => hit.digest === digest)) present.delete(digest);
      const lines = splitLines(now.text);
      for (const hit of now.hits) {
        if (hit.sure && !before.has(hit.digest))
          present.set(hit.digest, { hit, line: lines[hit.line - 1] ?? text`` });
      }
    }
    this.#files.delete(path);
    return [...present.values()];
  }
}
