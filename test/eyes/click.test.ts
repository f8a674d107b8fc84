import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, test } from "../support/fixture.js";

/** Sets modes, shows text and collects its input. `received` sends a full stop, and gives what came before, CSI as ^. */
async function listen({ terminals, place }, modes, text = "", size = { cols: 300, rows: 10 }) {
  writeFileSync(join(place.dir, "shown"), modes.map((mode) => `\x1b[?${mode}h`).join("") + text);
  const script = `stty raw -echo; cat shown; LC_ALL=C; IFS= read -rd . got; printf %s "$got" > got`;
  const terminal = await terminals.open("mouse", script, size);
  await terminal.wait();
  const received = async () => {
    await terminal.type(".");
    await terminal.waitForExit();
    return readFileSync(join(place.dir, "got"), "latin1").replaceAll("\x1b[", "^");
  };
  return { terminal, received };
}

test.for([
  [[9], "^M %#"],
  [[1000], "^M %#^M#%#"],
  [[1003, 1006], "^<0;5;3M^<0;5;3m"],
  [[9, 1006], "^<0;5;3M"],
  [[1002, 1016], "^<0;41;45M^<0;41;45m"],
])("a click in modes %j", async ([modes, expected], { terminals, place }) => {
  const { terminal, received } = await listen({ terminals, place }, modes);
  expect(await terminal.click({ row: 2, col: 4 })).toMatchObject({ cue: "input" });
  expect(await received()).toBe(expected);
});

test.for([
  [[1000, 1005], "^M \xc5\x8c!^M#\xc5\x8c!"],
  [[1000, 1015], "^32;300;1M^35;300;1M"],
  [[1000, 1006, 1015], "^<0;300;1M^<0;300;1m"],
  [[1000, 1015, 1006], "^<0;300;1M^<0;300;1m"],
])("a click in column 300 in modes %j", async ([modes, expected], { terminals, place }) => {
  const { terminal, received } = await listen({ terminals, place }, modes);
  await terminal.click({ row: 0, col: 299 });
  expect(await received()).toBe(expected);
});

test("buttons, double clicks and the wheel", async ({ terminals, place }) => {
  const { terminal, received } = await listen({ terminals, place }, [1000, 1006]);
  await terminal.click({ row: 0, col: 299 }, { button: "right" });
  await terminal.click({ row: 0, col: 0 }, { button: "middle", count: 2 });
  await terminal.scroll("down", { count: 2 });
  await terminal.scroll("up", { at: { row: 9, col: 1 } });
  expect(await received()).toBe(
    `^<2;300;1M^<2;300;1m${"^<1;1;1M^<1;1;1m".repeat(2)}${"^<65;150;5M".repeat(2)}^<64;2;10M`,
  );
});

test("the old encoding sends single bytes up to column 223, and nothing beyond", async ({ terminals, place }) => {
  const { terminal, received } = await listen({ terminals, place }, [1000], "", { cols: 600, rows: 1 });
  await expect(terminal.click({ row: 0, col: 223 })).rejects.toMatchObject({ code: "mouseUnavailable" });
  await terminal.click({ row: 0, col: 222 });
  await terminal.scroll("up");
  expect(await received()).toBe("^M \xff!^M#\xff!^M`\xff!");
});

test("text is clicked in its middle, after wide and combined characters", async ({ terminals, place }) => {
  const { terminal, received } = await listen({ terminals, place }, [9, 1006], "中文😀e\u0301 Yes 取消\r\nOK OK\r\nOK");
  for (const target of ["Yes", "消", "é", { text: "OK", row: 2 }, { text: "OK", col: 4 }]) await terminal.click(target);
  expect(await received()).toBe("^<0;10;1M^<0;15;1M^<0;7;1M^<0;1;3M^<0;5;2M");
});

test("a click that cannot be placed says why and sends nothing", async ({ terminals, place }) => {
  const { terminal, received } = await listen({ terminals, place }, [9], "中 OK\r\nOK \x1b[8mhidden\x1b[m");
  const places = expect.stringContaining("row 1, column 4; row 2, column 1");
  for (const [attempt, code, message = expect.any(String)] of [
    [() => terminal.click("OK"), "ambiguousText", places],
    [() => terminal.click({ text: "OK", row: 5 }), "textNotFound", places],
    [() => terminal.click("hidden"), "textNotFound"],
    [() => terminal.click(" "), "invalidRequest"],
    [() => terminal.click({ row: 1 }), "invalidRequest"],
    [() => terminal.click({ row: 10, col: 0 }), "invalidRequest"],
    [() => terminal.click({ row: -1, col: 0 }), "invalidRequest"],
    [() => terminal.click("中", { button: "fourth" }), "invalidRequest"],
    [() => terminal.scroll("up"), "mouseUnavailable"],
  ])
    await expect(attempt()).rejects.toMatchObject({ code, message });
  expect(await received()).toBe("");
  await expect(terminal.click("中")).rejects.toMatchObject({ code: "processFinished" });
});

test.for(["", "\x1b[?1006h", "\x1b[?1000h\x1b[?1000l"])("no mouse after %j", async (text, { terminals, place }) => {
  const { terminal, received } = await listen({ terminals, place }, [], text);
  await expect(terminal.click({ row: 0, col: 0 })).rejects.toMatchObject({ code: "mouseUnavailable" });
  expect(await received()).toBe("");
});

test("the command line counts from 1", async ({ terminals, place }) => {
  const { received } = await listen({ terminals, place }, [1000, 1006], "a Go");
  const click = (...words) => place.json(["click", "mouse", ...words]);
  expect(await click("--row", "1", "--col", "2", "--button", "right")).toMatchObject({ cue: "input" });
  await click("Go", "--scroll", "down");
  for (const bad of [[], ["--row=0", "--col=1"], ["Go", "--button=x"], ["Go", "--button=left", "--scroll=up"]])
    expect((await click(...bad)).error.code).toBe("invalidRequest");
  expect(await received()).toBe("^<2;2;1M^<2;2;1m^<65;3;1M");
});

test("a click is delivered once when the engine dies during its wait", async ({ terminals, place }) => {
  const steps = [
    String.raw`stty raw -echo; printf '\e[?9h\e[?1006hGo'; read -rd M; printf ' got'`,
    `until [ -e on ]; do sleep .05; done; read -rd . more; printf '<%s>' "$more"`,
  ];
  const terminal = await terminals.open("mouse", steps.join("; "));
  await terminal.wait();
  const reply = terminal.click("Go");
  await eventually(async () => expect(await terminal.screen()).toContain("got"));
  process.kill((await place.json(["status"])).enginePid, "SIGKILL");
  writeFileSync(join(place.dir, "on"), "");
  expect(await reply).toMatchObject({ cue: "input" });
  await terminal.type(".");
  expect((await terminal.waitForExit()).screen).toBe("Go got<>");
});

test("vim moves its cursor and scrolls", async ({ terminals, place, needs }) => {
  writeFileSync(join(place.dir, "text"), Array.from({ length: 99 }, (_, line) => `漢字 line${line + 1};\n`).join(""));
  const vim = await terminals.open("vim", `${needs("vim")} -u NONE -N -n --cmd 'set enc=utf-8 mouse=a' text`);
  await vim.expect("line39;");
  await vim.click("line7;");
  await eventually(async () => expect((await vim.view()).cursor).toEqual({ row: 6, col: 7 }));
  await vim.scroll("down", { count: 2 });
  await eventually(async () => expect(await vim.screen()).toMatch(/^漢字 line7;/));
});

test("htop quits from its menu bar", async ({ terminals, needs }) => {
  const htop = await terminals.open("htop", `${needs("htop")} -p $$`);
  await htop.expect("Quit");
  await htop.click("F10Quit");
  expect(await htop.waitForExit()).toMatchObject({ exitCode: 0 });
});

test("the reply waits for curses, which holds a click back in case a second follows", async ({
  terminals,
  place,
  needs,
}) => {
  const program = `import curses
def main(screen):
    curses.mousemask(curses.ALL_MOUSE_EVENTS)
    screen.addstr(2, 4, "Target")
    while screen.getch() == curses.KEY_MOUSE:
        _, x, y, _, state = curses.getmouse()
        screen.addstr(0, 0, f"{x},{y},{state == curses.BUTTON1_CLICKED}")
curses.wrapper(main)`;
  writeFileSync(join(place.dir, "program.py"), program);
  const terminal = await terminals.open("curses", `${needs("python3")} program.py`);
  await terminal.wait();
  expect((await terminal.click("Target")).screen).toMatch(/^6,2,True/);
});
