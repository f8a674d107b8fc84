import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive } from "../support/fixture.js";

export { test } from "../remote/fixture.js";

/** `held` is shell text that blocks, without reading the terminal, until `release()`. */
export function gate(place, name) {
  const path = join(place.root, `${name}.fifo`);
  execFileSync("mkfifo", [path]);
  return { held: `read _ < ${path}`, release: () => writeFile(path, "\n") };
}

export const hasEnded = (terminals, name) =>
  eventually(async () => expect((await (await terminals.get(name)).info()).status).toBe("exited"));

export async function killEngine(place) {
  const { enginePid } = await place.json(["status"]);
  process.kill(enginePid, "SIGKILL");
  await eventually(() => expect(isAlive(enginePid)).toBe(false));
}
