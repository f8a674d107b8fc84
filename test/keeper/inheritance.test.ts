import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN, test as base, execute } from "../support/fixture.js";

const SHOW =
  "ulimit -Sa | grep -Ev 'locks|max memory'; ulimit -Hn; nice; taskset -p $$ | cut -d: -f2; ionice; chrt -p $$ | cut -d: -f2; id -g; id -G";
/** Makes root as powerless as any user, who could neither inspect another group's process nor undo a restriction. */
const ORDINARY = "setpriv --securebits +noroot --inh-caps -all";

const test = base.extend({
  /** Runs termcue, or with `words` absent only SHOW, after shell text that ends in a command's first words. */
  under: async ({ place, needs }, use) => {
    needs.that(process.platform === "linux", "Linux");
    place.expectNoFaults();
    await use(async (prefix, words, node = process.execPath) => {
      const direct = ["-e", 'child_process.spawnSync("bash", ["-c", process.argv[1]], { stdio: "inherit" })', SHOW];
      const args = words ? [BIN, "--json", ...words] : direct;
      const { stdout } = await execute("bash", ["-c", `${prefix} "$@"`, "bash", node, ...args], { cwd: place.dir });
      return words ? JSON.parse(stdout) : stdout.trim();
    });
  },
});

test.for([[], ["--pipe"]])(
  "a program gets its own caller's limits, priority and processors %s",
  async (how, { under }) => {
    await under("ulimit -S -f 2000 -c 7; taskset -c 0 ionice -c 3", ["ls"]);
    for (const prefix of ["", "ulimit -t 5 -n 200; nice -n 7 taskset -c 0 ionice -c 2 -n 6 chrt -b 0", ""]) {
      const { output, notInherited } = await under(prefix, ["run", ...how, SHOW]);
      expect([output, notInherited]).toEqual([await under(prefix), undefined]);
    }
  },
);

test("the first caller's soft limit on files does not cut the logs", async ({ under }) => {
  await under("ulimit -S -f 100;", ["ls"]);
  expect(await under("", ["run", "seq 100000"])).not.toHaveProperty("logIncomplete");
});

test("what the keeper cannot give is said once, with the remedy, and the program runs", async ({ under, place }) => {
  const ordinary = process.getuid() === 0 ? ORDINARY : "";
  await under(`ulimit -n 256 -f 2000; nice -n 15 ${ordinary}`, ["ls"]);
  const { output, notInherited } = await under(ordinary, ["open", "a", "ulimit -n; cat"]);
  expect(output).toBe("256");
  expect(notInherited).toMatch(/file size 2048000, not .*open files 256, not \d+.*niceness 1\d, not .*termcue stop/);
  expect(await under(ordinary, ["send", "a", "x"])).not.toHaveProperty("notInherited");
  expect((await place.cli(["run", "true"])).stdout).toMatch(/^\[exit 0; it runs with .*open files 256/);

  await under(ordinary, ["stop", "--force"]);
  expect(await under(ordinary, ["run", "true"])).not.toHaveProperty("notInherited");
});

test("a keeper that may change groups gives each caller's", async ({ under, needs }) => {
  needs.root("to change groups");
  for (const prefix of ["setpriv --regid 4321 --groups 11,12", "", "ulimit -t 9; setpriv --regid 77 --groups 13", ""]) {
    const { output, notInherited } = await under(prefix, ["run", SHOW]);
    expect([output, notInherited]).toEqual([await under(prefix), undefined]);
  }
});

test.for(["first", "second"])(
  "a call under another group, made %s, locks nobody out",
  async (order, { under, needs }) => {
    needs.root("to change groups");
    const callers = [`${ORDINARY} --regid 4321 --clear-groups`, ORDINARY];
    const [first, second] = order === "first" ? callers : callers.reverse();
    await under(first, ["open", "a", "cat"]);
    expect(await under(second, ["run", "true"])).toMatchObject({
      exitCode: 0,
      notInherited: expect.stringContaining("groups"),
    });
    for (const caller of callers) expect((await under(caller, ["send", "a", "hi"])).output).toBe("hi");
    expect(await under(ORDINARY, ["stop", "--force"])).toEqual({ stopped: true, ended: 1 });
  },
);

test.for(["first", "second"])(
  "a node with a file capability, used %s, locks nobody out",
  async (order, { under, needs, place }) => {
    needs.root("to set a capability");
    const capable = join(place.root, "node");
    copyFileSync(process.execPath, capable);
    expect(await execute(needs("setcap"), ["cap_net_bind_service+ep", capable])).toMatchObject({ status: 0 });
    const nodes = order === "first" ? [capable, process.execPath] : [process.execPath, capable];
    expect(await under(ORDINARY, ["open", "a", "cat"], nodes[0])).toMatchObject({ cue: "input", evidence: "kernel" });
    for (const node of nodes) expect((await under(ORDINARY, ["send", "a", "hi"], node)).output).toBe("hi");
    expect(await under(ORDINARY, ["stop", "--force"])).toEqual({ stopped: true, ended: 1 });
  },
);

test.for(["unshare --mount", "unshare --net", "unshare --pid --fork --mount-proc", "setpriv --no-new-privs"])(
  "a caller that cannot be traced is still kept apart when it is confined (%s)",
  async (sandbox, { under, needs, place }) => {
    needs.root("to change groups and make namespaces");
    await under(ORDINARY, ["open", "a", "cat"]);
    const confined = `${sandbox} ${ORDINARY} --regid 4321 --clear-groups`;
    const { error } = await under(`TERMCUE_IDLE_MS=1000 ${confined}`, ["send", "a", "hi"]);
    expect([error.code, existsSync(join(place.stateDir, "sandboxes"))]).toEqual(["terminalNotFound", true]);
    expect((await under(ORDINARY, ["send", "a", "still"])).output).toBe("still");
  },
);
