import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN, eventually, execute, test } from "../support/fixture.js";
import { personAt } from "../support/person.js";

const rawOf = (terminal) => readFileSync(terminal.logs.raw, "utf8");
const above = (screen) => screen.split("\n").slice(0, -1).join("\n").trimEnd();
const NOW = { timeoutMs: 0 };

test("it shows the live terminal with its colours and cursor, at the viewer's size", async ({ terminals }) => {
  const app = await terminals.open(
    "app",
    "printf '\\e[31mred\\e[0m 中\\n\\e[7mpicked\\e[0m\\n\\e[5 q> '; while read; do stty size; done",
  );
  await app.wait();
  const person = await personAt(terminals, ["attach", "app"]);
  expect(await person.view()).toMatchObject({
    screen: expect.stringMatching(/^red 中\npicked\n>\n+ app · the agent has control/),
    cursor: { row: 2, col: 2 },
  });
  expect(rawOf(person)).toMatch(/\[0;31mred.*\[5 q/s);
  await app.send("");
  await person.expect("23 80");
  await person.resize(600, 30);
  await eventually(async () => expect(await app.info()).toMatchObject({ cols: 500, rows: 29 }));
  await person.send("\x04", { enter: false, ...NOW });
  expect(await person.waitForExit()).toMatchObject({
    exitCode: 0,
    screen: expect.stringMatching(/23 80\n\[app exited \(0\)\]$/),
  });
});

test("leaving gives the program its size back, unless its agent has chosen another since", async ({ terminals }) => {
  const app = await terminals.open("app", "cat", { cols: 150, rows: 50 });
  const attachAndLeave = async (meanwhile) => {
    const person = await personAt(terminals, ["attach", "app"]);
    expect(await app.info()).toMatchObject({ cols: 80, rows: 23 });
    await meanwhile(person);
    await person.sendKeys("Ctrl+]", NOW);
    await person.waitForExit();
    return app.info();
  };
  const shrink = async (person) => {
    await person.resize(40, 10);
    await eventually(async () => expect(await app.info()).toMatchObject({ cols: 40, rows: 9 }));
  };
  expect(await attachAndLeave(shrink)).toMatchObject({ cols: 150, rows: 50 });
  expect(await attachAndLeave(() => app.resize(99, 33))).toMatchObject({ cols: 99, rows: 33 });
});

test("modes are restored on attach and reset on detach", async ({ terminals }) => {
  const app = await terminals.open(
    "app",
    "printf '\\e[?1049h\\e[?1000h\\e[?1006h\\e[?1h'; stty raw -echo; echo ready; cat -v",
  );
  await app.expect("ready");
  for (const round of [1, 2]) {
    const person = await personAt(terminals, ["attach", "app"], {
      name: `person${round}`,
      script: 'echo before; "$@"; stty raw -echo; echo after; cat -v',
    });
    await person.click({ row: round, col: 4 }, NOW);
    await person.sendKeys("Up", NOW);
    await app.expect(`^[[<0;5;${round + 1}m^[OA`);
    await person.sendKeys("Ctrl+]", { until: "after" });
    await person.expect("after");
    await expect(person.click({ row: 0, col: 0 })).rejects.toThrow(/mouse/);
    await person.sendKeys("Up", NOW);
    expect((await person.expect("^[[A")).screen).toMatch(/^before\n\[left app; the agent has control\]\nafter/);
  }
});

test.for(["SIGTERM", "SIGHUP", "SIGINT", "SIGKILL"])(
  "the person's terminal is restored after %s, which hands nothing back",
  async (signal, { terminals, place }) => {
    const app = await terminals.open("app", "printf '\\e[?2004h\\e[?25l'; cat");
    const script = `stty -g >before; sh -c 'echo $$ >pid; exec "$@"' sh "$@"; until stty -g | cmp -s - before; do sleep .05; done; echo restored; read`;
    const person = await personAt(terminals, ["attach", "app"], { script });
    await person.send("x", { until: "you have control" });
    process.kill(Number(readFileSync(join(place.dir, "pid"), "utf8")), signal);
    await person.expect("restored");
    expect((await person.view()).cursor).toBeDefined();
    expect(
      rawOf(person)
        .match(/\?(2004|1049)[hl]/g)
        .slice(-2),
    ).toEqual(["?2004l", "?1049l"]);
    await expect.poll(async () => (await app.info()).cols).toBe(120);
    await expect(app.send("mine")).rejects.toMatchObject({ code: "userControlsPane" });
  },
);

test("a watcher sends nothing and resizes nothing, and queries are answered once however many look", async ({
  terminals,
}) => {
  const app = await terminals.open("app", "seq 38; read; stty raw -echo; printf '\\e[5n'; cat -v");
  await app.wait();
  const watchers = await Promise.all(
    ["a", "b"].map((name) => personAt(terminals, ["attach", "app", "--watch"], { name })),
  );
  await watchers[0].send("typed", NOW);
  expect(await watchers[0].screen()).toMatch(/^17\n.*38\n\n app · watching/s);
  await app.send("", { until: "^[[0n" });
  await Promise.all(watchers.map((watcher) => watcher.expect("^[[0n")));
  await watchers[0].sendKeys("q", NOW);
  await watchers[0].waitForExit();
  await app.send("!", { enter: false });
  expect([await app.screen(), await app.info()]).toMatchObject([
    expect.stringMatching(/\n38\n\n\^\[\[0n!$/),
    { cols: 120, rows: 40 },
  ]);
});

test("output, names and messages cannot reach the clipboard or make the person's terminal type", async ({
  terminals,
  place,
}) => {
  const hostile =
    "\\e]52;c;aGk=\\a\\e]0;title\\a\\e[21t\\e[6n\\e[c\\eP$qm\\e\\\\\\x05\\xc2\\x9b6n\\e]8;;http://x\\e\\\\link";
  const app = await terminals.open(
    "app",
    `stty -echo; printf '${hostile}'; read -rd .; printf '${hostile} end'; cat >/dev/null`,
  );
  const person = await personAt(terminals, ["attach", "app"]);
  await app.send(".");
  await person.expect("end");
  await place.cli(["ask", "app", "hi\x1b]52;c;aGk=\x07\x9b6n", "--timeout", "0"]);
  await person.expect("asks you: hi");
  expect(rawOf(person).replace(/\x1b\[[\d;?]*( q|[mHKGJhl])|\r/g, "")).not.toMatch(/\p{Cc}/u);
});

test("a stopped viewer slows nothing, and catches up", async ({ terminals }) => {
  const app = await terminals.open("app", "read; seq 5000000; echo LAST; cat");
  const person = await personAt(terminals, ["attach", "app"]);
  const { pid } = await person.info();
  process.kill(pid, "SIGSTOP");
  expect(await app.send("", { until: "LAST", timeoutMs: 110_000 })).toMatchObject({ cue: "match" });
  process.kill(pid, "SIGCONT");
  await person.expect("5000000\nLAST");
  expect(rawOf(person).length).toBeLessThan(10_000);
});

test("a viewer carries on through the engine's death, and ends with its terminal", async ({ terminals, place }) => {
  const app = await terminals.open("app", "cat");
  const person = await personAt(terminals, ["attach", "app"]);
  await person.send("one", { until: "one\none" });
  process.kill((await place.json(["status"])).enginePid, "SIGKILL");
  expect((await person.send("two", { until: "two\ntwo" })).screen).toMatch(/^one\none\ntwo\ntwo\n/);
  await expect(app.send("mine")).rejects.toMatchObject({ code: "userControlsPane" });
  await app.kill();
  expect((await person.waitForExit()).screen).toMatch(/\[app (exited \(SIGTERM\)|was killed)\]$/);
});

test.for([
  ["vim", "-u NONE -N text", "line 1\n"],
  ["less", "text", "line 1\n"],
  ["htop", "-d 600 -p 1", "F10Quit"],
])(
  "%s looks the same to the person after attach, resize and attaching again",
  async ([program, args, sign], { terminals, needs }) => {
    const app = await terminals.open("app", `seq -f 'line %g' 200 >text; exec ${needs(program)} ${args}`);
    await app.expect(sign);
    const same = (person, rows) =>
      eventually(async () => {
        const [theirs, real] = await Promise.all([person.view(), app.view()]);
        expect([above(theirs.screen), theirs.cursor, real.rows]).toEqual([real.screen, real.cursor, rows - 1]);
        expect(real.screen.split("\n").length).toBeGreaterThan(rows - 3);
      });
    const first = await personAt(terminals, ["attach", "app"]);
    await same(first, 24);
    await first.resize(200, 50);
    await same(first, 50);
    await first.kill();
    await same(await personAt(terminals, ["attach", "app"], { cols: 90, rows: 20 }), 20);
  },
);

test("--split opens a pane beside the caller in tmux", async ({ terminals, place, needs }) => {
  const tmux = [needs("tmux"), "-S", join(place.root, "tmux"), "-f", "/dev/null"];
  await (await terminals.open("a;", "echo in the pane; cat")).wait();
  const outer = await terminals.open(
    "outer",
    [...tmux, "new-session", `'${process.execPath}' '${BIN}' attach 'a;' --split --watch; cat`],
    { cols: 160 },
  );
  await outer.expect(/pane beside this one.*[│x]in the pane/);
  await execute(tmux[0], [...tmux.slice(1), "kill-server"]);
  expect((await place.json(["attach", "a;", "--split"], { env: { TMUX: undefined } })).error.message).toContain(
    "only inside tmux",
  );
});

test("attach needs a terminal, and not its own", async ({ terminals, place }) => {
  await terminals.open("app", "cat");
  expect((await place.json(["attach", "app"])).error.code).toBe("notATerminal");
  const self = await terminals.run([process.execPath, BIN, "attach", "self"], { name: "self" });
  expect(self).toMatchObject({ exitCode: 125, output: expect.stringContaining("cannot show itself") });
});
