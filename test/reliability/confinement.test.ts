import { mkdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN, execute, test } from "../support/fixture.js";

const termcue = `'${process.execPath}' '${BIN}'`;

async function sandbox(place, needs, options, script, prefix = "") {
  const bwrap = `${needs("bwrap")} --dev-bind / / --die-with-parent`;
  needs.that((await execute("sh", ["-c", `${bwrap} true`])).status === 0, "permission to make namespaces");
  return execute("bash", ["-c", `${prefix} ${bwrap} ${options} bash -c "$0"`, script], { cwd: place.dir });
}

test.for(["--unshare-net", "--unshare-pid --proc /proc", ""])(
  "a caller in a sandbox gets a keeper of its own (%s)",
  async (options, { terminals, place, needs }) => {
    await terminals.open("outside", "cat");
    const namespaces = "readlink /proc/self/ns/{mnt,net,pid}";
    const script = `${namespaces}; ${termcue} run '${namespaces}'; ${termcue} send outside x; ${termcue} stop --force`;
    const { stdout, stderr } = await sandbox(place, needs, options, script);
    const lines = stdout.split("\n");
    expect(lines.slice(3, 6)).toEqual(lines.slice(0, 3));
    expect(lines[0]).not.toBe(readlinkSync("/proc/self/ns/mnt"));
    expect(stderr).toContain("terminalNotFound");
    expect(await terminals.list()).toMatchObject([{ name: "outside", status: "running" }]);
  },
);

test("where the state folder is read-only, the remedy is the host's approval or MCP", async ({
  terminals,
  place,
  needs,
}) => {
  await terminals.open("outside", "cat");
  const { status, stderr } = await sandbox(
    place,
    needs,
    `--ro-bind ${place.stateDir} ${place.stateDir}`,
    `${termcue} run 'touch ran'`,
  );
  expect(status).toBe(125);
  expect(stderr).toMatch(/read-only.*approve this command.*MCP/);
  expect((await terminals.run("ls")).output).toBe("");
});

test.for([true, false])(
  "where sockets are forbidden, the error says so (keeper running: %s)",
  async (running, { place, needs }) => {
    if (running) await place.cli(["open", "outside", "cat"]);
    // A seccomp program: load the call's number; if it is connect or bind, fail with EPERM; else allow.
    const [connect, bind] = process.arch === "arm64" ? [203, 200] : [42, 49];
    const steps = [
      [0x20, 0, 0, 0],
      [0x15, 1, 0, connect],
      [0x15, 0, 1, bind],
      [6, 0, 0, 0x50001],
      [6, 0, 0, 0x7fff0000],
    ];
    const words = steps.flatMap(([code, ifTrue, ifFalse, value]) => [code | (ifTrue << 16) | (ifFalse << 24), value]);
    writeFileSync(join(place.root, "filter"), Uint32Array.from(words));
    const { status, stdout } = await sandbox(
      place,
      needs,
      "--seccomp 9",
      `${termcue} run --json true`,
      `9<${place.root}/filter`,
    );
    expect(status).toBe(125);
    expect(JSON.parse(stdout).error).toMatchObject({
      code: "sandboxed",
      message: expect.stringMatching(/EPERM.*approve this command.*MCP/),
    });
  },
);

test("on a full disk programs live on, replies say what the log lacks, and new ones get the cause", async ({
  place,
  needs,
}) => {
  const disk = join(place.root, "disk");
  mkdirSync(disk);
  const script = `export TERMCUE_HOME=${disk}/state; t() { ${termcue} --json "$@"; }
    t open sh >/dev/null; cat /dev/zero >${disk}/filler 2>/dev/null
    t run --in sh 'seq 500000'; t run true; t doctor
    rm ${disk}/filler; t run --in sh 'echo back'; t stop --force >/dev/null; cp ${disk}/state/logs/*/plain.log .`;
  const { stdout } = await sandbox(place, needs, `--size 4000000 --tmpfs ${disk}`, script);
  const [flood, refused, doctor, after] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(flood).toMatchObject({
    cue: "done",
    output: expect.stringMatching(/\n500000$/),
    logIncomplete: expect.stringContaining("disk"),
  });
  expect(refused.error).toMatchObject({
    code: "stateFolderUnusable",
    message: expect.stringMatching(/is full\. Free some space/),
  });
  expect(JSON.stringify(doctor.problems)).toContain("Free some space");
  expect(after).toMatchObject({ output: "back", logIncomplete: expect.any(String) });
  expect(readFileSync(join(place.dir, "plain.log"), "utf8")).toMatch(/missing here.*\n500000\n\$ echo back\nback\n/s);
});
