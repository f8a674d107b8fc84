import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { execute, ROOT, test } from "../support/fixture.js";

test.for([
  ["an import from a higher folder", { "keeper/a.ts": "../engine/b.js" }, "keeper/a.ts: may not import engine/b.js"],
  [
    "an import from a higher layer of the engine",
    { "engine/core/waits/a.ts": "../../supervision/b.js" },
    "engine/core/waits/a.ts: may not import engine/supervision/b.js",
  ],
  [
    "a back end's import",
    { "keeper/a.ts": "../platform/linux/b.js" },
    "keeper/a.ts: may not import platform/linux/b.js",
  ],
  ["a cycle", { "hub/a.ts": "./b.js", "hub/b.ts": "./a.js" }, "A cycle: hub/a.ts -> hub/b.ts -> hub/a.ts"],
  ["a file in no layer", { "engine/a.ts": "node:fs" }, "engine/a.ts: it has no place in the table of layers"],
])("the import check refuses %s", async ([, files, fault], { place }) => {
  for (const [file, imported] of Object.entries(files)) {
    mkdirSync(dirname(join(place.dir, file)), { recursive: true });
    writeFileSync(join(place.dir, file), `import type { X } from "${imported}";\n`);
  }
  const { status, stderr } = await execute(process.execPath, [join(ROOT, "scripts/check-imports.mjs"), place.dir]);
  expect([status, stderr]).toEqual([1, `${fault}\n`]);
});
