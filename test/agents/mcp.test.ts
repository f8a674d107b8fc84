import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive } from "../support/fixture.js";
import { installCopy } from "../support/install-copy.js";
import { test } from "../support/mcp.js";

test("the list is small, and tells tools that look from those that act", async ({ host }) => {
  const { tools } = await host();
  const listed = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(JSON.stringify(listed).length / 4).toBeLessThan(1800);
  const named = (check) => tools.filter(({ annotations }) => check(annotations)).map(({ name }) => name);
  expect(named(({ readOnlyHint }) => readOnlyHint)).toEqual(["wait", "screen", "read", "ls"]);
  expect(named(({ destructiveHint, openWorldHint }) => destructiveHint && openWorldHint)).toEqual(
    expect.arrayContaining(["run", "open", "send", "press"]),
  );
  expect(tools.filter(({ inputSchema }) => inputSchema.required?.includes("cwd")).map(({ name }) => name)).toEqual([
    "run",
    "open",
  ]);
});

test("an agent runs, types, waits, looks, searches, lists and kills", async ({ host, place }) => {
  const { text } = await host();
  const cwd = place.dir;
  expect(await text("run", { command: "pwd; exit 3", cwd, until: null, in: "" })).toBe(`${cwd}\n[exit 3]`);
  const name = /send (run-\d+)/.exec(await text("run", { command: 'read -p "Name? " x; echo "hi $x"', cwd }))[1];
  expect(await text("send", { name, text: "Ada" })).toBe("hi Ada\n[exit 0]");
  await text("open", { name: "sh", cwd });
  // One job, since Ctrl+C can be lost between two.
  const command = "sh -c 'seq 3; exec sleep 600'";
  expect(await text("run", { in: "sh", command, until: "3\n", cwd })).toMatch(/^1\n2\n3\n\[match/);
  expect(await text("wait", { name: "sh", timeout: 50 })).toMatch(/^\[timeout: still running/);
  expect(await text("press", { name: "sh", keys: ["Ctrl+C"] })).toContain("[done: exit 130");
  expect(await text("screen", { name: "sh" })).toContain(`$ ${command}\n1\n`);
  expect(await text("read", { name: "sh", grep: "^2" })).toBe("3:2");
  expect(await text("ls", {})).toMatch(/\nsh +ready/);
  expect([await text("kill", { name: "sh" }), await text("ls")]).toEqual([
    "[killed sh]",
    `[no terminals in ${place.dir}]`,
  ]);
});

test("failures are results that say what to do next", async ({ host, place }) => {
  const { call } = await host();
  const cwd = place.dir;
  const cases = [
    ["run", { command: "true" }, /cwd.*invalidRequest/],
    ["run", { command: "true", cwd: "src" }, /absolute path/],
    ["run", { command: "true", cwd: `${cwd}/gone` }, /does not exist\. Create it/],
    ["run", { command: "true", cwd, colour: 1 }, /no argument "colour"/],
    ["send", { name: "x", text: 7 }, /text must be string/],
    ["wait", { name: "nobody", cwd }, /No terminal is named "nobody".*open it/],
    ["nothing", {}, /Use one of run, open/],
  ];
  for (const [tool, args, text] of cases)
    expect(await call(tool, args)).toMatchObject({ isError: true, text: expect.stringMatching(text) });
});

test("two worktrees' terminals never mix", async ({ host, place }) => {
  const [one, two] = ["one", "two"].map((name) => join(place.dir, name));
  for (const folder of [one, two])
    for (const part of [".git", "sub"]) mkdirSync(join(folder, part), { recursive: true });
  const agent = await host([], { cwd: one });
  const repl = "while read; do basename $PWD; done";
  await agent.text("open", { name: "dev", command: repl, cwd: two });
  await agent.text("run", { command: "true", cwd: join(one, "sub") });
  expect(await agent.text("send", { name: "dev", text: "" })).toMatch(/^two\n/);
  expect(await (await host([], { cwd: one })).text("kill", { name: "dev" })).toMatch(/is in ".*two"\. Pass cwd/);

  await agent.text("open", { name: "dev", command: repl, cwd: one });
  for (const each of [agent, await host([], { cwd: one })]) {
    expect(await each.call("kill", { name: "dev" })).toMatchObject({
      isError: true,
      text: expect.stringContaining("Pass cwd"),
    });
    expect(await each.text("send", { name: "dev", text: "", cwd: join(two, "sub") })).toMatch(/two\n\[/);
    expect(await each.text("send", { name: "dev", text: "", cwd: one })).toMatch(/one\n\[/);
  }
});

test.for(["closes its streams", "kills the server", "kills the server after the engine died"])(
  "when the host %s, unnamed commands end and named terminals stay",
  async (how, { host, place }) => {
    const { text, client, pid } = await host();
    await text("open", { name: "kept", command: "cat", cwd: place.dir });
    await text("run", { command: "cat", cwd: place.dir });
    const [kept, unnamed] = await place.json(["ls"]);
    if (how.endsWith("died")) process.kill((await place.json(["status"])).enginePid, "SIGKILL");
    if (how.startsWith("kills")) process.kill(pid, "SIGKILL");
    else await client.close();
    await eventually(() => expect([pid, kept.pid, unnamed.pid].filter(isAlive)).toEqual([kept.pid]));
    expect(await (await host()).text("send", { name: "kept", text: "still here" })).toMatch(/^still here\n/);
  },
);

test("a wait reports progress, and cancelling it loses nothing", async ({ host, place }) => {
  const { text } = await host();
  await text("open", { name: "build", command: "read; echo step one; sleep 600", cwd: place.dir });
  const controller = new AbortController();
  const onprogress = ({ message }) => message === "step one" && controller.abort();
  await expect(text("send", { name: "build", text: "" }, { signal: controller.signal, onprogress })).rejects.toThrow(
    /abort/i,
  );
  expect(await text("wait", { name: "build", timeout: 0 })).toMatch(/^step one\n\[timeout/);
});

test("no wait lasts longer than a host allows", async ({ place, host }) => {
  const { root } = installCopy(place, "99.0.0", (text) => text.replace("MAX_WAIT_MS = 5e4", "MAX_WAIT_MS = 300"));
  const bin = join(root, "dist/bin.cjs");
  const [plain, exec] = await Promise.all([host([], { bin }), host(["--tools", "exec"], { bin })]);
  expect(await plain.text("run", { command: "sleep 600", cwd: place.dir, timeout: 600_000 })).toContain("[timeout");
  await exec.call("exec_command", { cmd: "sleep 600", login: false });
  expect(await exec.call("write_stdin", { session_id: 1, yield_time_ms: 300_000 })).toMatchObject({ cue: "timeout" });
});

test("a full-screen reply gives the changed rows, and screen gives them all", async ({ host, place }) => {
  const draw =
    "printf '\\e[?1049h'; seq -f 'option number %g' 9; stty raw -echo; read -n1; printf '\\e[2H\\e[7moption number 2\\e[0m!\\e[9H\\e[K'; read -n1; read -n1";
  const { text } = await host();
  expect(await text("open", { name: "menu", command: draw, cwd: place.dir })).toMatch(
    /^option number 1\n.*9\n\[input/s,
  );
  expect(await text("press", { name: "menu", keys: ["j"] })).toMatch(
    /^2\|option number 2!\n9\|\n\[input.*changed rows only; cursor 9:1; highlighted: row 2 "option number 2!"\]$/,
  );
  expect(await text("press", { name: "menu", keys: ["j"] })).toMatch(/^\[input.*screen unchanged/);
  expect(await text("screen", { name: "menu" })).toMatch(/^option number 1\n.*8\n\[/s);
  expect(await (await host()).text("wait", { name: "menu", cwd: place.dir, timeout: 2000 })).toMatch(
    /^option number 1\n/,
  );
});

test("identical lines fold, and a cut says where the rest is", async ({ host, place }) => {
  const { text } = await host();
  expect(await text("run", { command: "echo a; echo a; yes retrying | head -500; echo b", cwd: place.dir })).toBe(
    "a\na\nretrying\n[the line above 500 times in all]\nb\n[exit 0]",
  );
  expect(await text("run", { command: "seq 9999", maxTokens: 100, cwd: place.dir })).toMatch(
    /\d+ lines.*omitted.*9999\n\[exit 0; the omitted part, with no sign of trouble: read run-\d+ lines=\d+:\d+\]$/s,
  );
});

test("a cancel that crosses its answer loses no output", async ({ host, place }) => {
  const { client, text } = await host();
  const { transport } = client;
  const send = transport.send.bind(transport);
  let requestId = 0;
  transport.send = (message) => {
    requestId = message.id;
    return send(message);
  };
  expect(await text("open", { name: "a", command: "echo kept; read", cwd: place.dir })).toContain("kept");
  await client.notification({ method: "notifications/cancelled", params: { requestId } });
  expect(await text("wait", { name: "a" })).toContain("kept");
  expect(await text("wait", { name: "a" })).not.toContain("kept");
});
