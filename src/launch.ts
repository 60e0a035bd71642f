/**
 * The `advisor` program. It loads the bundle's chunks with V8's compiled code from an earlier run of the same
 * command, because compiling takes longer than most commands do. Node's own compile cache needs Node 22, and holds
 * only what is compiled before a module runs.
 */
import { accessSync, constants, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { Script } from "node:vm";

/** Set by the build: a hash of all the chunks. V8 itself checks no more of a source than its length. */
declare const BUILD_ID: string;

type Chunk = (module: { exports: object }, load: (name: string) => unknown, folder: string) => void;

const command = /^[a-z]{1,12}$/.exec(process.argv[2] ?? "")?.[0] ?? "other";
const cacheFolder = join(__dirname, "cache");
const cacheFile = join(cacheFolder, `${BUILD_ID}-${process.version}-${process.arch}-${command}`);
const compiled = attempt<Record<string, Buffer>>(() => deserialize(readFileSync(cacheFile))) ?? {};
const loaded = new Map<string, { script: Script; exports: object }>();
let outdated = false;

/** The cache only saves time, so no failure of it is one of the program's. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function load(name: string): unknown {
  if (!name.startsWith(".")) return require(name);
  const known = loaded.get(name);
  if (known) return known.exports;
  const filename = join(__dirname, "chunks", name);
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: compiled[name] });
  outdated ||= script.cachedDataRejected !== false;
  const module = { script, exports: {} };
  loaded.set(name, module);
  (script.runInThisContext() as Chunk)(module, load, __dirname);
  return module.exports;
}

function saveCache(): void {
  mkdirSync(cacheFolder, { recursive: true });
  accessSync(cacheFolder, constants.W_OK);
  for (const [name, { script }] of loaded) compiled[name] = script.createCachedData();
  const draft = `${cacheFile}.${process.pid}`;
  writeFileSync(draft, serialize(compiled), { flush: true });
  renameSync(draft, cacheFile);
}

process.on("exit", () => outdated && attempt(saveCache));
load("./main.js");
