import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute, ROOT } from "./fixture.js";

export const VERSION = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version;

/** Copies the package that is built in `source` into the test's folder, and gives ways to call its command line. */
export function installFrom(source, place, version) {
  const root = join(place.root, `termcue-${version}`);
  cpSync(join(source, "dist"), join(root, "dist"), { recursive: true, filter: (path) => !path.endsWith(".v8cache") });
  cpSync(join(source, "package.json"), join(root, "package.json"));
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"));
  const cli = (args) => execute(process.execPath, [join(root, "dist/bin.cjs"), ...args], { cwd: place.dir });
  const json = async (args) => JSON.parse((await cli(["--json", ...args])).stdout);
  return { root, cli, json };
}

/** A second installation of today's build under another version, with `edit` applied to each bundle. */
export function installCopy(place, version, edit = (text, _file) => text) {
  const copy = installFrom(ROOT, place, version);
  for (const file of readdirSync(join(copy.root, "dist")).filter((name) => /\.c?js$/.test(name))) {
    const path = join(copy.root, "dist", file);
    writeFileSync(path, edit(readFileSync(path, "utf8").replaceAll(`"${VERSION}"`, `"${version}"`), file));
  }
  return copy;
}
