import { type Clean, hashOf, type Redactor, slice, text, toJson } from "../core/clean.js";
import { isCodeSource, type Line, type Lookups, type Source } from "../core/evidence.js";
import { scopeTree } from "../evidence/changes/scope-change.js";
import { linesOf, readContents } from "../evidence/content.js";
import type { ResolvedScope } from "../evidence/scope.js";
import { branches, currentBranch } from "../git/revisions.js";
import { tryGit } from "../git/run.js";
import {
  commitTree,
  compareTrees,
  isRegular,
  MODES,
  type Tree,
  type TreeEntry,
} from "../git/tree.js";
import { workTree } from "../git/work-tree.js";
import { readSnapshot, readText, saveSnapshot } from "../ledger/snapshots.js";
import type { Workspace } from "../workspace/workspace.js";
import {
  type Snapshot,
  type SnapshotSource,
  snapshotSchema,
  snapshotSource,
  sourceHash,
  storedText,
  storedTextSchema,
} from "./snapshot.js";

/** Files' lines by path. A missing file has no lines. Null means that the content is unknown. */
export type FileLines = Map<string, string[] | null>;

function contentId({ ledger }: Workspace, entry: TreeEntry | undefined): Clean {
  return entry ? slice(ledger().keyedHash(entry.mode, entry.id), 0, 16) : text``;
}

/** A file after a diff. With no `base`, the lines that the diff does not show are empty. */
function applyLines(base: string[], lines: Line[]): string[] {
  const result: string[] = [];
  let next = 0;
  for (const { mark, number, text } of lines) {
    while (result.length < number - 1) result.push(base[next++] ?? "");
    if (mark === "+") result.push(text);
    else if (mark === "-") next++;
    else if (result.length < number) result.push(base[next++] ?? text);
  }
  return result.concat(base.slice(next));
}

/** Today's work, and the means to compare it with the work that earlier runs saw. */
export class Work {
  readonly hash: Clean;
  readonly #stored = new Map<string, Snapshot | undefined>();
  readonly #storedLines = new Map<string, Line[]>();
  readonly #contents = new Map<string, string[]>();
  readonly #binary = new Set<string>();

  private constructor(
    private readonly workspace: Workspace,
    readonly scope: ResolvedScope,
    readonly sources: Source[],
    readonly lookups: Lookups | null,
    private readonly tree: Tree,
    readonly snapshot: Snapshot,
  ) {
    this.hash = hashOf(toJson(snapshot));
    this.#stored.set(this.hash, snapshot);
    for (const source of sources) this.#storedLines.set(sourceHash(source), source.lines);
  }

  static async open(
    workspace: Workspace,
    scope: ResolvedScope,
    { sources, lookups }: { sources: Source[]; lookups: Lookups | null },
  ): Promise<Work> {
    const { repository, redactor } = workspace;
    const commit = scope.kind === "none" ? redactor.value(repository?.head ?? null) : scope.base;
    const [base, tree]: [Tree, Tree] = repository
      ? await Promise.all([commitTree(repository, commit), scopeTree(scope, repository)])
      : [new Map(), new Map()];
    const files = compareTrees(base, tree).map(({ path, after }) => [
      redactor.text(path),
      contentId(workspace, after),
    ]);
    return new Work(workspace, scope, sources, lookups, tree, {
      commit,
      files: Object.fromEntries(files),
      diffsApply: scope.kind !== "none" && scope.bases.length <= 1,
      ...(scope.only && { narrowed: true }),
      sources: sources.map(snapshotSource),
    });
  }

  get redactor(): Redactor {
    return this.workspace.redactor;
  }

  save(): void {
    const texts = this.sources.filter(isCodeSource).map(storedText);
    saveSnapshot(this.workspace.ledger(), this.hash, toJson(this.snapshot), texts);
  }

  /** An earlier snapshot, unless it was pruned. */
  find(hash: Clean): Snapshot | undefined {
    if (!this.#stored.has(hash)) {
      this.#stored.set(hash, readSnapshot(this.workspace.ledger(), hash, snapshotSchema));
    }
    return this.#stored.get(hash);
  }

  /** The scope ends with the same files as the working tree has. */
  async isWorkingTree(): Promise<boolean> {
    const { repository } = this.workspace;
    return !repository || compareTrees(this.tree, await workTree(repository)).length === 0;
  }

  /** The working tree has this file as it was in a snapshot that had changed it. */
  async isStillInWorkingTree({ files }: Snapshot, path: string): Promise<boolean> {
    const { repository } = this.workspace;
    const entry = repository ? (await workTree(repository)).get(path) : undefined;
    return files[path] === contentId(this.workspace, entry);
  }

  /** The checked-out branch, if the scope ends there. */
  async branch(): Promise<Clean | null> {
    const { repository, redactor } = this.workspace;
    if (!repository || (this.scope.head ?? repository.head) !== repository.head) return null;
    const name = currentBranch(await branches(repository));
    return name ? redactor.text(name) : null;
  }

  /** The scope ends on this branch or continues it, or the branch was renamed or deleted. */
  async continuesBranch(name: string): Promise<boolean> {
    const { repository } = this.workspace;
    const tip = this.scope.head ?? repository?.head;
    if (!repository || !tip) return false;
    if (name === (await this.branch())) return true;
    const args = ["rev-list", "--max-count=1", "--ignore-missing", `refs/heads/${name}`, `^${tip}`];
    return (await tryGit(repository.host, [...args, "--"])).output === "";
  }

  /** The lines of a diff or a file, as a model got them. */
  shownLines({ hash }: SnapshotSource): Line[] {
    let lines = this.#storedLines.get(hash);
    if (!lines) {
      const rows = readText(this.workspace.ledger(), hash, storedTextSchema)?.lines ?? [];
      lines = rows.map(([mark, number, text]) => ({ mark, number, text }));
      this.#storedLines.set(hash, lines);
    }
    return lines;
  }

  /** The paths whose content differs from today's. Null if git no longer has the old commit. */
  async changedFiles(earlier: Pick<Snapshot, "commit" | "files">): Promise<string[] | null> {
    const before = await this.#treeOf(earlier.commit);
    const base = await this.#treeOf(this.snapshot.commit);
    if (!before || !base) return null;
    const paths = new Set([
      ...Object.keys({ ...earlier.files, ...this.snapshot.files }),
      ...(before === base ? [] : compareTrees(before, base).map(({ path }) => path)),
    ]);
    return [...paths].filter(
      (path) => this.#idIn(earlier, before, path) !== this.#idIn(this.snapshot, base, path),
    );
  }

  /** A changed file was not added, deleted or given another mode, and is text. Call `readTree` first. */
  async differsOnlyInText(earlier: Snapshot, path: string): Promise<boolean> {
    const oldId = this.#idIn(earlier, (await this.#treeOf(earlier.commit)) ?? new Map(), path);
    const entry = this.tree.get(path);
    if (!oldId || !entry || !isRegular(entry) || this.#binary.has(entry.id)) return false;
    const otherMode = entry.mode === MODES.file ? MODES.executable : MODES.file;
    return oldId !== contentId(this.workspace, { ...entry, mode: otherMode });
  }

  #idIn({ files }: Pick<Snapshot, "files">, tree: Tree, path: string): string | undefined {
    return Object.hasOwn(files, path) ? files[path] : contentId(this.workspace, tree.get(path));
  }

  /** Files as they were in a snapshot: its commit's version with the stored diff applied. */
  async read(snapshot: Snapshot, paths: string[]): Promise<FileLines> {
    const byName = new Map<string, SnapshotSource>(snapshot.sources.map((one) => [one.name, one]));
    const base = await this.#treeOf(snapshot.commit);
    const plans = paths.map((path) => {
      const source = byName.get(path);
      if (source) {
        const applies = source.kind === "diff" && snapshot.diffsApply;
        const entry = applies ? base?.get(source.previous) : undefined;
        return { path, entry, lines: this.shownLines(source), isKnown: !applies || !!base };
      }
      const tree = snapshot === this.snapshot ? this.tree : base;
      const isEdited = tree === base && Object.hasOwn(snapshot.files, path);
      const isKnown = !!tree && (!isEdited || snapshot.files[path] === "");
      return { path, entry: isEdited ? undefined : tree?.get(path), lines: [], isKnown };
    });
    await this.#load(plans);
    return new Map(
      plans.map(({ path, entry, lines, isKnown }) => {
        const content = (entry && this.#contents.get(entry.id)) ?? [];
        return [path, isKnown ? applyLines(content, lines) : null];
      }),
    );
  }

  /** Today's files as they are, with nothing redacted or left out. */
  async readTree(paths: string[]): Promise<FileLines> {
    const files = paths.map((path) => ({ path, entry: this.tree.get(path) }));
    await this.#load(files);
    return new Map(
      files.map(({ path, entry }) => [path, this.#contents.get(entry?.id ?? "") ?? []]),
    );
  }

  async #load(files: { path: string; entry?: TreeEntry }[]): Promise<void> {
    const { repository } = this.workspace;
    const missing = files.flatMap(({ path, entry }) =>
      entry && isRegular(entry) && !this.#contents.has(entry.id) ? [{ path, entry }] : [],
    );
    if (!repository || missing.length === 0) return;
    for await (const [{ entry }, content] of readContents(repository, missing)) {
      this.#contents.set(entry.id, content.kind === "text" ? linesOf(content.text) : []);
      if (content.kind !== "text") this.#binary.add(entry.id);
    }
  }

  async #treeOf(commit: string | null): Promise<Tree | null> {
    const { repository } = this.workspace;
    return repository ? commitTree(repository, commit).catch(() => null) : this.tree;
  }
}
