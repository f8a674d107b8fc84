import { expect } from "vitest";
import { eventually } from "../support/fixture.js";
import { test } from "../support/mcp.js";

test("two owners each get their own status, and history has both", async ({ place }) => {
  const as = (owner, ...args) => place.cli(args, { env: { TERMCUE_OWNER: owner } });
  await as("A", "open", "sh");
  expect((await as("A", "history", "sh")).stdout).toBe("[no commands]\n");
  const failing = "until [ -e go ]; do sleep .02; done; echo mine; false";
  expect((await as("A", "run", "--in", "sh", failing, "--timeout", "0")).status).toBe(124);
  expect((await as("A", "history", "sh")).stdout).toMatch(/^1 +running /m);
  await place.cli(["run", "touch go"]);
  await eventually(async () => expect((await place.json(["history", "sh"]))[0].exitCode).toBe(1));
  await as("B", "run", "--in", "sh", "cd /; seq 3");

  expect(await as("A", "wait", "sh")).toMatchObject({
    status: 1,
    stdout: `mine\n[done: exit 1, in ${place.dir}; this is command 1; termcue wait sh gives the output of 1 later command]\n`,
  });
  expect((await as("A", "wait", "sh")).stdout).toBe(
    "1\n2\n3\n[done: exit 0, in /; this is command 2, sent by B and not by you]\n",
  );
  expect((await as("A", "history", "sh")).stdout).toMatch(
    /^N .*\n1 +exit 1 +\w+ +A .*false\n2 +exit 0 +\w+ +B .*seq 3\n$/,
  );
  expect((await as("A", "read", "sh", "--command", "2")).stdout).toBe('1\n2\n3\n[command 2, "cd /; seq 3": exit 0]\n');
  expect((await as("A", "read", "sh", "--command", "2", "--grep", "3")).stdout).toBe("6:3\n");
  expect((await place.json(["read", "sh"])).output).toContain("mine");
});

test("a missing command names the latest, and a program has no history", async ({ place }) => {
  await place.cli(["open", "sh"]);
  await place.cli(["run", "--in", "sh", "echo one"]);
  expect((await place.json(["read", "sh", "--command", "0"])).error).toMatchObject({
    code: "commandNotRecorded",
    message: expect.stringContaining('1 "echo one"'),
  });
  await place.cli(["open", "program", "read"]);
  expect((await place.json(["history", "program"])).error.code).toBe("notAShell");
});

test("a model is told a command's number when its output was cut, and can read it", async ({ host, place }) => {
  const cwd = place.dir;
  const tools = await host();
  await tools.text("open", { name: "sh", cwd });
  expect(await tools.text("run", { in: "sh", command: "echo short", cwd })).toBe(`short\n[done: exit 0, in ${cwd}]`);
  expect(await tools.text("run", { in: "sh", command: "seq 500", maxTokens: 50, cwd })).toContain("this is command 2");
  expect(await tools.text("read", { name: "sh", command: 2 })).toContain("\n250\n");
});
