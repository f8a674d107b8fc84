import { expect } from "vitest";
import { eventually } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { button, enter, openShell, row, screenOf, shows, startWeb, test, withKeyboard } from "./fixture.js";

test("the page outlasts a dropped socket and the engine's death, and sends no key late", async ({
  place,
  web,
  tab,
}) => {
  let [line, down] = [undefined, false];
  await tab.routeWebSocket(/./, (socket) => {
    if (down) return socket.close();
    line = socket.connectToServer();
  });
  await tab.goto(web.url);
  await tab.getByText("No terminals yet").waitFor();
  await openShell(tab);

  down = true;
  await line.close();
  await tab.getByText("Reconnecting…").waitFor();
  await tab.keyboard.type("late");
  down = false;
  await tab.getByText("Reconnecting…").waitFor({ state: "detached" });
  await enter(tab, "echo back-$((1))");
  await shows(tab, "back-1");
  expect(await screenOf(tab)).not.toContain("late");

  process.kill((await place.json(["status"])).enginePid, "SIGKILL");
  await enter(tab, "echo back-$((2))");
  await shows(tab, /back-1.*back-2/s);
});

test("after a stop the page starts nothing, until a command, its button or a reload does", async ({ place, page }) => {
  await openShell(page);
  const starts = [() => place.cli(["run", "true"]), () => button(page, "Start termcue").click(), () => page.reload()];
  for (const start of starts) {
    await place.cli(["stop", "--force"]);
    await page.getByText("termcue is stopped").waitFor();
    expect((await place.cli(["stop"])).stdout).toContain("was not running");
    await start();
    await shows(page, /[$#]$/m);
  }
});

test("a page whose server was started again comes back with the new link", async ({ place, web, page }) => {
  await openShell(page);
  await web.end();
  await page.getByText("Reconnecting…").waitFor();
  const again = await startWeb(place, ["--no-open", "--port", web.port]);
  const other = await page.context().newPage();
  await other.goto(web.url);
  await other.getByText("This workspace is locked").waitFor();
  await other.goto(again.url);
  await page.getByText("Reconnecting…").waitFor({ state: "detached" });
  await page.bringToFront();
  await enter(page, "echo back-$((1))");
  await shows(withKeyboard(page), "back-1");
});

test("a task is fitted to its pane again after a dropped socket", async ({ place, web, tab }) => {
  let [line, down] = [undefined, false];
  await tab.routeWebSocket(/./, (socket) => {
    if (down) return socket.close();
    line = socket.connectToServer();
  });
  const agent = await startOrigin(place, { allow: true });
  const launch = ["/bin/sh", "-c", "while sleep 0.1; do stty size; done"];
  const task = (await agent.terminal("create-tab", {}, launch)).task.taskID;
  const size = async () => (await agent.terminal("read", { task })).snapshot.text.match(/^\d+ \d+$/gm).at(-1);
  const own = await eventually(size);
  await tab.goto(web.url);
  await row(tab, "stty size").click();
  await eventually(async () => expect(await size()).not.toBe(own));
  const fitted = await size();

  down = true;
  await line.close();
  await eventually(async () => expect(await size()).toBe(own));
  down = false;
  await eventually(async () => expect(await size()).toBe(fitted));
});
