// npm runs this after an install in a checkout, before a pack, and in its clone of a git URL.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

// Under `npm install -g`, npm's own install of the build tools inherits -g and leaves the clone without them.
if (!existsSync("node_modules/esbuild")) run("npm ci --global=false --prefix . --include=dev --ignore-scripts");
run("tsx scripts/build.ts && tsx scripts/types.ts");
