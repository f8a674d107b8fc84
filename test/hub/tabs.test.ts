import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { neighbour } from "../../src/hub/tiles.js";
import { eventually, isAlive, test } from "../support/fixture.js";
import { echoing, hubIn } from "./driver.js";

/** An agent's `cat`, with the person's shell beside it, in which they are typing. */
async function splitTab({ terminals, place }, command = "cat") {
  writeFileSync(join(place.home, ".bashrc"), "PS1='mine> '\n");
  const app = await terminals.open("app", command);
  const hub = await hubIn(place, { cols: 101, env: { SHELL: "/bin/bash" } });
  await hub.press("t", "v");
  await hub.shows(/^─ app .*│─ ▶ shell-1 .*\n.*│mine>/m);
  const has = (size) => eventually(async () => expect(await app.info()).toMatchObject(size));
  return { app, hub, has };
}

test("a split shows both panes live, each as large as its share, and only one gets the keys", async ({
  terminals,
  place,
}) => {
  const { app, hub, has } = await splitTab({ terminals, place });
  await has({ cols: 50, rows: 21 });
  await app.send("agent's");
  await hub.type("stty size\r");
  await hub.shows(/^agent's {43}│mine> stty size\nagent's +│21 50\n/m);
  await eventually(async () => expect((await hub.terminal.view()).cursor).toEqual({ row: 4, col: 57 }));

  await hub.press("Ctrl+]", ..."HHHH");
  await has({ cols: 30 });
  await hub.press(..."H".repeat(9));
  await has({ cols: 10 });
  await hub.press(..."LLLLLLLL", "s");
  await hub.shows(/^ {50}│─ ▶ shell-2 /m);
  await hub.press("Ctrl+]", "Up");
  await hub.shows("▶ shell-1");
  await hub.press("h", "z");
  await has({ cols: 101, rows: 21 });
  await hub.press("z", "q");
  await hub.shows(/▌.* app .* work +1\.1 /);
  await hub.shows(/shell-2 .* you +work +1\.3 /);

  // The layout is the engine's, so another hub has it too.
  await hub.terminal.kill();
  const other = await hubIn(place, { cols: 101 });
  await other.press("t");
  await other.shows(/tab 1 of 1 .* of 3 *\n─ (▶ )?app .{38,46}│─ (▶ )?shell-1/);
});

test("control is taken and returned by key, and by typing and ctrl+]", async ({ terminals, place }) => {
  const { app, hub } = await splitTab({ terminals, place });
  const refused = () => expect(app.send("mine")).rejects.toMatchObject({ code: "userControlsPane" });
  await hub.press("Ctrl+]", "Left", "c");
  await hub.shows(/You have control.*r return control/);
  await refused();
  await hub.press("r");
  await hub.shows("c take control");
  await app.send("one");
  await hub.press("Enter", ..."xq");
  await hub.shows(/^xq +│[\s\S]*You have control/m);
  await refused();
  await hub.press("Ctrl+]");
  await hub.shows("c take control");
  expect((await app.send("z")).output).toContain("xqz");
});

test("closing a pane whose program runs takes a confirmation", async ({ terminals, place }) => {
  const { app, hub } = await splitTab({ terminals, place });
  const { pid } = await app.info();
  await hub.press("Ctrl+]", "h", "x");
  await hub.shows(/Close app\?\n+ +This ends cat\.\n+ +\[ Keep it \]/);
  await hub.press("Enter");
  await hub.lacks("Close app?");
  await app.send("still here");
  await hub.press("x", "Right", "Enter");
  await eventually(() => expect(isAlive(pid)).toBe(false));
  await hub.shows(/tab 1 of 1 +shell-1 *\nmine>/);
});

test("a pane that closes under the person's fingers passes no key to its neighbour", async ({ terminals, place }) => {
  const { app, hub } = await splitTab({ terminals, place });
  await hub.type("exit\r");
  await hub.shows(/│[\s\S]*It has ended/);
  await hub.press(..."secret", "Enter", "Ctrl+]");
  await hub.shows(/tab 1 of 1 +app/);
  expect((await app.send("only")).output.trim()).toBe("only");
  expect(await app.screen()).toBe("only\nonly");
});

test("the mouse is told where it is within its pane, and tabs turn", async ({ terminals, place }) => {
  await terminals.open("first", "sleep 600");
  const { hub } = await splitTab({ terminals, place });
  await hub.type(`clear; ${echoing("\\e[?1000h\\e[?1006h")}\r`);
  await hub.shows(/│ready/);
  await hub.terminal.click({ row: 4, col: 3 }, { timeoutMs: 0 });
  await hub.terminal.click({ row: 4, col: 55 }, { timeoutMs: 0 });
  await hub.shows(/│\^\[\[<0;5;3M\^\[\[<0;5;3m\n/);
  await hub.press("Ctrl+]", "]");
  await hub.shows(/tab 1 of 2 +first/);
  await hub.press("[");
  await hub.shows(/tab 2 of 2 +pane 2 of 2/);
  await hub.terminal.resize(12, 6);
  await hub.shows(/^─ ▶ she[^│]*$/m);
});

test("a pane's neighbour is the one that shares most of its edge", () => {
  const split = (axis, ratio, first, second) => ({ id: "", axis, ratio, first, second });
  const layout = split("row", 0.5, split("column", 0.5, "a", "b"), split("column", 0.2, "c", "d"));
  const around = (pane) => ["left", "right", "up", "down"].map((side) => neighbour(layout, pane, side) ?? "-").join("");
  expect([..."abcd"].map(around)).toEqual(["-d-b", "-da-", "a--d", "b-c-"]);
});
