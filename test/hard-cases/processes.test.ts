import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { BIN, eventually, execute, isAlive, test } from "../support/fixture.js";

const termcue = `'${process.execPath}' '${BIN}'`;
const bash = (place, script) => execute("bash", ["-c", script], { cwd: place.dir });

describe.for(["kernel", "portable"])("kill on the %s tier", (tier) => {
  const connect = (place) => {
    if (tier === "portable") vi.stubEnv("TERMCUE_PROBE", tier);
    return place.connect();
  };
  const sleeper = (file) => `sh -c 'echo $$ >>${file}; exec sleep 600'`;
  const pidsIn = (place, file) => readFileSync(join(place.dir, file), "utf8").trim().split("\n").map(Number);

  test("ends the whole tree and nothing else, and names what had detached", async ({ place, needs }) => {
    needs("setsid");
    const terminals = await connect(place);
    const tree = (file) =>
      `${sleeper(file)} & (setsid ${sleeper(file)} &); nohup ${sleeper(file)} & (env -i ${sleeper(file)} &); wait`;
    const [doomed] = await Promise.all([terminals.open("a", tree("a")), terminals.open("b", tree("b"))]);
    await eventually(() => expect([pidsIn(place, "a").length, pidsIn(place, "b").length]).toEqual([4, 4]));
    const { detached } = await doomed.end();
    expect(pidsIn(place, "a").filter(isAlive)).toEqual([]);
    expect(pidsIn(place, "b").filter(isAlive)).toHaveLength(4);
    expect(detached.filter(({ pid }) => pidsIn(place, "a").includes(pid))).toHaveLength(2);
  });

  test("is polite first, and then uses force", async ({ place }) => {
    const terminals = await connect(place);
    const tidy = await terminals.open(
      "a",
      "trap 'sleep .3; touch tidied; exit' TERM; echo up; while :; do sleep .1; done",
    );
    const stubborn = await terminals.open("b", `trap '' TERM HUP; echo up; while :; do ${sleeper("b")}; done`);
    await Promise.all([tidy.expect("up"), stubborn.expect("up"), eventually(() => pidsIn(place, "b"))]);
    const { pid } = await stubborn.info();
    await terminals.killAll();
    expect(existsSync(join(place.dir, "tidied"))).toBe(true);
    expect([pid, ...pidsIn(place, "b")].filter(isAlive)).toEqual([]);
  });

  test("ends a shell's stopped and background jobs", async ({ place }) => {
    const sh = await (await connect(place)).open("sh");
    await sh.run(`${sleeper("jobs")} & ${sleeper("jobs")} & disown`);
    await eventually(() => expect(pidsIn(place, "jobs")).toHaveLength(2));
    await sh.run("kill -STOP %1");
    await sh.kill();
    expect(pidsIn(place, "jobs").filter(isAlive)).toEqual([]);
  });
});

test("signals that the first caller ignored work again", async ({ place }) => {
  await bash(place, `trap '' INT QUIT HUP; ${termcue} open a 'echo up; exec sleep 600' --until up`);
  expect(await place.json(["press", "a", "Ctrl+C"])).toMatchObject({ cue: "exit", exitCode: 130 });
});

test("programs inherit no descriptors, and the keeper leaks none", async ({ place, needs }) => {
  needs.that(process.platform === "linux", "/proc");
  await bash(place, `${termcue} open a cat 7</etc/passwd 200>lock`);
  const terminals = await place.connect();
  for (const pipe of [false, true])
    expect((await terminals.run(["ls", "-1", "/proc/self/fd"], { pipe })).output).toBe("0\n1\n2\n3");
  expect((await bash(place, "flock -n lock true")).status).toBe(0);

  const { keeperPid, enginePid } = await place.json(["status"]);
  const counts = () => [keeperPid, enginePid].map((pid) => readdirSync(`/proc/${pid}/fd`).length);
  const before = counts();
  for (let batch = 0; batch < 30; batch++) {
    const cycle = async (_, index) =>
      index % 2
        ? terminals.run("echo", { pipe: index % 4 === 1 })
        : (await terminals.open(`t${index}`, ["cat"])).kill();
    await Promise.all(Array.from({ length: 20 }, cycle));
  }
  await eventually(() => expect(counts().map((count, index) => count <= before[index])).toEqual([true, true]));
});

test("each program gets its own caller's environment, directory and umask", async ({ place }) => {
  const show = `${termcue} run 'echo "\${V-unset} $(basename $PWD) $(umask)"'`;
  const { stdout } = await bash(
    place,
    `mkdir a b; cd a; umask 027; V=one ${show}; cd ../b; umask 002; V=two ${show} --pipe; ${show}`,
  );
  expect(stdout.replace(/^\[.*\n/gm, "")).toBe("one a 0027\ntwo b 0002\nunset b 0002\n");
});

test("a deleted directory is named as the cause, and stops nobody else", async ({ place }) => {
  const { stderr } = await bash(place, `mkdir gone; cd gone; ${termcue} open a cat; rmdir ../gone; ${termcue} run pwd`);
  expect(stderr).toMatch(/work\/gone" does not exist.*directoryNotFound/);
  expect((await place.json(["run", "pwd"])).output).toBe(place.dir);
});

test("the first caller's pipeline ends, and killing its group leaves the terminal", async ({ place }) => {
  const caller = spawn("bash", ["-c", `${termcue} open a cat 2>&1 | cat; echo ended; sleep 600`], {
    cwd: place.dir,
    detached: true,
  });
  for await (const data of caller.stdout) if (String(data).includes("ended")) break;
  process.kill(-caller.pid, "SIGKILL");
  await once(caller, "exit");
  expect((await place.json(["send", "a", "alive"])).output).toBe("alive");
});

test("twenty first calls share one keeper, also over stale sockets", async ({ place }) => {
  await place.cli(["ls"]);
  const stale = await place.json(["status"]);
  for (const pid of [stale.keeperPid, stale.enginePid]) process.kill(pid, "SIGKILL");
  expect(existsSync(join(place.stateDir, "run/keeper.sock"))).toBe(true);
  const replies = await Promise.all(
    Array.from({ length: 20 }, (_, index) => place.json(["open", `t${index}`, "echo $PPID; cat"])),
  );
  const { keeperPid, running } = await place.json(["status"]);
  expect([...new Set(replies.map(({ output }) => output)), running]).toEqual([String(keeperPid), 20]);
});

test("long state folders work, and do not mix", async ({ place }) => {
  const [one, two] = await Promise.all(
    ["1", "2"].map((end) => place.connect({ stateDir: join(place.root, "x".repeat(150) + end) })),
  );
  await one.open("a", "cat");
  expect([(await one.list()).length, (await two.list()).length]).toEqual([1, 0]);
});

test("no name reaches another terminal's files", async ({ terminals, place }) => {
  const names = ["../x", "a/b", "Dev", "dev", ".", "$(touch x) 'y"];
  const opened = await Promise.all(names.map((name) => terminals.open(name, ["echo", name])));
  await Promise.all(opened.map((terminal) => terminal.waitForExit()));
  expect(opened.map(({ logs }) => readFileSync(logs.plain, "utf8").trim())).toEqual(names);
  for (const name of ["", " ", "x".repeat(300), "a\nb", "--json"])
    await expect(terminals.open(name, "cat")).rejects.toMatchObject({ code: "invalidName" });
  expect(readdirSync(place.root).sort()).toEqual(["home", "state", "work"]);
});

test.for([undefined, "bash --norc", "zsh -f"])(
  "killing a shell (%s) never runs the rest of its line",
  async (command, { terminals, place, needs }) => {
    needs(command?.split(" ")[0] ?? "bash");
    const sh = await terminals.open("sh", command);
    await sh.send(
      `sh -c 'trap "sleep .2; touch tidied; exit 1" TERM; echo u""p; while sleep .1; do :; done; sleep 1' || touch a; touch b`,
      { until: "up" },
    );
    await sh.kill();
    expect(readdirSync(place.dir)).toEqual(["tidied"]);
  },
);

test("kill finds a process that has dropped its environment, session and terminal", async ({ terminals, needs }) => {
  needs.that(process.platform === "linux", "the kernel tier");
  const command =
    "(env -i setsid sh -c 'echo $$ >$0; exec sleep 600' $0$$ </dev/null >/dev/null 2>&1 &); until grep -s . $0$$; do sleep .05; done; cat";
  const terminalsAndPids = await Promise.all(
    ["a", "b"].map(async (name) => {
      const terminal = await terminals.open(name, ["sh", "-c", command, name]);
      return [terminal, Number((await terminal.expect(/\d+\n/)).match)];
    }),
  );
  const [[first, gone], [, staying]] = terminalsAndPids;
  expect((await first.end()).detached).toMatchObject([{ pid: gone }]);
  expect([isAlive(gone), isAlive(staying)]).toEqual([false, true]);
});

test("opening a name that is being killed starts it anew", async ({ terminals }) => {
  const old = await terminals.open("dev", "trap 'sleep .3; exit' TERM; echo up; while sleep .1; do :; done");
  await old.expect("up");
  const [, fresh] = await Promise.all([old.kill(), terminals.open("dev", "cat")]);
  expect(await fresh.info()).toMatchObject({ command: "cat", status: "running" });
});
