import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openInBrowser } from "../platform/browser.js";

/** Time enough for a browser to start. */
const FILE_MS = 60_000;

/**
 * Every user can read a process's arguments, so the browser is given a private file that leads on to the link.
 * Returns the way to remove that file early, since the person's own agents could read it.
 */
export function openBrowser(link: string): () => void {
  const folder = mkdtempSync(join(tmpdir(), "termcue-web-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.on("exit", remove);
  setTimeout(remove, FILE_MS);
  const file = join(folder, "termcue.html");
  const page = `<!doctype html><title>termcue</title><meta http-equiv="refresh" content="0;url=${link}">\n`;
  writeFileSync(file, page, { mode: 0o600 });
  openInBrowser(file);
  return remove;
}
