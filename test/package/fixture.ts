import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { piFixtures } from "../pi/fixture.js";
import { exec } from "../pi/model.js";
import { execute } from "../support/fixture.js";
import { mcpFixtures } from "../support/mcp.js";
import { test as base, enter, openShell, shows, startWeb, withKeyboard } from "../web/fixture.js";
import { startRegistry } from "./registry.js";
import { pack } from "./sources.js";

/** All that is on the stranger's PATH, besides Node and npm. */
const PROGRAMS = ["basename", "bash", "env", "git", "sed", "sh", "uname"];
/** The npm that goes with this Node, and not the system's. */
const NPM = execFileSync("sh", ["-c", "command -v npm"], { encoding: "utf8" }).trim();

export const test = base.extend({
  ...piFixtures,
  ...mcpFixtures,

  tarball: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "termcue-packed-"));
      await use(pack(folder));
      rmSync(folder, { recursive: true });
    },
    { scope: "file" },
  ],

  /** A machine with no compiler, make or Python, an empty npm cache, and a registry on loopback. */
  stranger: async ({ place, needs }, use) => {
    const bin = join(place.root, "path");
    mkdirSync(bin);
    symlinkSync(process.execPath, join(bin, "node"));
    symlinkSync(NPM, join(bin, "npm"));
    for (const name of PROGRAMS) symlinkSync(needs(name), join(bin, name));
    vi.stubEnv("PATH", bin);
    const registry = await startRegistry();
    const settings = [`registry=${registry.url}`, "noproxy=127.0.0.1", "audit=false", "update-notifier=false"];
    writeFileSync(join(place.home, ".npmrc"), settings.join("\n"));
    writeFileSync(join(place.dir, "package.json"), JSON.stringify({ private: true, type: "module" }));
    await use({ registry, npm: (...args) => succeeds("npm", args, place.dir) });
    registry.close();
  },

  /** Does each of termcue's jobs with the package in `folder`, whose command is `bin`. */
  worksFrom: async ({ place, host, tab }, use) => {
    await use(async (folder, bin) => {
      const program = /```js\n(.*?)```/s.exec(readFileSync(join(folder, "README.md"), "utf8"))[1];
      // Inside the package, "termcue" is that package, whether it is a project's or global.
      await succeeds("node", ["--input-type=module", "-e", program], folder);

      const termcue = (...args) => succeeds(bin, args, place.dir);
      expect(await termcue("open", "ask", 'read -p "Name? " name; echo "Hi $name"')).toContain("Name?");
      expect(await termcue("send", "ask", "Ada")).toContain("Hi Ada");
      await termcue("screen", "ask", "--png", "ask.png");
      expect(readFileSync(join(place.dir, "ask.png"), "latin1")).toMatch(/^\x89PNG/);
      expect(await termcue("install", "codex", "claude", "--dry-run")).toContain("SKILL.md");
      await termcue("kill", "ask");

      const mcp = await host([], { bin });
      expect(await mcp.text("run", { cwd: place.dir, command: "echo $((6 * 7)) it is" })).toContain("42 it is");

      await tab.goto((await startWeb(place, ["--no-open"], {}, bin)).url);
      await tab.getByRole("navigation").waitFor();
      await openShell(tab);
      await enter(tab, "echo $((6 * 7)) here");
      await shows(withKeyboard(tab), /42 here/);
    });
  },

  /** Installs with `pi install`, and has Pi run a command through the extension. */
  worksInPi: async ({ pi, stranger: _ }, use) => {
    await use(async (source, env) => {
      pi.configure({ packages: [] });
      const { status, stderr } = await pi.run(["install", source], env);
      expect(status, stderr).toBe(0);
      expect((await pi.print(exec("echo $((6*7))", { tty: true })))[0]).toContain("Output:\n42");
    });
  },
});

export async function succeeds(program, args, cwd) {
  const { status, stdout, stderr } = await execute(program, args, { cwd });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}
