// Installs and builds when needed, so that `npm start` and `npm test` work on a fresh clone.
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (
  !modified("node_modules/esbuild") ||
  modified("package-lock.json") > modified("node_modules/.package-lock.json") + 5000
) {
  const flags = [
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--no-save",
    "--global=false",
    "--dry-run=false",
  ];
  execFileSync("npm", ["install", ...flags], { cwd: root, stdio: ["ignore", 2, 2] });
}

const sources = readdirSync(join(root, "src"), { recursive: true }).map((path) => join("src", path));
const newest = Math.max(...[...sources, "package.json", "scripts/build.mjs"].map(modified));
if (process.argv.includes("--force") || newest > modified("dist/types/index.d.ts")) await import("./build.mjs");
