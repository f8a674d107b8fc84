// The programs that the corpus runs. Those of npm are installed here, and the others are skipped where they are absent.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execute } from "../harness/place.mjs";

const CACHE = fileURLToPath(new URL("../.cache/watchers", import.meta.url));
const MODULES = join(CACHE, "node_modules");
const PACKAGES = [
  "esbuild@0.25",
  "jest@29",
  "mocha@11",
  "nodemon@3",
  "playwright-core@1",
  "sass@1",
  "typescript@5",
  "vitest@3",
  "webpack@5",
  "webpack-cli@6",
];

/** The system's Python comes first, since Debian's packages are installed for it. */
export const env = { PATH: `${MODULES}/.bin:${dirname(process.execPath)}:/usr/bin:${process.env.PATH}` };

export async function installTools() {
  if (PACKAGES.every((name) => existsSync(join(MODULES, name.split("@")[0])))) return;
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(join(CACHE, "package.json"), '{"private":true}');
  await execute("npm", ["install", "--no-audit", "--no-fund", ...PACKAGES], { cwd: CACHE });
}

/** `needs` is a shell command that succeeds if the program is there. */
export function isPresent({ needs = "true" }) {
  return execute("sh", ["-c", needs], { env: { ...process.env, ...env } }).then(
    () => true,
    () => false,
  );
}

export function writeFiles(folder, files) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
}

/** Makes a project's folder. Its packages are one folder up, where no watcher takes them for its sources. */
export function createProject(parent, name, files) {
  const folder = join(parent, name, "project");
  writeFiles(folder, { "package.json": "{}", ...files });
  symlinkSync(MODULES, join(parent, name, "node_modules"));
  return folder;
}
