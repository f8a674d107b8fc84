import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import open from "open";

/** Every user can read a process's arguments, so the browser is given a private file that leads on to the link. */
export function openBrowser(link: string): void {
  const folder = mkdtempSync(join(tmpdir(), "termcue-web-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const file = join(folder, "termcue.html");
  const page = `<!doctype html><title>termcue</title><meta http-equiv="refresh" content="0;url=${link}">\n`;
  writeFileSync(file, page, { mode: 0o600 });
  // With no browser to open, as over ssh, the printed link serves.
  open(file).catch(() => {});
}
