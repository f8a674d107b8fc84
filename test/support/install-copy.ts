import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute, ROOT } from "./fixture.js";

export const VERSION = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version;

/** A second installation of the built package under another version, with `edit` applied to each bundle. */
export function installCopy(place, version, edit = (text, _file) => text) {
  const root = join(place.root, `termcue-${version}`);
  cpSync(join(ROOT, "dist"), join(root, "dist"), { recursive: true, filter: (path) => !path.endsWith(".v8cache") });
  cpSync(join(ROOT, "package.json"), join(root, "package.json"));
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"));
  for (const file of readdirSync(join(root, "dist")).filter((name) => /\.c?js$/.test(name))) {
    const path = join(root, "dist", file);
    writeFileSync(path, edit(readFileSync(path, "utf8").replaceAll(`"${VERSION}"`, `"${version}"`), file));
  }
  const json = async (args) =>
    JSON.parse(
      (await execute(process.execPath, [join(root, "dist/bin.cjs"), "--json", ...args], { cwd: place.dir })).stdout,
    );
  return { root, json };
}
