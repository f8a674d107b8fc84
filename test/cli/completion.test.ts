// Presses Tab in the real shells.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { write } from "../install/fixture.js";
import { BIN, eventually, test } from "../support/fixture.js";

const SHELLS = {
  bash: [["--norc"], 'eval "$(termcue completion bash)"'],
  zsh: [["-f"], "autoload compinit; compinit -uD; source <(termcue completion zsh)"],
  fish: [["--no-config"], "termcue completion fish | source"],
};
const ODD = 'odd $(touch bad) `touch bad`; it\'s "a\\b" *!x é';

/** Gives a function that types a line with tabs in it, and resolves with the arguments that termcue then gets. */
async function openShell(place, needs, shell) {
  const [bin, got] = [join(place.root, "bin"), join(place.root, "got")];
  const wrapper = `#!/bin/sh
    [ "$1" = completion ] && exec '${process.execPath}' '${BIN}' "$@"
    printf '%s\\n' "$@" >'${got}.new' && mv '${got}.new' '${got}'`;
  write(join(bin, "termcue"), wrapper, { mode: 0o755 });
  const [flags, setUp] = SHELLS[shell];
  const driver = await place.connect({ stateDir: join(place.root, "driver") });
  const env = { PATH: `${bin}:${process.env.PATH}`, TERMCUE_HOME: place.stateDir };
  const terminal = await driver.open("shell", [needs(shell), ...flags, "-i"], { env });
  await terminal.wait();
  await terminal.send(`${setUp}; echo set''up`, { until: "setup" });
  return async (line) => {
    await terminal.wait();
    await terminal.sendKeys([...[...line].map((key) => ({ "\t": "Tab", " ": "Space" })[key] ?? key), "Enter"], {
      timeoutMs: 0,
    });
    await eventually(async () => expect(existsSync(got), await terminal.screen()).toBe(true));
    const words = readFileSync(got, "utf8").split("\n").slice(0, -1);
    rmSync(got);
    return words;
  };
}

test.for(Object.keys(SHELLS))("%s completes verbs, options, files and names", async (shell, { place, needs }) => {
  const typed = await openShell(place, needs, shell);
  write(join(place.dir, "picture.png"), "");
  expect(await typed("termcue scr\tx --pn\tpic\t")).toEqual(["screen", "x", "--png", "picture.png"]);
  expect(await typed("termcue terminal send-k\t--rev\t")).toEqual(["terminal", "send-key", "--revision"]);
  expect(await typed("termcue kill db\t")).toEqual(["kill", "db"]);
  expect((await place.json(["status"])).keeperPid).toBe(null);

  const terminals = await place.connect();
  for (const name of ["db:main", ODD]) await terminals.open(name, "cat");
  await (await place.connect({ space: "other" })).open("far", "cat");
  expect(await typed("termcue wait --timeout 5 db:m\t")).toEqual(["wait", "--timeout", "5", "db:main"]);
  expect(await typed("termcue run --space other --in f\t")).toEqual(["run", "--space", "other", "--in", "far"]);
  expect(await typed("termcue kill x db:m\t")).toEqual(["kill", "x", "db:main"]);
  for (const start of ["od", "odd\\ ", "'odd ", '"od'])
    expect(await typed(`termcue kill ${start}\t`), start).toEqual(["kill", ODD]);
  expect(readdirSync(place.dir)).toEqual(["picture.png"]);
});

test("every verb of the help is offered", async ({ place }) => {
  const helped = (await place.cli(["--help"])).stdout.split("\n\n")[2].match(/(?<=^ {2})\w+/gm);
  const offered = (await place.cli(["completion", "fish", "--", ""])).stdout.match(/^\w+/gm);
  expect(offered).toEqual(helped);
  expect(offered).toEqual(expect.arrayContaining(["run", "hub", "completion"]));
});

test("another shell is refused", async ({ place }) => {
  expect((await place.json(["completion", "constructor"])).error.message).toContain("Use bash, zsh or fish");
});

test("Tab neither reaches another machine, nor offers this one's names for it", async ({ place, terminals }) => {
  await terminals.open("here", "cat");
  const offers = async (words, env) =>
    (await place.cli(["completion", "fish", "--", "kill", ...words, ""], { env })).stdout;
  const TERMCUE_VIA = "touch reached;";
  expect(await offers([], { TERMCUE_VIA })).toBe("");
  expect(await offers(["--via", TERMCUE_VIA])).toBe("");
  expect(await offers(["--via", ""], { TERMCUE_VIA })).toBe("here\tcat\n");
  expect(readdirSync(place.dir)).toEqual([]);
});
