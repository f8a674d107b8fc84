import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "termcue";
import { expect, onTestFinished, test } from "vitest";

/** Names belong to a directory, so tests that each have their own can run side by side. */
async function start() {
  const cwd = mkdtempSync(join(tmpdir(), "setup-"));
  const terminals = await connect({ cwd });
  onTestFinished(async () => {
    await terminals.killAll();
    rmSync(cwd, { recursive: true });
  });
  const program = await terminals.open("setup", ["node", join(import.meta.dirname, "setup.mjs")]);
  expect(await program.wait()).toMatchObject({ cue: "input", prompt: "Project name:" });
  return { program, cwd };
}

test("it asks again after a bad name, and then writes the file", { timeout: 60_000 }, async () => {
  const { program, cwd } = await start();
  expect(await program.send("My Shop")).toMatchObject({ output: "Use lowercase letters and dashes." });
  expect(await program.send("shop")).toMatchObject({ prompt: "Create shop.json? (y/n)" });
  expect(await program.send("y")).toMatchObject({ cue: "exit", exitCode: 0, output: "Created shop.json" });
  expect(existsSync(join(cwd, "shop.json"))).toBe(true);
});

test("the arrow keys edit the answer", { timeout: 60_000 }, async () => {
  const { program } = await start();
  await program.type("hop");
  await program.sendKeys(["Left", "Left", "Left", "s", "Enter"]);
  expect(await program.screen()).toBe("Project name: shop\nCreate shop.json? (y/n)");
});
