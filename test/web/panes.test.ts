import { expect } from "vitest";
import { eventually } from "../support/fixture.js";
import { button, enter, openShell, pane, row, screenOf, shows, test, withKeyboard } from "./fixture.js";

const widthOf = async (locator) => (await locator.boundingBox()).width;
const countIs = (locator, count) => eventually(async () => expect(await locator.count()).toBe(count));

async function command(page, words) {
  await page.keyboard.press("Control+Shift+K");
  await page.getByRole("combobox").waitFor();
  await enter(page, words);
}

test("splits and panes are dragged, programs follow their size, and a second tab shows the same", async ({
  page,
  web,
}) => {
  await openShell(page);
  await openShell(page, "Control+Shift+D");
  const [left, right] = [page.locator(".pane").first(), page.locator(".pane").last()];
  const { x, y } = await page.getByRole("separator").boundingBox();
  await page.mouse.move(x + 4, y + 200);
  await page.mouse.down();
  await page.mouse.move(x - 250, y + 200, { steps: 4 });
  await page.mouse.up();
  await eventually(async () => expect(await widthOf(right)).toBeGreaterThan(2 * (await widthOf(left))));
  await right.locator(".screen").click();
  await enter(page, 'until [ "$(tput cols)" -gt 85 ]; do sleep 0.05; done; echo wide-$((6*7))');
  await shows(right, "wide-42");

  const second = await page.context().newPage();
  await second.goto(web.origin);
  await shows(second.locator(".pane").last(), "wide-42");
  expect(await widthOf(second.locator(".pane").first())).toBeCloseTo(await widthOf(left), -1);

  await page.bringToFront();
  await left.locator("header").dragTo(right, { targetPosition: { x: 380, y: 740 }, force: true, steps: 4 });
  await page.locator("[role=separator][aria-orientation=horizontal]").waitFor();
  await shows(page.locator(".pane").first(), "wide-42");
});

test("the keyboard alone opens, resizes, names, moves and closes", async ({ place, page }) => {
  await openShell(page);
  await enter(page, "echo first-$((1))");
  await openShell(page, "Control+Shift+S");
  await page.keyboard.press("Control+Shift+,");
  await shows(withKeyboard(page), "first-1");

  await page.keyboard.press("Control+Shift+L");
  await page.locator(".row:focus").waitFor();
  const divider = page.getByRole("separator");
  await command(page, "grow");
  await page.locator("[role=separator][aria-valuenow='60']").waitFor();

  await command(page, "rename");
  await enter(page, "Build");
  await page.getByRole("heading", { name: "Build" }).waitFor();
  await command(page, "own tab");
  await divider.waitFor({ state: "detached" });

  await command(page, "directory");
  await enter(page, "nowhere");
  expect(await page.getByRole("alert").textContent()).toContain(`${place.dir}/nowhere`);
  await page.keyboard.press("Control+A");
  await enter(page, "~");
  await page.getByRole("heading", { name: "home" }).waitFor();
  await shows(withKeyboard(page), /~[$#]/);

  await enter(page, "sleep 600");
  await withKeyboard(page).getByText("Running").waitFor();
  await page.keyboard.press("Control+Shift+X");
  await page.getByRole("dialog", { name: "Close Shell?" }).waitFor();
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await countIs(row(page, "Shell"), 2);
  await withKeyboard(page).waitFor();
  await enter(page, "exit");
  await countIs(row(page, "Shell"), 1);
});

test("the wheel scrolls back, and search finds a line of the whole log with those around it", async ({
  page,
  terminals,
}) => {
  await terminals.open("build", "echo before; echo 'Error (a.c)'; seq 100000; echo end; cat", { rows: 20 });
  await shows(page, "end");
  await page.locator(".screen").hover();
  await page.mouse.wheel(0, -100);
  await page.locator(".log", { hasText: "99000" }).waitFor();
  await page.keyboard.press("Escape");
  await page.locator(".log").waitFor({ state: "detached" });

  await page.keyboard.press("Control+Shift+F");
  await page.locator("input:focus").waitFor();
  await page.keyboard.type("error (A.");
  await page.getByText("1 line matches").waitFor();
  await button(page, "2 Error (a.c)").click();
  await page.locator(".context", { hasText: "before" }).waitFor();
  await page.keyboard.press("Escape");
  await withKeyboard(page).waitFor();
  await page.getByText("The agent has control").waitFor();
});

test("copy, a marked paste and the mouse reach the program, and nothing else does", async ({ page, terminals }) => {
  const script =
    "stty raw -echo; printf 'copyme\\r\\n\\033[?2004h'; head -c 23 | cat -v; printf '\\033[?1000;1006h\\r\\nmouse '; cat -v";
  await terminals.open("raw", script, { cols: 80, rows: 20 });
  await shows(page, "copyme");
  const first = { position: { x: 25, y: 15 } };
  await page.locator(".screen").dblclick(first);
  await page.keyboard.press("Control+Shift+C");
  await eventually(async () => expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("copyme"));

  await page.evaluate(() => navigator.clipboard.writeText("one\x1b[201~two"));
  await page.keyboard.press("Control+Shift+V");
  await shows(page, "^[[200~one[201~two^[[201~\nmouse");
  await page.locator(".screen").click(first);
  await shows(page, /mouse \^\[\[<0;2;1M\^\[\[<0;2;1m$/m);
});

test("what a program or an agent names stays text, and a server gets a link", async ({ page, terminals }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const output = `\x1b]0;owned\x07\x1b]52;c;b3duZWQ=\x07\x1b]8;;javascript:alert(1)\x07link\x1b]8;;\x07 \x1b[38;2;200;0;90m${markup}\x1b[0m a\u202eb`;
  const server = `/* ${markup} \u202e */ console.log(${JSON.stringify(output)}); http.createServer((_, r) => r.end("served")).listen(0, "127.0.0.1")`;
  await page.evaluate(() => navigator.clipboard.writeText("mine"));
  const { ports } = await (await terminals.open("dev", ["node", "-e", server])).wait();
  await shows(page, `link ${markup}`);
  await row(page, `dev Serving :${ports[0]}`).waitFor();

  expect(await page.locator(".detail").textContent()).toContain(markup);
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.locator("body").textContent()).not.toMatch(/\p{Bidi_Control}/u);
  expect(await page.title()).toBe("work · termcue");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("mine");
  const coloured = page.locator(".xterm-rows span", { hasText: "onerror" });
  expect(await coloured.evaluate((span) => getComputedStyle(span).color)).toBe("rgb(200, 0, 90)");

  const [opened] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link").click()]);
  await opened.getByText("served").waitFor();
  expect(opened.url()).toBe(`http://localhost:${ports[0]}/`);
});

test("a narrow window shows one pane and the list as a drawer, in either theme", async ({ page }) => {
  await openShell(page);
  await enter(page, "echo first-$((1))");
  await openShell(page, "Control+Shift+D");
  await page.setViewportSize({ width: 380, height: 700 });
  await countIs(page.locator(".pane"), 1);
  expect(await screenOf(page)).not.toContain("first-1");

  const ground = () => page.locator(".pane").evaluate((element) => getComputedStyle(element).backgroundColor);
  expect(await ground()).toBe("rgb(255, 255, 255)");
  await button(page, "All panes").click();
  await button(page, "Dark theme").click();
  await row(page, "Shell").first().click();
  await shows(withKeyboard(page), "first-1");
  await page.reload();
  await shows(pane(page, "Shell"), "first-1");
  expect(await ground()).toBe("rgb(22, 24, 29)");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
});
