// Whether node_modules/ and dist/ are what the sources call for. Judged by content, since a checkout, a copy or a
// restored cache gives files any time.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

const readJson = (...parts) => JSON.parse(readFileSync(join(...parts), "utf8"));

/** Whether all that the package in `folder/member` needs is installed, in the versions of the lock file in `folder`. */
export function isInstalled(folder, member = ".") {
  const { packages } = readJson(folder, "package-lock.json");
  const locate = (from, name) => {
    const path = join(from, "node_modules", name);
    return packages[path] ? path : from === "." ? undefined : locate(dirname(from), name);
  };
  const seen = new Set();
  const fits = (path) => {
    if (seen.has(path)) return true;
    seen.add(path);
    const locked = packages[path];
    if (!existsSync(join(folder, path, "package.json"))) return Boolean(locked.optional) && !isForThisSystem(locked);
    return readJson(folder, path, "package.json").version === locked.version && hasAll(path, locked);
  };
  const hasAll = (from, { dependencies, devDependencies, optionalDependencies }) =>
    Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).every((name) => {
      const path = locate(from, name);
      return path ? fits(path) : name in (optionalDependencies ?? {});
    });
  return hasAll(member, readJson(folder, member, "package.json"));
}

/** An optional package that holds this system's binary is not optional. npm chooses among those that name a libc. */
function isForThisSystem({ os, cpu, libc }) {
  return !libc && [os].flat().includes(process.platform) && [cpu].flat().includes(process.arch);
}

/** A digest of the names and contents of these files and folders, without the caches that running termcue leaves. */
export function digestOf(root, paths) {
  const hash = createHash("sha256");
  const add = (path) => {
    const found = statSync(join(root, path), { throwIfNoEntry: false });
    if (found?.isFile()) hash.update(`\0${path}\0`).update(readFileSync(join(root, path)));
    if (!found?.isDirectory()) return;
    for (const name of readdirSync(join(root, path)).sort()) if (!/^\.|\.v8cache$/.test(name)) add(join(path, name));
  };
  for (const path of paths) add(path);
  return hash.digest("hex");
}
