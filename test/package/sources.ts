// The two forms in which termcue reaches a stranger.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, createReadStream, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT } from "../support/fixture.js";
import { LOCK } from "./registry.js";

/** Packs the checkout into `folder`, and gives npm's account of the tarball with its `path`. */
export function pack(folder) {
  const args = ["pack", "--json", "--offline", "--pack-destination", folder, "--cache", join(folder, "cache")];
  const [packed] = JSON.parse(execFileSync("npm", args, { cwd: ROOT, encoding: "utf8", stdio: "pipe" }));
  return { ...packed, path: join(folder, packed.filename) };
}

/** A copy of the checkout as a fresh clone would be, with nothing installed or built. */
export function freshCopy(place) {
  const folder = join(place.root, "source");
  mkdirSync(folder);
  const filter = (path) => !path.endsWith("/node_modules");
  for (const name of readdirSync(ROOT).filter((name) => ![".git", "dist"].includes(name)))
    cpSync(join(ROOT, name), join(folder, name), { recursive: true, filter });
  writeFileSync(join(folder, "package-lock.json"), JSON.stringify(LOCK));
  return folder;
}

export function repository(place) {
  const cwd = freshCopy(place);
  const commit = "git -c user.name=Test -c user.email=test@example.com commit -qm All";
  execFileSync("sh", ["-c", `git init -q && git add . && ${commit} && git gc -q`], { cwd, stdio: "pipe" });
  return cwd;
}

/** Pi takes a git URL only with a host, an owner and a name. */
export async function serveRepository(folder) {
  const server = createServer(({ url }, response) => {
    const file = join(folder, ".git", /^\/owner\/termcue([^?]*)/.exec(url)[1]);
    if (existsSync(file)) createReadStream(file).pipe(response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/owner/termcue`;
}
