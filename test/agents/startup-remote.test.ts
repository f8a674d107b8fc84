import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../remote/fixture.js";

test("a profile on another machine that ends the shell is named", async ({ far, host }) => {
  writeFileSync(join(far.home, ".bash_profile"), "exec sh\n");
  const { call } = await host(["--tools", "exec", "--via", far.via]);
  const exec = (more) => call("exec_command", { cmd: "echo RAN; exit 3", shell: "/bin/bash", ...more });
  for (const tty of [false, true])
    expect(await exec({ tty })).toMatchObject({ isError: true, text: expect.stringContaining("~/.bash_profile") });
  expect(await exec({ login: false })).toMatchObject({ output: "RAN\n", exit_code: 3 });
});
