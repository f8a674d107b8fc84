import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive } from "../support/fixture.js";
import { gate, hasEnded, killEngine, test } from "./fixture.js";

const COUNTS = 'echo x >> runs; echo "run $(wc -l < runs | tr -d " ")"; read -p "Go? "';

test("restart keeps the options, takes the caller's environment, and leaves the run before to read", async ({
  place,
  terminals,
}) => {
  mkdirSync(join(place.dir, "sub"));
  const command = `echo "$OWN $CALLERS $(basename $PWD) $(stty size)"; ${COUNTS}`;
  await place.cli(["open", "dev", command, "--cwd", "sub", "--env", "OWN=a", "--cols", "90"], {
    env: { CALLERS: "old" },
  });
  const { pid } = await (await terminals.get("dev")).info();
  await killEngine(place);
  expect(await place.json(["restart", "dev"], { env: { CALLERS: "new" } })).toMatchObject({
    output: "a new sub 40 90\nrun 2",
  });
  expect(isAlive(pid)).toBe(false);
  const read = async (...words) => (await place.cli(["read", "dev", "--grep", "^run", ...words])).stdout;
  expect([await read(), await read("--previous")]).toEqual(["2:run 2\n", "2:run 1\n"]);
  await place.cli(["kill", "dev"]);
  expect([await read(), await read("--previous")]).toEqual(["2:run 2\n", "2:run 1\n"]);
  expect((await place.cli(["wait", "dev"])).stderr).toContain("it was killed");
  expect(await terminals.restart("dev")).toMatchObject({ output: expect.stringContaining("run 3") });
});

test("a secret is used again, reaches no file, and is refused once termcue has stopped", async ({ place }) => {
  await place.cli(["open", "api", 'API_TOKEN=x81Kq2Lm9Zt4; echo "${#API_TOKEN} ${API_TOKEN:1:2}"']);
  await place.cli(["open", "plain", "--", "echo", "it's"]);
  await place.cli(["open", "sh"]);
  expect(await place.json(["restart", "api"])).toMatchObject({ output: "12 81" });
  await place.cli(["stop", "--force"]);
  const files = readdirSync(place.stateDir, { recursive: true }).map((file) => join(place.stateDir, file));
  expect(files.filter((file) => statSync(file).isFile() && readFileSync(file, "latin1").includes("x81K"))).toEqual([]);
  expect((await place.cli(["restart", "api"])).stderr).toContain("Open it again with the whole command");
  expect(await place.json(["restart", "plain"])).toMatchObject({ output: "it's" });
  expect(await place.json(["restart", "sh"])).toMatchObject({ cue: "input", evidence: "shell" });
});

test("a restart that cannot start leaves the program running, and two at once leave one", async ({
  place,
  terminals,
}) => {
  const folder = join(place.dir, "sub");
  mkdirSync(folder);
  const dev = await terminals.open("dev", "cat", { cwd: folder });
  rmSync(folder, { recursive: true });
  await expect(terminals.restart("dev")).rejects.toThrow(/sub/);
  expect(await dev.info()).toMatchObject({ status: "running" });
  await (await terminals.open("twice", COUNTS)).wait();
  await Promise.all([terminals.restart("twice"), terminals.restart("twice")]);
  expect(readFileSync(join(place.dir, "runs"), "utf8")).toBe("x\nx\n");
});

test("a command that ended with its MCP server can be read, and keeps its name", async ({ place, host, terminals }) => {
  const { text, client } = await host();
  await text("run", { command: `echo half done; ${gate(place, "work").held}`, until: "half", cwd: place.dir });
  await client.close();
  await eventually(async () => expect(await terminals.list()).toEqual([]));
  await place.cli(["stop"]);
  expect((await place.cli(["read", "run-1"])).stdout).toContain("half done");
  expect((await place.json(["run", "true"])).name).toBe("run-2");
});

test("ls says what is unread and how a shell's last command ended, and where it looked", async ({
  place,
  terminals,
}) => {
  await place.cli(["open", "sh"]);
  await place.cli(["run", "--in", "sh", "(exit 3)"]);
  await terminals.open("job", "seq 5");
  await hasEnded(terminals, "job");
  const { stdout } = await place.cli(["ls"]);
  expect(stdout).toMatch(/^sh +ready .* last exit 3$/m);
  expect(stdout).toMatch(/^job +exited \(0\) .* ended \S+ ago, 5 lines unread$/m);
  expect((await place.cli(["ls"], { cwd: place.home })).stdout).toBe(
    `[no terminals in ${place.home}; 2 elsewhere: termcue ls --all]\n`,
  );
});
