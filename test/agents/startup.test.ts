// exec_command under startup files that end the shell, replace it or hold it up.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { execute } from "../support/fixture.js";
import { test as base } from "../support/mcp.js";

const test = base.extend({
  start: async ({ host, place }, use) =>
    use(async (file, text, shell = "/bin/bash") => {
      const path = join(place.home, file);
      writeFileSync(path, `${text}\n`);
      // With no rc file, an interactive zsh would begin with a questionnaire.
      writeFileSync(join(place.home, ".zshrc"), "");
      const env = { SHELL: shell, TMUX_TMPDIR: place.root, ...(file === "env.sh" && { BASH_ENV: path }) };
      const { call } = await host(["--tools", "exec"], { env });
      return {
        path,
        exec: (cmd, args) => call("exec_command", { cmd, yield_time_ms: 30_000, ...args }),
        write: (session_id, chars) => call("write_stdin", { session_id, chars }),
      };
    }),
});
const COUNTED = "echo RAN >>runs; exit 3";

const FILES = [
  [".bash_profile", "bash"],
  ["env.sh", "bash"],
  [".zprofile", "zsh"],
  [".zshenv", "zsh"],
  [".profile", "sh"],
];
const LINES = ["exit", "exit 3", "exec zsh -f", "exec fish --no-config", "exec tmux -f /dev/null new cat"];

test.for(FILES.flatMap((file) => LINES.map((line) => [...file, line])))(
  "%s of %s with `%s` gives an error that names it, whose remedy works",
  async ([file, shell, line], { start, needs, place }) => {
    if (line.startsWith("exec")) needs(line.split(" ")[1]);
    const { exec, path } = await start(file, line, needs(shell));
    let text = "";
    for (const tty of [false, true]) {
      const result = await exec(COUNTED, { tty });
      expect(result).toMatchObject({ isError: true, text: expect.stringContaining(path) });
      expect(result.structuredContent).toBeUndefined();
      text = result.text;
    }
    expect(existsSync(join(place.dir, "runs"))).toBe(false);
    expect((await place.json(["ls", "--all"])).filter(({ status }) => status === "running")).toEqual([]);
    const remedy = { login: !text.includes("login: false"), shell: /shell: "(.*?)"/.exec(text)?.[1] };
    expect((await exec(COUNTED, remedy)).exit_code).toBe(3);
    expect(readFileSync(join(place.dir, "runs"), "utf8")).toBe("RAN\n");
  },
);

test.for([
  ["echo through", 3],
  ["exec zsh -f", undefined],
])(
  "a profile that is slow, and then does `%s`, is reported at each poll",
  async ([line, status], { start, place, needs }) => {
    needs("zsh");
    await execute("mkfifo", [join(place.dir, "go")]);
    const { exec, write, path } = await start(".bash_profile", `cat go; ${line}`);
    const first = await exec(COUNTED, { yield_time_ms: 1 });
    expect(first).toMatchObject({ session_id: 1, notice: expect.stringContaining("has not started") });
    await execute("sh", ["-c", "echo >go"], { cwd: place.dir });
    for (const _poll of ["first", "replay"]) {
      const { exit_code, text } = await write(1);
      expect([exit_code, text.includes(path)]).toEqual([status, status === undefined]);
    }
  },
);

test("a profile may ask for a passphrase, or redirect the output", async ({ start }) => {
  const { exec, write } = await start(".bash_profile", "read -sp 'Passphrase: '; exec >/dev/null 2>&1");
  expect(await exec("exit 3", { tty: true })).toMatchObject({ cue: "secret", session_id: 1 });
  expect((await write(1, "x\n")).exit_code).toBe(3);
});

test.for(FILES.filter(([file]) => file.includes("profile")))(
  "with a %s, a command sees and says what it does under plain %s -lc",
  async ([file, name], { start, needs, place }) => {
    const shell = needs(name);
    for (const profile of ["true", "set -uC; (exit 7)", "set -e; (exit 7) && :"]) {
      const { exec } = await start(file, profile, shell);
      for (const cmd of [
        'echo "$0 $? $# $LINENO"',
        "# nothing",
        "true\nno-such-command",
        "echo (",
        "echo 'open",
        "echo first\nfi",
        "-x",
        "for fd in 3 4 5 6 7 8 9; do [ ! -e /dev/fd/$fd ] || echo $fd; done",
        "sh -c 'kill -9 $$'",
      ]) {
        // Under `set -e`, bash gives up before it quotes the line that it could not parse.
        if (cmd === "echo (" && profile.includes("-e")) continue;
        const plain = await execute("/bin/sh", ["-c", 'exec "$0" -lc " $1" 2>&1', shell, cmd], { cwd: place.dir });
        const { output, exit_code } = await exec(cmd);
        // For an open quote bash gives the profile's last status, where the command's own is 2.
        const status = cmd === "echo 'open" && plain.status === 7 ? 2 : plain.status;
        const expected = [plain.stdout.replace("` ", "`"), status === "SIGKILL" ? 137 : status];
        expect([output, exit_code], cmd).toEqual(expected);
      }
    }
  },
);

test("a reply names the shell by its command alone", async ({ start }) => {
  const { exec } = await start(".bash_profile", "");
  expect((await exec("while :; do :; done", { yield_time_ms: 1 })).text).not.toContain("eval");
});
