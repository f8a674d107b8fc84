import { createServer } from "node:net";
import { expect } from "vitest";
import { eventually, test } from "../support/fixture.js";

test("a REPL's turn gives the answer alone", async ({ terminals, needs }) => {
  const python = await terminals.open("py", [needs("python3"), "-q"]);
  const first = await python.wait();
  expect(first).toMatchObject({ name: "py", cue: "input", prompt: ">>>", output: "", log: python.logs.plain });
  const second = await python.send("6*7");
  expect(second).toMatchObject({ cue: "input", prompt: ">>>", output: "42" });
  expect(second.revision).toBeGreaterThan(first.revision);
  expect((await python.send("42")).output).toBe("42");
  expect((await python.send("print('no end', end='')")).output).toBe("no end");
  expect((await python.send(`len("${"x".repeat(500)}")`)).output).toBe("500");
  expect((await python.send("for i in range(2):\n  print(i)\n")).output).toBe("0\n1");
  expect(await python.send("1 +", { enter: false })).toMatchObject({ prompt: ">>> 1 +", output: "" });
  expect((await python.send(" 1")).output).toBe("2");
});

test("a block and the empty line that ends it reach a line editor together", async ({ terminals, needs }) => {
  const script = "import os, tty; tty.setraw(0); os.write(1, b'> '); print(os.read(0, 99))";
  const reader = await terminals.open("reader", [needs("python3"), "-c", script]);
  await reader.wait();
  expect((await reader.send("if x:\n  y\n")).output).toContain("b'if x:\\r  y\\r\\r'");
});

test("each owner has its own cursor, and a new one starts where the last reply ended", async ({ terminals, place }) => {
  const first = await terminals.open("a", "echo one; read; echo two; read; echo three; read");
  expect((await first.wait()).output).toBe("one");
  const second = await (await place.connect({ owner: "second" })).get("a");
  expect((await second.send("")).output).toBe("two");
  expect((await second.send("")).output).toBe("three");
  expect((await first.wait()).output).toBe("two\nthree");
  expect((await first.wait()).output).toBe("");
});

test("a cancelled wait takes nobody's output, even if it was just answered", async ({ terminals }) => {
  const terminal = await terminals.open("a", "echo kept");
  await terminal.waitForExit();
  const controller = new AbortController();
  const cancelled = terminal.wait({ signal: controller.signal }).catch((error) => error.code);
  controller.abort();
  expect(await cancelled).toBe("cancelled");
  expect((await terminal.wait()).output).toBe("kept");
});

test("until passes a question that was reported, and stops at a new one or an exit", async ({ terminals }) => {
  const terminal = await terminals.open("a", "mkfifo go; cat go & read -p 'one? '; read -p 'two? '");
  expect(await terminal.wait({ until: "never" })).toMatchObject({ cue: "input", met: false });
  const waiting = terminal.wait({ until: /rea.y\n/ });
  await terminals.run("echo ready >go");
  expect(await waiting).toMatchObject({ cue: "match", met: true });
  expect(await terminal.send("never", { until: "never" })).toMatchObject({ cue: "input", prompt: "two?" });
  expect(await terminal.send("", { until: "never" })).toMatchObject({ cue: "exit", met: false });
  expect(await terminals.run("echo go 12; sleep 600", { until: /go \d+\n/ })).toMatchObject({
    cue: "match",
    match: "go 12\n",
    met: true,
  });
});

test("a guess is reported once, so polling does not spin", async ({ terminals }) => {
  const node = await terminals.open("node", [process.execPath], { env: { NODE_REPL_HISTORY: "" } });
  expect(await node.wait()).toMatchObject({ cue: "input", evidence: "screen" });
  expect((await node.wait({ timeoutMs: 400 })).cue).toBe("timeout");
  // Now and then one of Node's own threads is at work.
  await eventually(async () => expect((await node.wait({ timeoutMs: 0 })).doing.mayBeWaiting).toBe(true));
});

test("a timeout says what the program is doing", async ({ terminals }) => {
  const terminal = await terminals.open("a", "echo up; while :; do :; done");
  await terminal.expect("up");
  const { doing } = await terminal.wait({ timeoutMs: 1500 });
  expect(doing.foreground).toContain("bash");
  expect(doing.cpuPercent).toBeGreaterThan(0);
});

const serve = (host, port = 0) => [
  process.execPath,
  "-e",
  `const server = http.createServer((_, r) => { r.statusCode = 500; r.end() }).listen(${port}, "${host}", () => console.log(server.address().port))`,
];
const listening = (host) =>
  new Promise((resolve) => {
    const server = createServer((socket) => socket.on("error", () => {}).end("HTTP/1.1 200 OK\r\n\r\n"));
    server.on("error", () => resolve(undefined)).listen(0, host, () => resolve(server));
  });

for (const host of ["127.0.0.1", "::1"]) {
  test(`a server on ${host} alone is found, and its port reported once`, async ({ terminals, needs }) => {
    needs.that((await listening(host))?.close(), `the address ${host}`);
    const server = await terminals.open("dev", serve(host));
    const reply = await server.wait();
    const port = Number(reply.output.replace(/\D/g, ""));
    expect(reply).toMatchObject({ cue: "listening", ports: [port] });
    expect(await server.wait({ timeoutMs: 1300 })).toMatchObject({ cue: "timeout", ports: [port] });
    await server.waitForPort(port);
    await server.waitForUrl(`http://localhost:${port}/`);
  });
}

test("a server that exits fails the wait at once, and another's port is not claimed", async ({ terminals, place }) => {
  const holder = await listening("127.0.0.1");
  const { port } = holder.address();
  try {
    const loser = await terminals.open("dev", serve("127.0.0.1", port));
    const failure = { code: "processFinished", screen: expect.stringContaining("EADDRINUSE") };
    await expect(loser.waitForPort(port)).rejects.toMatchObject(failure);
    await expect(loser.waitForUrl(`http://127.0.0.1:${port}`)).rejects.toMatchObject(failure);
    const bystander = await terminals.open("idle", "sleep 600");
    expect((await bystander.wait({ timeoutMs: 1500 })).cue).toBe("timeout");
    expect(await place.json(["wait", "idle", "--port", String(port)])).toMatchObject({ cue: "match", met: true });
  } finally {
    holder.close();
  }
});

test("a server counts after its starter has succeeded, as with a container", async ({ terminals, place }) => {
  const container = await listening("127.0.0.1");
  const { port } = container.address();
  const starter = await terminals.open("up", "true");
  try {
    await starter.waitForExit();
    await starter.waitForPort(port);
    await starter.waitForUrl(`http://localhost:${port}/`);
    expect(await place.json(["run", "true", "--port", String(port)])).toMatchObject({ met: true });
  } finally {
    container.close();
  }
  await expect(starter.waitForPort(1)).rejects.toMatchObject({ code: "processFinished" });
});

test("a server that a shell starts again on its port is news again", async ({ terminals }) => {
  const spare = await listening("127.0.0.1");
  const { port } = spare.address();
  await new Promise((resolve) => spare.close(resolve));
  const shell = await terminals.open("sh");
  for (let round = 0; round < 2; round++) {
    const command = serve("127.0.0.1", port)
      .map((word) => `'${word}'`)
      .join(" ");
    expect(await shell.run(command)).toMatchObject({ cue: "listening", ports: [port] });
    expect((await shell.sendKeys("Ctrl+C")).cue).toBe("done");
  }
});

test("a server in a shell's background does not end the wait for another command", async ({ terminals }) => {
  const shell = await terminals.open("sh");
  await shell.run(
    `${serve("127.0.0.1")
      .map((word) => `'${word}'`)
      .join(" ")} &`,
  );
  expect((await shell.run("sleep 2.5")).cue).toBe("done");
});
