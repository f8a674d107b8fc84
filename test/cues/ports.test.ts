// Which open ports are the cue `listening`, and which are a program's own business.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { test as base } from "../support/fixture.js";

const serving = (then) => [
  process.execPath,
  "-e",
  `const server = net.createServer().listen(0, "127.0.0.1", () => { const { port } = server.address(); ${then} })`,
];
const FAIL_LATER = "setTimeout(() => process.exit(1), 3000)";

describe.each(["kernel", "portable"])("on the %s tier", (tier) => {
  const test = base.extend({
    terminals: async ({ place, needs }, use) => {
      if (tier === "portable") vi.stubEnv("TERMCUE_PROBE", tier);
      needs("lsof");
      place.expectNoFaults();
      await use(await place.connect());
    },
  });

  test("a port that the system chose and nobody printed ends an open, but not a run", async ({ terminals }) => {
    expect(await terminals.run(serving(FAIL_LATER))).toMatchObject({ cue: "exit", exitCode: 1 });
    expect((await (await terminals.open("dev", serving(""))).wait()).cue).toBe("listening");
  });

  test("a port to which the program is connected itself does not end a run", async ({ terminals }) => {
    const command = serving(`net.connect(port, "127.0.0.1"); console.log(port); ${FAIL_LATER}`);
    expect(await terminals.run(command)).toMatchObject({ cue: "exit", exitCode: 1 });
  });

  test("a server that keeps logging is listening", async ({ terminals }) => {
    const command = serving("setInterval(() => console.log('serving on', port), 150)");
    expect((await (await terminals.open("dev", command)).wait()).cue).toBe("listening");
    expect((await terminals.run(command)).cue).toBe("listening");
  });

  test("a port is reported once, also when it comes with settled", async ({ terminals }) => {
    const server = await terminals.open("dev", serving("console.log(port)"));
    const reply = await server.wait({ settled: true });
    expect(reply).toMatchObject({ cue: "settled", ports: [Number(reply.output)] });
    expect((await server.wait({ timeoutMs: 1500 })).cue).toBe("timeout");
  });

  test("a debugger's port is no cue, before its prompt or after it", async ({ terminals, place }) => {
    writeFileSync(join(place.dir, "a.js"), "console.log(1);\n");
    const inspect = await terminals.open("debug", [process.execPath, "inspect", "--port=0", "a.js"]);
    const cues = [];
    while (cues.at(-1) !== "timeout" || !cues.includes("input"))
      cues.push((await inspect.wait({ timeoutMs: 2000 })).cue);
    expect(cues).not.toContain("listening");
  });

  test("jshell gives its prompt", async ({ terminals, needs }) => {
    const jshell = await terminals.open("java", [needs("jshell")]);
    expect(await jshell.wait({ timeoutMs: 100_000 })).toMatchObject({ cue: "input", prompt: "jshell>" });
  });
});

base("a run does report an unprinted port in the end", async ({ terminals, needs }) => {
  needs("lsof");
  const reply = await terminals.run(serving(""));
  expect(reply.cue).toBe("listening");
  expect(reply.elapsedMs).toBeGreaterThan(10_000);
});
