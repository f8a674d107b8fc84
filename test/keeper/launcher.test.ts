import { closeSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { subreaper } from "../../src/platform/linux/subreaper.js";
import { kqueueWatcher } from "../../src/platform/macos/kqueue.js";
import { Launcher } from "../../src/platform/posix/launcher.js";
import { eventually, isAlive, test } from "../support/fixture.js";

const ENV = {
  PATH: "/usr/bin:/bin",
  PLAIN: "it's $HOME `x` \\ \n é \x81",
  EMPTY: "",
  IFS: ":",
  LC_ALL: "xx_YY",
  UID: "4",
  OPTIND: "x",
  "BASH_FUNC_greet%%": "() {  echo hi\n}",
  "npm_config_//host/:_authToken": "${x} 'a' #",
  "-a b'\\": "c",
};

/** Each is some system's /bin/sh. TERMCUE_TEST_OLD_BASH names a bash 3.2, which is macOS's. */
const SHELLS = ["dash", "bash", process.env.TERMCUE_TEST_OLD_BASH].filter(Boolean);

const exits = process.platform === "darwin" ? kqueueWatcher : subreaper;
exits.start(() => {});

describe.for(SHELLS)("with %s as sh", (name) => {
  const run = async ({ place, needs }, onTerminal, file, args, env = {}) => {
    const sh = join(place.root, `${Math.random()}/sh`);
    mkdirSync(join(sh, ".."));
    symlinkSync(needs(name), sh);
    const launcher = new Launcher(onTerminal, exits, sh);
    const pid = await launcher.waiting;
    const size = onTerminal ? { cols: 33, rows: 7 } : undefined;
    const started = await launcher.launch({
      file,
      args,
      env,
      cwd: place.dir,
      umask: 0o27,
      size,
    });
    const exit = await launcher.exited;
    launcher.release();
    closeSync(launcher.fd);
    await eventually(() => expect(isAlive(launcher.session)).toBe(false));
    return { pid, started, exit };
  };

  test.for([true, false])(
    "a program gets exactly what was asked (terminal: %s)",
    async (onTerminal, { place, needs }) => {
      const node = join(place.root, "a=b");
      symlinkSync(process.execPath, node);
      const report = `fs.writeFileSync("report", JSON.stringify([process.pid, process.env, process.argv[1], process.umask(), process.stdout.columns])); process.exit(130)`;
      const { pid, started, exit } = await run({ place, needs }, onTerminal, node, ["-e", report, "a 'b' $c"], ENV);
      expect([started, exit]).toEqual([true, { exitCode: 130, signal: null }]);
      const [ownPid, { _, SHLVL, ...env }, ...rest] = JSON.parse(readFileSync(join(place.dir, "report"), "utf8"));
      expect([ownPid, env, ...rest]).toEqual([pid, ENV, "a 'b' $c", 0o27, onTerminal ? 33 : null]);
    },
  );

  test("the program is in the foreground", async ({ place, needs }) => {
    const { pid } = await run({ place, needs }, true, "/bin/sh", ["-c", "ps -o pgid=,tpgid= -p $$ >report"]);
    expect(readFileSync(join(place.dir, "report"), "utf8").match(/\d+/g)).toEqual([`${pid}`, `${pid}`]);
  });

  test.for([true, false])(
    "a file that cannot run is told from one that fails (terminal: %s)",
    async (onTerminal, { place, needs }) => {
      writeFileSync(join(place.dir, "broken"), "#!/nowhere\n", { mode: 0o755 });
      writeFileSync(join(place.dir, "failing"), "#!/bin/sh\nexit 127\n", { mode: 0o755 });
      expect((await run({ place, needs }, onTerminal, "./broken", [])).started).toBe(false);
      expect(await run({ place, needs }, onTerminal, "./failing", [])).toMatchObject({
        started: true,
        exit: { exitCode: 127 },
      });
    },
  );
});
