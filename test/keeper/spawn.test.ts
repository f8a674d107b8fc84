import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixture.js";

test("a program controls its terminal, whose line editing knows UTF-8", async ({ terminals }) => {
  const terminal = await terminals.open("a", 'read -r line </dev/tty; printf %s "$line" | wc -c');
  await terminal.wait();
  await terminal.type("aé");
  await terminal.press("Backspace");
  expect((await terminal.send("")).output).toMatch(/^ *1$/m);
});

test("a script without a #! line runs in the shell, with its arguments", async ({ terminals, place }) => {
  writeFileSync(join(place.dir, "script"), 'echo "$2"; exit 3\n', { mode: 0o755 });
  expect(await terminals.run(["./script", "a", "b c"])).toMatchObject({ exitCode: 3, output: "b c" });
});

test.runIf(process.platform === "linux")(
  "a program inherits no signal setting and no descriptor",
  async ({ terminals }) => {
    await terminals.open("other", "cat");
    for (const pipe of [false, true]) {
      const signals = await terminals.run(["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"], { pipe });
      expect(signals.output).toMatch(/^SigBlk:\s+0+\nSigIgn:\s+0+$/);
      expect((await terminals.run("ls -1 /proc/$$/fd; true", { pipe })).output).toBe("0\n1\n2");
    }
  },
);
