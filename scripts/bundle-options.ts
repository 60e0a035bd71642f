import type { BuildOptions } from "esbuild";

export const forNode = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // The one native library. Every other is bundled.
  external: ["libsql"],
  minify: true,
  // The licences are in THIRD-PARTY-NOTICES.md.
  legalComments: "none",
  logLevel: "warning",
} satisfies BuildOptions;

/** Split at each `import()`, so that a command loads only what it uses. */
export const inChunks = {
  ...forNode,
  format: "esm",
  splitting: true,
  inject: ["src/providers/web-globals.ts"],
} satisfies BuildOptions;
