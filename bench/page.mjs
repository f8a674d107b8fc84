import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { chromium } from "playwright-core";
import { MB, median, percentile } from "./harness/figures.mjs";
import { BIN } from "./harness/place.mjs";

const KEYS = 200;
/** Between keys, as for a very quick typist. It is no multiple of a display's frame, so keys meet it at every phase. */
const PAUSE_MS = 43;
const TARGET_MS = 50;
const MEMORY_SECONDS = 90;
/** The second has every row change in each picture, which the first has not. */
const FLOODS = { "`yes`": "yes", "`seq`": "seq 1e12" };

async function openPage(place) {
  await place.connect();
  const env = { ...process.env, TERMCUE_HOME: place.stateDir, HOME: place.dir, SHELL: "/bin/sh" };
  const server = spawn(process.execPath, [BIN, "web", "--no-open", "--json"], { cwd: place.dir, env });
  place.defer(() => server.kill());
  const [line] = await once(createInterface({ input: server.stdout }), "line");
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  place.defer(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(JSON.parse(line).url);
  await page.getByText("No terminals yet").waitFor();
  for (const keys of ["Control+Shift+Enter", "Control+Shift+D"]) {
    await page.keyboard.press(keys);
    await page.locator(".xterm.focus .xterm-rows", { hasText: /[$#]/ }).waitFor();
  }
  return page;
}

/** Runs in the page: from the next key's event to the end of the frame in which its pane has changed. */
function timeNextKey() {
  const rows = document.querySelector(".xterm.focus .xterm-rows");
  const before = rows.textContent;
  window.echo = new Promise((resolve) => {
    let start;
    addEventListener("keydown", ({ timeStamp }) => (start = timeStamp), { once: true, capture: true });
    new MutationObserver((_changes, observer) => {
      if (rows.textContent === before) return;
      observer.disconnect();
      // xterm draws in an animation frame, so the next task runs once that frame is painted.
      setTimeout(() => resolve(performance.now() - start));
    }).observe(rows, { childList: true, subtree: true });
  });
}

async function typing(page, keys, what) {
  const times = [];
  for (let key = 0; key < keys; key++) {
    await page.evaluate(timeNextKey);
    await page.keyboard.press(key % 2 ? "Backspace" : "x");
    times.push(await page.evaluate(() => window.echo));
    await delay(PAUSE_MS);
  }
  const slow = percentile(times, 95);
  const termcue = `${median(times).toFixed(0)} ms; 95% in ${slow.toFixed(0)} ms`;
  return { what, termcue, target: `95% in ${TARGET_MS} ms`, met: slow < TARGET_MS };
}

async function memory(page, seconds) {
  const devtools = await page.context().newCDPSession(page);
  const sizes = [];
  for (let third = 0; third < 3; third++) {
    await delay((1000 * seconds) / 3);
    await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize, embedderHeapUsedSize, backingStorageSize } = await devtools.send("Runtime.getHeapUsage");
    sizes.push((usedSize + embedderHeapUsedSize + backingStorageSize) / MB);
  }
  return {
    what: `The page's memory in each third of ${seconds} s beside \`seq\``,
    termcue: `${sizes.map((size) => size.toFixed(1)).join(", ")} MB`,
    ...{ target: "flat", met: sizes[2] < 1.05 * sizes[1] },
  };
}

/** Typing in one pane of `termcue web`, alone and while its neighbour prints without end. */
export async function webPage(place, scaled) {
  const page = await openPage(place);
  const keys = 2 * scaled(KEYS / 2);
  const rows = [await typing(page, keys, "From a key to its paint in the page")];
  const [neighbour, own] = [page.locator(".screen").first(), page.locator(".screen").last()];
  for (const [name, command] of Object.entries(FLOODS)) {
    await neighbour.click();
    await page.keyboard.press("Control+C");
    await neighbour.getByText(/[$#]/).last().waitFor();
    await page.keyboard.type(`${command}\n`);
    await neighbour.getByText(/[$#]/).first().waitFor({ state: "detached" });
    await own.click();
    rows.push(await typing(page, keys, `The same, beside ${name}`));
  }
  return [...rows, await memory(page, scaled(MEMORY_SECONDS))];
}
