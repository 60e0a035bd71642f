import type { AddedSecret, Source } from "../../core/evidence.js";
import { commitTree, isRegular } from "../../git/tree.js";
import { scanText } from "../changes/commit-secrets.js";
import type { LargeChange } from "../changes/large-secrets.js";
import { secretsIn } from "../changes/secrets.js";
import { readContent } from "../content.js";
import type { InputContext } from "../context.js";

/** The secrets in files that are reviewed whole. An ignored file is where a secret belongs. */
export async function secretsInFiles(
  sources: Source[],
  { repository, repoFiles, redactor, rulesCommit, command }: InputContext,
): Promise<AddedSecret[]> {
  const suspects = sources.filter(({ kind, hits }) => kind === "file" && hits.length > 0);
  if (!repository || !repoFiles || suspects.length === 0) return [];
  if (command !== "review" && command !== "convene") return [];
  const [listed, base] = await Promise.all([
    repoFiles.tree(),
    commitTree(repository, await rulesCommit),
  ]);
  const secrets: AddedSecret[][] = [];
  for (const source of suspects) {
    const { name: path } = source;
    const [current, entry] = [listed.get(path), base.get(path)];
    // Git stores an encrypted file's secrets in a form that nobody can read.
    if (!current || (await repoFiles.read({ path, entry: current })).kind === "encrypted") continue;
    const before =
      entry && isRegular(entry) ? await readContent(repository, { path, entry }, []) : null;
    const known = new Set(
      scanText(redactor, path, before?.text ?? "").added.map(({ digest }) => digest),
    );
    secrets.push(secretsIn(source).map((one) => ({ ...one, atBase: known.has(one.digest) })));
  }
  return secrets.flat();
}

/** The certain secrets in a folder's files that are not sent, such as data, binaries and lockfiles. */
export async function secretsInSummarized(
  sources: Source[],
  context: InputContext,
): Promise<AddedSecret[]> {
  const { repository, repoFiles, rulesCommit, command } = context;
  const summarized = sources.filter(({ kind, state }) => kind === "file" && state === "summarized");
  if (!repository || !repoFiles || command === "ask" || summarized.length === 0) return [];
  const [listed, base, { searchLargeFiles }, { searchPieces }] = await Promise.all([
    repoFiles.tree(),
    commitTree(repository, await rulesCommit),
    import("../changes/large-secrets.js"),
    import("../changes/piece-search.js"),
  ]);
  const files = summarized.flatMap(({ name: path }) => {
    const entry = listed.get(path);
    return entry ? [{ path, entry }] : [];
  });
  // Small files are searched as they are read, and only those with a secret are read again.
  const suspects: LargeChange[] = [];
  for await (const [{ path, entry }, content] of repoFiles.readAll(files)) {
    const { kind, size, hasMore, lfsId, text, unsent = text, json = unsent } = content;
    if (kind === "encrypted") continue;
    const pieces = [Buffer.from(json)];
    if (!hasMore && (await searchPieces({ path, pieces, hasLines: false }, context)).length === 0)
      continue;
    // `check` reports a secret whenever it was added.
    const old = command === "check" ? undefined : base.get(path);
    const before = old && isRegular(old) ? [{ path, entry: old, content: { kind, size } }] : [];
    suspects.push({ after: { path, entry, content: { kind, size, lfsId } }, before });
  }
  return (await searchLargeFiles(suspects, { ...context, repository })).flatMap(
    ({ added, known }) =>
      added.map((secret) => ({ ...secret, atBase: known.includes(secret.digest) })),
  );
}
