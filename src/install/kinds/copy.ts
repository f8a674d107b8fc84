// A copy of this package with all that it depends on, for when it runs from a place that will not last.
import { createHash } from "node:crypto";
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Content, CopyDestination, Existing } from "./kind.js";

/** From a path in the copy to the file that it comes from. */
type Files = [string, string][];

export function copy(path: string, source: string): Content {
  const files = [...layOut(source)].flatMap(([to, from]) => filesIn(from, to, "node_modules"));
  return {
    destination: { kind: "copy", path },
    digest: digestOf(files),
    write() {
      const [staged, old] = [`${path}.new`, `${path}.old`];
      const clear = (): void => {
        for (const folder of [staged, old]) rmSync(folder, { recursive: true, force: true });
      };
      clear();
      try {
        for (const [to, from] of files) cpSync(from, join(staged, to));
        if (existsSync(path)) renameSync(path, old);
        renameSync(staged, path);
      } finally {
        clear();
      }
      return undefined;
    },
  };
}

export function findCopy({ path }: CopyDestination): Existing | undefined {
  return lstatSync(path, { throwIfNoEntry: false }) && { digest: digestOf(filesIn(path, ".")) };
}

/** Gives each package a folder in the copy: at the top, or under its dependant where another version is in the way. */
function layOut(source: string): Map<string, string> {
  const placed = new Map([[".", source]]);
  for (const [to, from] of placed) {
    for (const name of dependenciesOf(from)) {
      const found = lookups(from, name).find((folder) => existsSync(join(folder, "package.json")));
      // An optional package for another platform.
      if (!found) continue;
      const visible = lookups(to, name).find((folder) => placed.has(folder));
      if (visible && placed.get(visible) === realpathSync(found)) continue;
      placed.set(join(visible ? to : ".", "node_modules", name), realpathSync(found));
    }
  }
  return placed;
}

function dependenciesOf(folder: string): string[] {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const peers = Object.keys(manifest.peerDependencies ?? {});
  return [
    ...Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
    ...peers.filter((name) => !manifest.peerDependenciesMeta?.[name]?.optional),
  ];
}

/** Where Node looks for a package, nearest first. */
function lookups(folder: string, name: string): string[] {
  return [join(folder, "node_modules", name), ...(dirname(folder) === folder ? [] : lookups(dirname(folder), name))];
}

function filesIn(folder: string, prefix: string, except?: string): Files {
  return readdirSync(folder, { withFileTypes: true }).flatMap((item): Files => {
    const [to, from] = [join(prefix, item.name), join(folder, item.name)];
    // Finder leaves a .DS_Store in any folder that it shows, and loader.ts a cache beside each bundle that it runs.
    if (item.name === except || item.name === ".DS_Store" || item.name.endsWith(".v8cache")) return [];
    return item.isDirectory() ? filesIn(from, to) : item.isFile() ? [[to, from]] : [];
  });
}

function digestOf(files: Files): string {
  const hash = createHash("sha256");
  for (const [to, from] of files.toSorted(([a], [b]) => (a < b ? -1 : 1)))
    hash.update(`\0${to}\0`).update(readFileSync(from));
  return hash.digest("hex").slice(0, 16);
}
