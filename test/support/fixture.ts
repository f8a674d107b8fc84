import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "termcue";
import { test as base, expect, vi } from "vitest";
import { findProgram, skipWithout } from "./programs.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "dist/bin.cjs");

/** Runs a program to its end, and never rejects. */
export function execute(file, args, { input = "", ...options } = {}) {
  return new Promise((resolve) => {
    const child = execFile(file, args, { maxBuffer: 2 ** 28, ...options }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** For the few things that raise no event, such as the end of a process that is not the test's child. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/**
 * Each test gets a HOME, a state folder and a working directory of its own, and ends all that it started.
 * Variables that tune the keeper (`vi.stubEnv`) count if they are set before the first `place.connect()` or `cli()`.
 */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  place: async ({}, use) => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "termcue-")));
    const [home, dir, stateDir] = ["home", "work", "state"].map((name) => join(root, name));
    mkdirSync(home);
    mkdirSync(dir);
    for (const name of Object.keys(process.env)) {
      if (
        /^(XDG_|GIT_|TERMCUE_(?!TEST_)|NODE_EXTRA_CA_CERTS$|npm_|SSH_|LC_|PAGER$|LESS|FORCE_COLOR$|NO_COLOR$|CI$)/.test(
          name,
        )
      )
        vi.stubEnv(name, undefined);
    }
    vi.stubEnv("HOME", home);
    vi.stubEnv("TERMCUE_HOME", stateDir);
    vi.stubEnv("LANG", process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8");
    // The bash of macOS would otherwise begin with advice to use zsh.
    vi.stubEnv("BASH_SILENCE_DEPRECATION_WARNING", "1");
    vi.stubEnv("PATH", `${dirname(process.execPath)}:/usr/bin:/bin:${process.env.PATH}`);

    const connections = [];
    let checkFaults = false;
    const stateDirs = new Set([stateDir]);
    const cli = (args, { env, ...options } = {}) => {
      if (env?.TERMCUE_HOME) stateDirs.add(env.TERMCUE_HOME);
      return execute(process.execPath, [BIN, ...args], { cwd: dir, env: { ...process.env, ...env }, ...options });
    };
    const json = async ([verb, ...args], options) => JSON.parse((await cli([verb, "--json", ...args], options)).stdout);
    await use({
      ...{ root, home, dir, stateDir, cli, json },
      expectNoFaults() {
        checkFaults = true;
      },
      async connect(options = {}) {
        stateDirs.add(options.stateDir ?? stateDir);
        connections.push(await connect({ stateDir, cwd: dir, ...options }));
        return connections.at(-1);
      },
    });

    for (const connection of connections) connection.close();
    for (const TERMCUE_HOME of stateDirs) await cli(["stop", "--force"], { env: { TERMCUE_HOME }, cwd: "/" });
    const faults = checkFaults ? readFileSync(join(stateDir, "run/service.log"), "utf8") : "";
    rmSync(root, { recursive: true, force: true });
    // The keeper and the engine carry on after a fault of their own, and only say so there.
    expect(faults).toBe("");
  },

  terminals: async ({ place }, use) => {
    place.expectNoFaults();
    await use(await place.connect());
  },

  /**
   * `needs("vim")` gives the program's path, or skips the test. `needs.that(flag, "what")` is for anything else.
   * `needs.root("to do what")` is the one that may also skip in a complete run.
   */
  needs: async ({ skip }, use) => {
    const that = (present, what) => skipWithout({ skip }, present, what);
    const needs = (name) => {
      that(findProgram(name), name);
      return findProgram(name);
    };
    const root = (purpose) => skip(process.getuid() !== 0, `needs root, ${purpose}`);
    await use(Object.assign(needs, { that, root }));
  },
});
