// Programs in an agent's terminals page only when asked to.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { withPostgres } from "../cues/hosts.js";
import { test } from "../support/fixture.js";
import { openWorkspace } from "../tasks/fixture.js";

const LINES = Array.from({ length: 200 }, (_, index) => `line${index + 1}`);
const COMMIT =
  "git init -q . && seq -f line%g 200 >f && git add f && git -c user.name=t -c user.email=t@example.com commit -qm c";

/** Each with what it needs first, and its own variable. All of them print line200. */
const PROGRAMS = [
  ["git", COMMIT, "git show", "GIT_PAGER"],
  ["git", `${COMMIT} && git config core.pager less`, "git show", "GIT_PAGER"],
  ["git", `${COMMIT} && git config pager.log less`, "git log -p", "GIT_PAGER"],
  ["git", `${COMMIT} && git config core.pager cat`, "git show", "GIT_PAGER"],
  ["man", "(echo .TH T 1; echo .nf; seq -f line%g 200) >t.1", "man ./t.1", "MANPAGER"],
  ["python3", `(echo '"""'; seq -f line%g 200; echo '"""') >t.py`, "python3 -c 'import t; help(t)'", "MANPAGER"],
];

test.for(PROGRAMS)("%s, after `%s`", async ([program, setUp, command, variable], { terminals, needs }) => {
  for (const name of [program, "less"]) needs(name);
  // Neither the person's choice nor a host's decides.
  vi.stubEnv("PAGER", "less");
  vi.stubEnv(variable, "less");
  expect((await terminals.run(setUp)).exitCode).toBe(0);
  const shell = await terminals.open("sh");
  expect(await shell.run(command)).toMatchObject({
    cue: "done",
    exitCode: 0,
    output: expect.stringContaining("line200"),
  });
  vi.stubEnv(variable, "cat");
  for (const name of ["PAGER", variable]) {
    const paged = await terminals.open(name, command, { env: { [name]: "less" } });
    await paged.expect("line1");
    expect((await paged.wait()).cue, name).toBe("input");
    expect(await paged.screen()).not.toContain("line200");
    expect((await paged.send("q", { enter: false, exit: true })).exitCode).toBe(0);
  }
});

test("psql's wide result and \\watch", async ({ terminals, needs }) => {
  for (const name of ["psql", "less"]) needs(name);
  vi.stubEnv("PSQL_PAGER", "less");
  vi.stubEnv("PSQL_WATCH_PAGER", "less");
  await withPostgres(terminals, needs, async (folder) => {
    const open = (name, env) => terminals.open(name, `psql -X -h ${folder} -U corpus postgres`, { env });
    const wide = "select repeat('wide', 100) from generate_series(1, 50);";
    const plain = await open("plain");
    await plain.expect("postgres=#");
    expect(await plain.send(wide)).toMatchObject({
      prompt: "postgres=#",
      output: expect.stringContaining("(50 rows)"),
    });
    expect((await plain.send("select 6 * 7 \\watch 600", { until: "(1 row)" })).screen).toBeUndefined();
    const paged = await open("paged", { PAGER: "less" });
    await paged.expect("postgres=#");
    await paged.send(wide);
    await paged.expect(/^:$/m);
    for (const terminal of [plain, paged]) await terminal.kill();
  });
});

test("less itself pages, and a person's own shell keeps their pager", async ({ terminals, place, needs }) => {
  writeFileSync(join(place.dir, "f"), LINES.join("\n"));
  const shell = await terminals.open("sh");
  expect(await shell.run(`${needs("less")} f`)).toMatchObject({
    cue: "input",
    screen: expect.stringMatching(/^line1\n/),
  });

  vi.stubEnv("SHELL", "/bin/sh");
  vi.stubEnv("MANPAGER", "most");
  const person = await openWorkspace(place);
  const { pane } = await person.openPane({});
  const terminal = await person.terminalOf({ paneID: pane });
  await person.type(terminal, 'echo "[$PAGER$GIT_PAGER$MANPAGER]"\r');
  await person.client.call("expect", { terminal, patterns: [{ source: "[most]" }] });
  person.close();
});
