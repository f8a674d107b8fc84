import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive } from "../support/fixture.js";
import { test, wireTo } from "./fixture.js";

const SLEEPER = { cmd: "echo $$; exec sleep 600", yield_time_ms: 250 };

async function sleeper({ call }) {
  let { output, session_id } = await call("exec_command", SLEEPER);
  while (!output) ({ output } = await call("write_stdin", { session_id, yield_time_ms: 250 }));
  return Number(output);
}

test("the default tools work in the far side's directories", async ({ far, host }) => {
  mkdirSync(join(far.home, "app"));
  const { text, tools } = await host([], { env: { TERMCUE_VIA: far.via } });
  expect(tools[0].inputSchema.properties.cwd.description).toContain("other machine");
  expect(await text("run", { command: "pwd", cwd: "app" })).toBe(`${far.home}/app\n[exit 0]`);
  await text("open", { name: "q", command: 'read -p "Go? " word; echo "got $word"', cwd: "app" });
  expect(await text("send", { name: "q", text: "yes" })).toBe("got yes\n[exit 0]");
});

test("exec sessions use the far shell, and outlive a link that drops during a call", async ({ far, host }) => {
  mkdirSync(join(far.home, "app"));
  const wire = await wireTo(far);
  const { call } = await host(["--tools", "exec", "--via", wire.via], { env: { SHELL: "/only/here" } });
  const cmd = 'echo "$0 $PWD"; read word; until test -e go; do sleep 0.05; done; echo "got $word"';
  const first = await call("exec_command", { cmd, workdir: "app", tty: true, login: false });
  expect(first).toMatchObject({ session_id: 1, output: `/bin/sh ${far.home}/app\n` });

  const second = call("write_stdin", { session_id: 1, chars: "yes\n", yield_time_ms: 30_000 });
  await eventually(() => expect(wire.sent.at(-1).method).toBe("execWrite"));
  wire.cut();
  await eventually(() => expect(wire.sent.at(-1).params.retry).toBe(true));
  mkdirSync(join(far.home, "app/go"));
  expect(await second).toMatchObject({ exit_code: 0, output: "got yes\n" });

  const secret = await call("exec_command", { cmd: "stty -echo; printf Password:; read word", tty: true });
  expect(secret.text).toMatch(/termcue attach exec-\d+ --via 'node/);
});

test.for(["closes", "is killed"])("commands without a name end when the server %s", async (how, { far, host }) => {
  const server = await host(["--tools", "exec", "--via", far.via]);
  const pid = await sleeper(server);
  // They are still its own after an engine's death has taken the bridge along.
  process.kill(JSON.parse((await far.cli("status", "--json")).stdout).enginePid, "SIGKILL");
  expect(await server.call("write_stdin", { session_id: 1, yield_time_ms: 250 })).toMatchObject({ session_id: 1 });
  if (how === "closes") await server.client.close();
  else process.kill(server.pid, "SIGKILL");
  await eventually(() => expect([pid, ...far.bridges()].filter(isAlive)).toEqual([]));
});

test("commands without a name end when a caller that was cut off stays away", async ({ machine, host }) => {
  const wire = await wireTo(machine("far", { env: "TERMCUE_RETURN_MS=300" }));
  const pid = await sleeper(await host(["--tools", "exec", "--via", wire.via]));
  wire.cut();
  await eventually(() => expect(isAlive(pid)).toBe(false));
});
