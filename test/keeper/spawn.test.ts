import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive, test } from "../support/fixture.js";

test("a program controls its terminal, whose line editing knows UTF-8", async ({ terminals }) => {
  const terminal = await terminals.open("a", 'read -r line </dev/tty; printf %s "$line" | wc -c');
  await terminal.wait();
  await terminal.type("aé");
  await terminal.press("Backspace");
  expect((await terminal.send("")).output).toMatch(/^ *1$/m);
});

test("a script without a #! line runs in the shell, with its arguments", async ({ terminals, place }) => {
  writeFileSync(join(place.dir, "script"), 'echo "$2"; exit 3\n', { mode: 0o755 });
  expect(await terminals.run(["./script", "a", "b c"])).toMatchObject({ exitCode: 3, output: "b c" });
});

test.runIf(process.platform === "linux")(
  "a program inherits no signal setting and no descriptor",
  async ({ terminals }) => {
    await terminals.open("other", "cat");
    for (const pipe of [false, true]) {
      const signals = await terminals.run(["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"], { pipe });
      expect(signals.output).toMatch(/^SigBlk:\s+0+\nSigIgn:\s+0+$/);
      expect((await terminals.run("ls -1 /proc/$$/fd; true", { pipe })).output).toBe("0\n1\n2");
    }
  },
);

test("a binary whose loader is missing is commandNotFound", async ({ terminals, place, needs }) => {
  needs("gcc");
  needs.that(process.platform === "linux", "ELF");
  await terminals.run("echo 'int main(){}' | gcc -xc - -o orphaned -Wl,--dynamic-linker=/nowhere");
  for (const pipe of [false, true])
    await expect(terminals.run([join(place.dir, "orphaned")], { pipe })).rejects.toMatchObject({
      code: "commandNotFound",
    });
});

test("a start succeeds after someone has killed the shell that waited for it", async ({ terminals, place, needs }) => {
  needs.that(process.platform === "linux", "/proc");
  const { keeperPid } = await place.json(["status"]);
  const read = (path) => readFileSync(`/proc/${path}`, "utf8");
  const [waiting] = await eventually(() => {
    const children = read(`${keeperPid}/task/${keeperPid}/children`).match(/\d+/g);
    const found = children.filter((pid) => read(`${pid}/cmdline`).startsWith("/bin/sh\0-c\0exec 2>"));
    expect(found).toHaveLength(1);
    return found;
  });
  process.kill(Number(waiting), "SIGKILL");
  await eventually(() => expect(existsSync(`/proc/${waiting}`)).toBe(false));
  expect(await terminals.run("echo fine")).toMatchObject({ exitCode: 0, output: "fine" });
});

test.for(["exit 1", "echo 'PID USER COMMAND'"])(
  "without a working ps (%s), kill ends a program that ignores signals, and says what it could not check",
  async (ps, { place }) => {
    writeFileSync(join(place.dir, "ps"), `#!/bin/sh\n${ps}\n`, { mode: 0o755 });
    const env = { TERMCUE_PROBE: "portable", PATH: `${place.dir}:${process.env.PATH}` };
    const stubborn = "sh -c 'trap \"\" HUP TERM; sleep 600 & echo pids $$ $!.; wait'";
    await place.cli(["open", "sh"], { env });
    const starts = [
      ["open", "a", `${stubborn}; :`],
      ["run", "--name", "b", "--pipe", stubborn],
      ["run", "--in", "sh", stubborn],
    ];
    const pids = [];
    for (const start of starts) {
      const { match } = await place.json([...start, "--regex", "pids \\d+ \\d+\\."], { env });
      pids.push(...match.match(/\d+/g).map(Number));
    }
    pids.push(...(await place.json(["ls"], { env })).map(({ pid }) => pid));
    const { stdout } = await place.cli(["kill", "a", "b", "sh"], { env });
    expect(stdout.match(/killed \w+; but `ps` is missing or fails/g)).toHaveLength(3);
    expect(pids.filter(isAlive)).toEqual([]);
  },
);
