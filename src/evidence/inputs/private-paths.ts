import { realpath } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { pathInside } from "../../core/host.js";
import type { InputContext } from "../context.js";
import { conversionsOf } from "../filters.js";
import { groupBy } from "../group-by.js";
import { ignoredPaths } from "../ignored.js";

export type PrivacyContext = Pick<
  InputContext,
  "root" | "repository" | "repoFiles" | "ignore" | "signal"
> & {
  /** The text shows files as they are on disk, with whatever an unknown filter would take out. */
  showsDisk?: boolean;
};

/** Those of the paths, which count from `cwd`, that an ignore pattern or an encrypting filter marks as private. */
export async function privatePaths(
  paths: string[],
  cwd: string | null,
  context: PrivacyContext,
): Promise<Set<string>> {
  const { root } = context;
  const named = await Promise.all(
    paths.map(async (path) => {
      const full = resolve(cwd ?? root, path);
      const real = await realpath(full).catch(() => full);
      // The agent may have worked in another checkout of the project.
      const names = [
        pathInside(root, full) ?? pathInside(cwd ?? root, full),
        pathInside(root, real),
      ];
      return { path, names: names.flatMap((name) => (name && !name.includes("\0") ? name : [])) };
    }),
  );
  const all = [...new Set(named.flatMap(({ names }) => names))];
  const hidden = await privateFiles(all, context);
  const isPrivate = (name: string): boolean => hidden.has(name);
  return new Set(named.filter(({ names }) => names.some(isPrivate)).map(({ path }) => path));
}

/** The same for paths that count from the root. Links are not followed. */
export async function privateFiles(
  paths: string[],
  { repository, repoFiles, ignore, showsDisk }: PrivacyContext,
): Promise<Set<string>> {
  const [{ agreed, byChange }, conversionOf] = await Promise.all([
    ignoredPaths(await ignore(), paths),
    repository && conversionsOf(repository, paths, (await repoFiles?.attributeTrees()) ?? []),
  ]);
  const isFiltered = (path: string): boolean => {
    const { mayBeEncrypted, filter } = conversionOf?.(path) ?? {};
    return !!mayBeEncrypted || (!!showsDisk && filter?.kind === "other");
  };
  return new Set(
    paths.filter((path) => agreed.has(path) || byChange.has(path) || isFiltered(path)),
  );
}

/**
 * A patch's paths may count from another folder, as with `git diff --relative` or `diff -ru old new`.
 * Maps each to a private file of the project that it may stand for.
 */
export async function privateNamesakes(
  paths: string[],
  context: InputContext,
): Promise<Map<string, string>> {
  const { root, host, repoFiles } = context;
  const trees = (await repoFiles?.attributeTrees()) ?? [];
  const known = new Set(trees.flatMap((tree) => [...tree.keys()]));
  const names = new Set(paths.map((path) => basename(path)));
  const byName = groupBy(
    [...known].filter((path) => names.has(basename(path))),
    (path) => basename(path),
  );
  const pairs = [...new Set(paths)].flatMap((path) => {
    const fromHere = pathInside(root, resolve(host.cwd, path));
    const endsAlike = (file: string): boolean =>
      path.endsWith(`/${file}`) || file.endsWith(`/${path}`);
    return (byName.get(basename(path)) ?? [])
      .filter(
        (file) => file !== path && (file === fromHere || (!known.has(path) && endsAlike(file))),
      )
      .map((file): [string, string] => [path, file]);
  });
  if (pairs.length === 0) return new Map();
  const hidden = await privatePaths(
    pairs.map(([, file]) => file),
    root,
    context,
  );
  return new Map(pairs.filter(([, file]) => hidden.has(file)));
}
