// Installs and builds when needed, so that `npm start` and `npm test` work on a fresh clone.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, stdio: ["ignore", 2, 2] });

function install(folder) {
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--no-save", "--loglevel=error"];
  // An outer npm passes its own options down.
  run(folder, "npm", "install", ...flags, "--global=false", "--dry-run=false");
}

/** The large development packages that a build does not use. */
const ONLY_FOR_CHECKS = /^(@biomejs\/|@openai\/|@earendil-works\/pi-coding-agent$|gpt-tokenizer$|playwright|vite)/;

/** For an install that leaves out devDependencies, as `pi install git:…` does: none of them stays behind. */
function buildElsewhere() {
  const folder = mkdtempSync(join(tmpdir(), "termcue-build-"));
  try {
    for (const name of readdirSync(root).filter((name) => !["node_modules", ".git", "dist", "test"].includes(name)))
      cpSync(join(root, name), join(folder, name), { recursive: true });
    const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const tools = Object.entries(manifest.devDependencies).filter(([name]) => !ONLY_FOR_CHECKS.test(name));
    const lighter = { ...manifest, scripts: {}, devDependencies: Object.fromEntries(tools) };
    writeFileSync(join(folder, "package.json"), JSON.stringify(lighter));
    install(folder);
    run(folder, process.execPath, "scripts/build.mjs");
    cpSync(join(folder, "dist"), join(root, "dist"), { recursive: true });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const sources = readdirSync(join(root, "src"), { recursive: true }).map((path) => join("src", path));
const newest = Math.max(...[...sources, "package.json", "scripts/build.mjs"].map(modified));
const stale = process.argv.includes("--force") || newest > modified("dist/types/index.d.ts");
const hasTools = modified("node_modules/esbuild") > 0;

if (!hasTools && process.env.npm_lifecycle_event === "prepare") {
  if (stale) buildElsewhere();
} else {
  if (!hasTools || modified("package-lock.json") > modified("node_modules/.package-lock.json") + 5000) install(root);
  if (stale) await import("./build.mjs");
}

// Pi needs Node 22. It has a folder of its own, since in node_modules/.bin it would be the `node` of every npm script.
if (process.argv.includes("--tests") && !modified("test/pi/node/node_modules")) install(join(root, "test/pi/node"));
