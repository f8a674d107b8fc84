import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { vi } from "vitest";
import { test as base, ROOT } from "../support/fixture.js";

/** Any of these would lead the installer, or a host, out of the test's HOME. */
export const HOST_VARIABLES = /^(CLAUDE|CODEX_|OPENAI_|GEMINI_|OPENCODE_|PI_)/;

export const test = base.extend({
  /** Runs `termcue install`, where no agent of this machine can be reached. */
  install: async ({ place }, use) => {
    for (const name of Object.keys(process.env)) if (HOST_VARIABLES.test(name)) vi.stubEnv(name, undefined);
    const bin = join(place.root, "bin");
    mkdirSync(bin);
    symlinkSync(process.execPath, join(bin, "node"));
    vi.stubEnv("PATH", `${bin}:/usr/bin:/bin`);
    await use((...args) => place.cli(["install", ...args], { env: { PATH: bin } }));
  },
});

/** Every file of every skill that the package ships. */
export const SKILL_FILES = Object.entries(tree(join(ROOT, "skills"))).flatMap(([path, text]) =>
  text === false ? [] : `skills/${path}`,
);

export function read(...parts) {
  return readFileSync(join(...parts), "utf8");
}

export function write(path, text, options) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, options);
  return path;
}

/** Every path below a folder, with the text of the files. */
export function tree(folder) {
  const paths = readdirSync(folder, { recursive: true }).sort();
  return Object.fromEntries(paths.map((path) => [path, statSync(join(folder, path)).isFile() && read(folder, path)]));
}
