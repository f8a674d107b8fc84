import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { BIN, test as base, eventually } from "../support/fixture.js";
import { findProgram } from "../support/programs.js";

const MACOS_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
/** Read before a test narrows it, since Debian starts Chromium with a shell script. */
const { PATH } = process.env;

/** Runs `termcue web` until the test ends, and resolves once it has printed its link. */
export async function startWeb(place, args = ["--no-open"], env = {}, bin = BIN) {
  const child = spawn(process.execPath, [bin, "web", "--json", ...args], {
    cwd: place.dir,
    env: { ...process.env, SHELL: "/bin/bash", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const end = () => {
    child.kill("SIGINT");
    return exited;
  };
  onTestFinished(end);
  const [line] = await once(createInterface({ input: child.stdout }), "line");
  const { url } = JSON.parse(line);
  const { origin, port, searchParams } = new URL(url);
  return { url, origin, port, token: searchParams.get("token"), pid: child.pid, end };
}

export const test = base.extend({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const executablePath = findProgram("chromium") ?? findProgram(MACOS_CHROME);
      // It outlives each test's HOME, and writes to its own.
      const HOME = mkdtempSync(join(tmpdir(), "termcue-browser-"));
      const options = { executablePath, args: ["--disable-gpu"], env: { HOME, PATH } };
      const browser = executablePath && (await chromium.launch(options));
      await use(browser);
      await browser?.close();
      rmSync(HOME, { recursive: true, force: true });
    },
    { scope: "file" },
  ],

  /** An empty tab. The test fails if a page in its window throws, or breaks its own content security policy. */
  tab: async ({ browser, needs }, use) => {
    needs.that(browser, "chromium");
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions });
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    context.setDefaultTimeout(60_000);
    await use(await context.newPage());
    await context.close();
    expect(faults).toEqual([]);
  },

  web: async ({ place }, use) => use(await startWeb(place)),

  /** The workspace, still empty. */
  page: async ({ place, web, tab }, use) => {
    place.expectNoFaults();
    await tab.goto(web.url);
    await tab.getByText("No terminals yet").waitFor();
    await use(tab);
  },
});

export const button = (within, name) => within.getByRole("button", { name });

/** The pane with that name, in the tab that shows. */
export const pane = (page, name) => page.locator("main").getByRole("region", { name });

/** Its row in the list. */
export const row = (page, name) => button(page.getByRole("navigation").getByRole("list"), name);

export const screenOf = async (within) =>
  (await within.locator(".xterm-rows > div").allTextContents()).map((line) => line.trimEnd()).join("\n");

export const shows = (within, wanted) => eventually(async () => expect(await screenOf(within)).toMatch(wanted));

export const withKeyboard = (page) => page.locator(".pane:has(.xterm-helper-textarea:focus)");

/** Opens a shell by a shortcut, and resolves once it has the keyboard and a prompt. */
export async function openShell(page, keys = "Control+Shift+Enter") {
  await page.keyboard.press(keys);
  await shows(withKeyboard(page), /^[^\n]*[$#]\n*$/);
}

export async function enter(page, line) {
  await page.keyboard.type(line);
  await page.keyboard.press("Enter");
}

export const titled = (page, wanted) => eventually(async () => expect(await page.title()).toMatch(wanted));
