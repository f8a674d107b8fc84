import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { HOST_VARIABLES, read, tree, write } from "../install/fixture.js";
import { button, startWeb, test } from "./fixture.js";

test("Agent Integrations applies the installer's preview, and no more than that", async ({ place, tab }) => {
  const unset = Object.keys(process.env).filter((name) => HOST_VARIABLES.test(name));
  const env = Object.fromEntries(unset.map((name) => [name, undefined]));
  await tab.goto((await startWeb(place, ["--no-open"], env)).url);
  await button(tab, "Agent Integrations").click();
  const dialog = tab.getByRole("dialog");
  const confirm = (name) => dialog.getByRole("button", { name, exact: true }).click();
  const config = join(place.home, ".pi/agent/mcp.json");

  // What is in the way during the preview is skipped, and is not written just because it has gone since.
  const launcher = write(join(place.home, ".local/bin/termcue"), "mine");
  await button(dialog, "Install Pi").click();
  await dialog.getByText("That path is not free").waitFor();
  rmSync(launcher);
  await confirm("Install");
  expect(await dialog.getByRole("alert").textContent()).toContain("no longer as the preview found it");
  expect(existsSync(config)).toBe(false);

  await confirm("Back");
  await button(dialog, "Install Pi").click();
  await dialog.getByText("Set up Pi?").waitFor();
  const { steps } = await place.json(["install", "pi", "--dry-run"], { env });
  const listed = await dialog.getByRole("listitem").allTextContents();
  expect(listed).toEqual(steps.map(({ path }) => expect.stringContaining(path.replace(place.home, "~"))));
  expect(existsSync(config)).toBe(false);
  await confirm("Install");
  await dialog.getByText("Installed. Restart Pi").waitFor();
  expect(JSON.parse(read(config)).mcpServers.termcue.args).toEqual(["mcp"]);
  expect(steps.filter(({ path }) => !existsSync(path))).toEqual([]);

  await confirm("Back");
  await button(dialog, "Remove Pi").click();
  await confirm("Remove");
  await dialog.getByText("Removed from Pi").waitFor();
  expect(Object.values(tree(place.home)).filter(Boolean)).toEqual([]);
});
