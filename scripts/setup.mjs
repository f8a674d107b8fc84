// Installs and builds when needed, so that every npm script works on a fresh clone.
// --tools also installs test/tools, --tests also the Node that Pi needs, and --force builds in any case.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { digestOf, isInstalled } from "./freshness.mjs";

/** All that a build reads, besides node_modules/. */
const SOURCES = [
  "src",
  "scripts",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "tsconfig.types.json",
  "LICENSE",
];

const root = fileURLToPath(new URL("..", import.meta.url));
const [dist, stamp] = [join(root, "dist"), join(root, "dist/.built")];
const asked = (flag) => process.argv.includes(flag);
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, stdio: ["ignore", 2, 2] });

function refuse(message) {
  console.error(message);
  process.exit(1);
}

function install(folder, ...more) {
  // npm would believe this record of what is installed, which has just been found wrong.
  rmSync(join(folder, "node_modules/.package-lock.json"), { force: true });
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--no-save", "--loglevel=error"];
  // An outer npm passes its own options down.
  run(folder, "npm", "install", ...flags, "--global=false", "--dry-run=false", ...more);
}

/** For an install that leaves out devDependencies, as `pi install git:…` does: none of them stays behind. */
function buildElsewhere() {
  const folder = mkdtempSync(join(tmpdir(), "termcue-build-"));
  try {
    for (const name of SOURCES) cpSync(join(root, name), join(folder, name), { recursive: true });
    install(folder);
    run(folder, process.execPath, "scripts/build.mjs");
    cpSync(join(folder, "dist"), dist, { recursive: true });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * To prepare a git URL, npm runs a second npm in a temporary clone. That one inherits --global and links the clone, so
 * the install would end well and leave a link to nothing.
 */
function isLinkedByMistake() {
  const { _PACOTE_NO_PREPARE_: preparingGit, npm_config_global_prefix: prefix = "" } = process.env;
  const link = join(prefix, "lib/node_modules/termcue");
  return preparingGit && existsSync(link) && realpathSync(link) === realpathSync(root);
}

if (process.platform === "win32") refuse("termcue does not run on native Windows. Install and run it in WSL.");
if (isLinkedByMistake()) refuse("npm cannot install a git URL globally. Run `npm pack URL`, and install that file.");

const elsewhere = process.env.npm_lifecycle_event === "prepare" && !isInstalled(root);
if (asked("--tools") || asked("--tests")) {
  if (!isInstalled(root) || !isInstalled(root, "test/tools")) install(root, "--workspaces", "--include-workspace-root");
} else if (!elsewhere && !isInstalled(root)) install(root);

// Pi needs Node 22. It has a folder of its own, since in node_modules/.bin it would be the `node` of every npm script.
if (asked("--tests") && !isInstalled(join(root, "test/pi/node"))) install(join(root, "test/pi/node"));

const sources = digestOf(root, SOURCES);
const state = () => `${sources} ${digestOf(root, ["dist"])}\n`;
if (asked("--force") || !existsSync(stamp) || readFileSync(stamp, "utf8") !== state()) {
  // What an earlier build left would be packed too.
  rmSync(dist, { recursive: true, force: true });
  if (elsewhere) buildElsewhere();
  else await import("./build.mjs");
  writeFileSync(stamp, state());
}
