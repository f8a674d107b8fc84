// The keeper's process. It tells the caller that started it how that went, in one line of JSON on standard output.
import { writeSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../protocol/version.js";
import { StateFolder } from "../store/folders.js";
import { EngineProcess } from "./engine-process.js";

const folder = new StateFolder(process.argv[2] as string);
const engine = new EngineProcess(folder);

async function main(): Promise<void> {
  process.umask(0o077);
  // The engine takes longest to start, so it starts before serve.ts loads the native modules and takes the lock. That
  // saves a tenth of the first call. A keeper that loses the lock ends its engine, which has touched nothing yet.
  // If the engine fails, the first caller that asks for it is told.
  const own = { node: process.execPath, script: join(import.meta.dirname, "engine.cjs"), version: VERSION };
  engine.start(own).catch(() => {});
  const { serve } = await import("./serve.js");
  if (!(await serve(folder, engine))) giveUp({});
  // A fault in one request must not take every program down with it.
  process.on("uncaughtException", (error) => console.error(error));
  process.stderr.on("error", () => {});
  writeSync(1, "{}\n");
}

function giveUp(outcome: object): never {
  engine.kill();
  writeSync(1, `${JSON.stringify(outcome)}\n`);
  process.exit(0);
}

main().catch((error) => giveUp({ error: folder.explain(error) }));
