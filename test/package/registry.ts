// An npm registry on loopback that serves this checkout's node_modules, and counts what is downloaded from it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, dirname, join } from "node:path";
import { ROOT } from "../support/fixture.js";
import { findProgram } from "../support/programs.js";

/** The lock file without its digests, which fit only the published tarballs. */
export const LOCK = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"), (key, value) =>
  key === "integrity" ? undefined : value,
);

const nameAt = (path) => path.split("node_modules/").pop();

export async function startRegistry() {
  /** Unpacked bytes, by package name. */
  const downloads = new Map();
  const server = createServer((request, response) => {
    const wanted = decodeURIComponent(request.url.slice(1));
    const [name, file] = wanted.split("/-/");
    const fileOf = (path) => `${basename(path)}-${LOCK.packages[path].version}.tgz`;
    const paths = Object.keys(LOCK.packages).filter(
      (path) => nameAt(path) === name && (!file || fileOf(path) === file),
    );
    if (paths.length === 0) return response.writeHead(404).end();
    if (file) {
      const folder = join(ROOT, paths[0]);
      const tar = spawn(findProgram("tar"), [
        "-cf",
        "-",
        "--exclude=node_modules",
        "-C",
        dirname(folder),
        basename(folder),
      ]);
      downloads.set(name, 0);
      return tar.stdout.on("data", ({ length }) => downloads.set(name, downloads.get(name) + length)).pipe(response);
    }
    const versions = paths.map((path) => {
      const { dev: _, ...locked } = LOCK.packages[path];
      return [locked.version, { ...locked, name, dist: { tarball: `${url}${name}/-/${fileOf(path)}` } }];
    });
    response.end(JSON.stringify({ name, versions: Object.fromEntries(versions) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;
  return {
    url,
    names: () => [...downloads.keys()],
    megabytes: () => [...downloads.values()].reduce((sum, bytes) => sum + bytes, 0) / 1e6,
    close: () => server.close().closeAllConnections(),
  };
}
