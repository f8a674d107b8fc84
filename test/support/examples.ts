import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN, execute, ROOT } from "./fixture.js";

/** Runs each `termcue … # text` line of a page's sh blocks, in order, and checks that its output holds that text. */
export async function runExamples(place, page) {
  const bin = join(place.root, "bin");
  mkdirSync(bin, { recursive: true });
  writeFileSync(join(bin, "termcue"), `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n`, { mode: 0o755 });
  const blocks = readFileSync(join(ROOT, page), "utf8").match(/```sh\n.*?```/gs) ?? [];
  const examples = [...blocks.join("\n").matchAll(/^(termcue .*?) {2,}# (.*)$/gm)];
  for (const [, command, promised] of examples) {
    const { stdout, stderr } = await execute("bash", ["-c", command], {
      cwd: place.dir,
      env: { ...process.env, PATH: `${bin}:${process.env.PATH}` },
    });
    expect(stdout + stderr, command).toContain(promised);
  }
  return examples.length;
}
