import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive, ROOT } from "../support/fixture.js";
import { test } from "./fixture.js";
import { exec, write } from "./model.js";

test("starting Pi starts nothing of termcue", async ({ pi, place }) => {
  await pi.print("Hello.");
  expect(pi.model.requests[0].tools.map((tool) => tool.function.name)).toEqual(
    expect.arrayContaining(["exec_command", "write_stdin"]),
  );
  expect(existsSync(place.stateDir)).toBe(false);
});

test("both tools work, with Pi's shell and directory, and nothing outlives Pi", async ({ pi, place }) => {
  mkdirSync(join(place.dir, "sub"));
  symlinkSync("/bin/sh", join(place.home, "own-sh"));
  pi.configure({ shellPath: "~/own-sh", shellCommandPrefix: "first=prefix" });
  const results = await pi.print(
    { name: "exec_command", args: { command: "echo $0 $first $PI_MODEL; pwd; exit 3", cwd: "sub", login: false } },
    exec("printf 'Name? '; read x; echo hi $x", { tty: true }),
    write(1, "Ada\n"),
    write(9, ""),
    exec("echo $$ > pid; exec sleep 600", { yield_time_ms: 250 }),
    // Pi ends with this answer, and the command must have got that far.
    () => eventually(() => expect(readFileSync(join(place.dir, "pid"), "utf8")).toMatch(/\n/)).then(() => "Done."),
  );
  expect(results[0]).toContain("Process exited with code 3");
  expect(results[0]).toContain(`${place.home}/own-sh prefix script\n${place.dir}/sub\n`);
  expect(results[1]).toContain("Process running with session ID 1");
  expect(results[2]).toContain("hi Ada");
  expect(results[3]).toContain("[sessionNotFound]");
  expect(results[4]).toContain("session ID 2");
  expect(isAlive(Number(readFileSync(join(place.dir, "pid"), "utf8")))).toBe(false);
  expect(pi.model.notices()).toEqual([]);
});

test("a Code Mode script gets structured results", async ({ pi }) => {
  pi.configure({ defaultTools: ["+codemode"] });
  const code = `const { session_id } = await tools.exec_command({ cmd: "read -p '? ' x; echo $x; exit 4", tty: true });
    const { output, exit_code } = await tools.write_stdin({ session_id, chars: "six\\n" });
    return [session_id, output, exit_code];`;
  const [result] = await pi.print({ name: "codemode", args: { code } });
  expect(result).toContain('[1,"six\\n",4]');
});

test("the agent is told once of a command that ends while it does other things", async ({ pi, place }) => {
  const ended = async () => {
    await place.cli(["run", "--pipe", "echo > go"]);
    await eventually(async () => expect((await place.cli(["ls", "--all"])).stdout).toMatch(/exit\w* 7/));
    return exec("true");
  };
  await pi.print(exec("mkfifo go"), exec("cat go; exit 7", { yield_time_ms: 250 }), ended, exec("true"), exec("true"));
  expect(pi.model.notices()).toEqual([expect.stringContaining("Session 1 (cat go; exit 7) exited with code 7.")]);
});

test("the settings file sets the defaults and their descriptions", async ({ pi }) => {
  pi.put("termcue.json", { defaultOutputTokens: 1000, defaultLoginShell: false });
  const [result] = await pi.print({ name: "exec_command", args: { cmd: "seq 9999; shopt -q login_shell" } });
  expect(result).toContain("exited with code 1");
  expect(result.split("Output:\n")[1].length).toBeLessThanOrEqual(4000);
  expect(JSON.stringify(pi.model.requests[0].tools)).toContain("tokens. Default 1000.");
});

test("the manual's permission gate covers bash and both tools, in Code Mode too", async ({ pi, place }) => {
  pi.put("extensions/gate.ts", /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/pi.md"), "utf8"))[1]);
  pi.configure({ defaultTools: ["+codemode"] });
  const results = await pi.print(
    { name: "bash", args: { command: "touch made" } },
    { name: "exec_command", args: { command: "touch made" } },
    write(1, "touch made\n"),
    { name: "codemode", args: { code: 'await tools.exec_command({ cmd: "touch made" })' } },
    write(1, ""),
  );
  for (const result of results.slice(0, 4)) expect(result).toContain("Not allowed");
  expect(results[4]).toContain("[sessionNotFound]");
  expect(existsSync(join(place.dir, "made"))).toBe(false);
});

test("the model and a Code Mode script both get the advice about a password", async ({ pi }) => {
  pi.configure({ defaultTools: ["+codemode"] });
  const cmd = "read -sp 'Password: '";
  const code = `return (await tools.exec_command({ cmd: "${cmd}", tty: true, login: false })).notice;`;
  for (const result of await pi.print(exec(cmd, { tty: true }), { name: "codemode", args: { code } }))
    expect(result.match(/It is the person's to type/g)).toHaveLength(1);
});

test("a profile that replaces the shell is named, and its status is in no result or notice", async ({ pi, place }) => {
  const profile = join(place.home, ".bash_profile");
  writeFileSync(profile, "[ ! -p go ] || cat go; exec sh\n");
  const run = (more) => exec("touch ran; exit 3", { login: true, ...more });
  const ended = async () => {
    await place.cli(["run", "--pipe", "echo > go"]);
    await eventually(async () => expect((await place.cli(["ls", "--all"])).stdout).not.toContain("running"));
    return exec("true");
  };
  const slow = [exec("mkfifo go"), run({ yield_time_ms: 250 }), ended, exec("true"), write(2, "")];
  const results = await pi.print(run(), run({ tty: true }), ...slow);
  for (const result of [results[0], results[1], results.at(-1)]) expect(result).toMatch(/did not run.*\.bash_profile/);
  expect(pi.model.notices()).toEqual([expect.stringContaining("Session 2 (touch ran; exit 3) ended.")]);
  expect(existsSync(join(place.dir, "ran"))).toBe(false);
});
