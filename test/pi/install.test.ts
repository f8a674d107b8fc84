import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, createReadStream, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { execute, ROOT } from "../support/fixture.js";
import { test } from "./fixture.js";
import { exec } from "./model.js";

const output = (program, args, cwd = ROOT) => execFileSync(program, args, { cwd, encoding: "utf8" }).trim();

/** npm takes everything from the cache that installing this project filled. Read before a test changes HOME. */
const OFFLINE = {
  npm_config_offline: "true",
  npm_config_cache: output("npm", ["config", "get", "cache"]),
  npm_config_registry: output("npm", ["config", "get", "registry"]),
};

async function installsAndWorks(pi, source) {
  pi.configure({ packages: [] });
  const { status, stderr } = await pi.run(["install", source], OFFLINE);
  expect(status, stderr).toBe(0);
  expect((await pi.print(exec("echo $((6*7))", { tty: true })))[0]).toContain("Output:\n42");
  const installed = readdirSync(pi.folder, { recursive: true });
  expect(installed.filter((path) => /node_modules\/(@earendil-works\/.|esbuild)/.test(path))).toEqual([]);
}

test("pi install takes a folder", ({ pi }) => installsAndWorks(pi, ROOT));

test("termcue install sets it up too, also beside a copy that Pi installed", async ({ pi, place }) => {
  expect((await place.cli(["install", "pi", "--yes"])).status).toBe(0);
  for (const packages of [[], [ROOT]]) {
    pi.configure({ packages });
    expect((await pi.print(exec("echo $((6*7))")))[0]).toContain("Output:\n42");
    expect(JSON.stringify(pi.model.requests.at(-1).messages[0])).toContain("termcue-terminal/SKILL.md");
  }
});

test("pi install takes a packed tarball", async ({ pi, place }) => {
  const copy = join(place.root, "package");
  for (const name of ["package.json", "dist"]) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  // npm runs `prepare` even when told to ignore scripts, and the copy is built already.
  output("npm", ["pkg", "delete", "scripts"], copy);
  const tarball = output("npm", ["pack", "--silent"], copy);
  // The cache serves only what the lock file names, so Pi's folder of packages starts from that.
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  pi.put("npm/package.json", { private: true, dependencies });
  pi.put("npm/package-lock.json", readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  await installsAndWorks(pi, `npm:termcue@file:${join(copy, tarball)}`);
});

test("pi install takes a git URL, and builds without keeping the tools", async ({ pi, place, needs }) => {
  needs("git");
  const source = join(place.root, "source");
  const parts = ["src", "scripts", "skills", "package.json", "package-lock.json", "tsconfig.json", "LICENSE"];
  for (const name of parts) cpSync(join(ROOT, name), join(source, name), { recursive: true });
  const commit = "git -c user.name=Test -c user.email=test@example.com commit -qm All";
  await execute("sh", ["-c", `git init -q && git add . && ${commit} && git gc -q`], { cwd: source });
  const server = createServer(({ url }, response) => {
    const file = join(source, ".git", /^\/owner\/termcue([^?]*)/.exec(url)[1]);
    if (existsSync(file)) createReadStream(file).pipe(response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await installsAndWorks(pi, `http://127.0.0.1:${server.address().port}/owner/termcue`);
  } finally {
    server.close();
  }
});
