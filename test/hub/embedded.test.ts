// The hub as a component, fed as Pi feeds it.
import { CURSOR_MARKER, visibleWidth } from "@earendil-works/pi-tui";
import { expect, onTestFinished, vi } from "vitest";
import { Hub } from "../../src/hub/hub.js";
import { keyName, legacyInput } from "../../src/hub/keys.js";
import { TerminalTheme } from "../../src/hub/theme.js";
import { Viewer } from "../../src/viewer/viewer.js";
import { eventually, test } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { echoing } from "./driver.js";

function embed({ stateDir, dir }, options = {}) {
  const viewer = new Viewer({ stateDir, cwd: dir, passive: true });
  const onClose = vi.fn();
  const hub = new Hub({
    viewer,
    theme: new TerminalTheme(),
    height: () => 20,
    requestRender() {},
    onClose,
    ...options,
  });
  onTestFinished(() => hub.dispose());
  const text = () =>
    hub
      .render(70)
      .join("\n")
      .replace(/\x1b\[[\d;]*m/g, "");
  const shows = (pattern) => eventually(() => expect(text()).toMatch(pattern));
  const close = () => hub.dispose().then(() => viewer.close());
  return { hub, viewer, onClose, text, shows, close };
}

function fillsEverySize(hub, room) {
  for (const rows of [1, 2, 3, 12, 20]) {
    room.rows = rows;
    for (const width of [1, 2, 3, 7, 20, 41, 70]) {
      expect(hub.render(width).map(visibleWidth)).toEqual(Array(rows).fill(width));
    }
  }
}

test.for([
  ["\x1b[99;5u", "\x03"],
  ["\x1b[99;5:2u", "\x03"],
  ["\x1b[99;5:3u", ""],
  ["\x1b[99;133u", "\x03"],
  ["\x1b[1089::99;5u", "\x03"],
  ["\x1b[1089::99u", "с"],
  ["\x1b[27u", "\x1b"],
  ["\x1b[13;2u", "\r"],
  ["\x1b[9;2u", "\x1b[Z"],
  ["\x1b[127;3u", "\x1b\x7f"],
  ["\x1b[32;5u", "\0"],
  ["\x1b[49:33;2u", "!"],
  ["\x1b[49;5u", "1"],
  ["\x1b[45;3u", "\x1b-"],
  ["\x1b[97;65u", "A"],
  ["\x1b[98:66;4u", "\x1bB"],
  ["\x1b[99;9u", ""],
  ["\x1b[57414u", "\r"],
  ["\x1b[57400;129u", "1"],
  ["\x1b[57441;2u", ""],
  ["\x1b[57419u", "\x1b[A", "\x1bOA"],
  ["\x1b[A", "\x1b[A", "\x1bOA"],
  ["\x1bOH", "\x1b[H", "\x1bOH"],
  ["\x1b[1;129:2B", "\x1b[B", "\x1bOB"],
  ["\x1b[1;5:1C", "\x1b[1;5C"],
  ["\x1b[P", "\x1bOP"],
  ["\x1b[1;1:3P", ""],
  ["\x1b[13~", "\x1bOR"],
  ["\x1b[3;129:2~", "\x1b[3~"],
  ["\x1b[27;5;100~", "\x04"],
  ["\x1b[27;2;65~", "A"],
  ["\x1b[200~a:3u\rb\x1b[201~", "a:3u\rb", "\x1b[200~a:3u\rb\x1b[201~"],
  ["\x1b[I", "", "\x1b[I"],
  ["\x1b[?997;1n", ""],
])("%j is sent as xterm would send it", ([data, plain, withModes = plain]) => {
  expect([legacyInput(data, []), legacyInput(data, [1, 1004, 2004])]).toEqual([plain, withModes]);
});

test("the hub's keys have one name in every encoding", () => {
  const keys = ["\x1b[93;5u", "\x1b[27;5;93~", "\x1b[103:71;2u", "\x1b[115;3u", "\x1b[27u", "\x1b[120;1:3u"];
  expect(keys.map(keyName)).toEqual(["ctrl+]", "ctrl+]", "G", "alt+s", "escape", undefined]);
});

test("a host chooses what is listed and how owners are called", async ({ terminals, place }) => {
  await terminals.open("hidden", "sleep 600");
  await terminals.open("listed", "sleep 600");
  const options = { filter: ({ name }) => name !== "hidden", ownerLabel: () => "main" };
  const { hub, viewer, shows, text, onClose, close } = embed(place, options);
  await viewer.openPane({});
  await terminals.open("later", "sleep 600");
  await shows(/2 live.*later.*listed.* main /s);
  expect(text()).not.toMatch(/hidden|shell/);
  hub.handleMouse({ type: "press", button: "left", x: 5, y: 3 });
  expect(text()).toMatch(/▌.*listed/);
  hub.handleInput("\x1b[115;3u");
  expect(onClose).toHaveBeenCalledOnce();
  await close();
});

test("it opens a terminal at once, draws its cursor, and passes on kitty keys", async ({ terminals, place }) => {
  const app = await terminals.open("app", echoing("\\e[?1h\\e[?1002h\\e[?1006h"));
  const { hub, shows, close } = embed(place, { open: { name: app.name, id: app.paneId } });
  await shows(/^ready/m);
  for (const key of ["\x1b[99;5u", "\x1b[99;5:3u", "\x1b[1;1:1A", "\x1b[200~\x1d\x1b[201~"]) hub.handleInput(key);
  for (const type of ["press", "move", "drag", "release", "click"]) {
    hub.handleMouse({ type, button: type === "move" ? "none" : "left", x: 2, y: 2 });
  }
  await shows(`\n^C^[OA^]^[[<0;3;2M^[[<32;3;2M^[[<0;3;2m${CURSOR_MARKER} `);
  hub.handleInput("\x1b[93;5u");
  await close();
  expect(await app.send("mine", { timeoutMs: 0 })).not.toHaveProperty("personInControl", true);
});

test("every view fills its width and height exactly, however small", async ({ terminals, place }) => {
  const command = "echo '中文👩‍👩‍👧 ❤️ é\tx'; printf '%0300d' 0; sleep 600";
  await terminals.run(command, { pipe: true, until: "000" });
  await (await terminals.open("名前-of-some-length", command)).ask("非常に長い message ".repeat(20));
  const room = { rows: 20 };
  const { hub, shows, close } = embed(place, { height: () => room.rows });
  for (const [keys, seen] of [
    ["", /中文.*\n +000/],
    ["\r", /^000/m],
    ["\x1dj\r", /^ 000/m],
  ]) {
    for (const key of keys) hub.handleInput(key);
    await shows(seen);
    fillsEverySize(hub, room);
  }
  await close();
});

test("so do a split tab, a dialog and the origins", async ({ place }) => {
  const origin = await startOrigin(place, { allow: true });
  const { task } = await origin.terminal("split", {}, ["/bin/sh", "-c", "echo 中文; cat"]);
  await origin.terminal("split", { "anchor-pane": task.paneID, direction: "down", ratio: 0.1 }, ["/bin/cat"]);
  const room = { rows: 20 };
  const { hub, shows, close } = embed(place, { height: () => room.rows, workspaces: true });
  await shows("2 live");
  for (const [keys, seen] of [
    ["t", /│中文/],
    ["?", /Keys of a tab/],
    ["\x1bqo", /1 registered/],
  ]) {
    for (const key of keys) hub.handleInput(key);
    await shows(seen);
    fillsEverySize(hub, room);
  }
  await close();
});

test("a divider loses no step to a snapshot that is behind the keys", async ({ place }) => {
  const origin = await startOrigin(place, { allow: true });
  await origin.terminal("split", {}, ["/bin/cat"]);
  const { hub, viewer, shows, close } = embed(place, { workspaces: true });
  await shows("1 live");
  const held = [];
  const arrange = viewer.arrange.bind(viewer);
  viewer.arrange = (change) => new Promise((resolve) => held.push({ change, resolve }));
  for (const key of "tHH") hub.handleInput(key);
  const [tab] = (await viewer.snapshot()).workspaces[0].tabs;
  await arrange(held[0].change);
  await arrange({ tab: tab.id, title: "behind" });
  await shows("behind");
  hub.handleInput("H");
  for (const { resolve } of held) resolve();
  expect(held.map(({ change }) => change.ratio)).toEqual([0.45, 0.4, 0.35]);
  await close();
});
