import { existsSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist/chunks", { recursive: true, force: true });
await build({
  entryPoints: { advisor: "src/cli/main.ts" },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  target: "node20.19",
  format: "cjs",
  mainFields: ["module", "main"],
  external: ["libsql"],
  inject: ["src/providers/web-globals.ts"].filter(existsSync),
  define: { "import.meta.url": "__fileUrl" },
  banner: {
    js: '#!/usr/bin/env node\n"use strict";const __fileUrl = require("node:url").pathToFileURL(__filename).href;',
  },
  logLevel: "warning",
});
