// Bulk output from real programs, recorded through a terminal when the benchmark runs.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join("\n");

const SLOPPY_C = times(
  300,
  (n) =>
    `int check_${n}(int limit, char *name) {\n\tint unused_${n};\n\tunsigned count = ${n};\n\tif (limit < count) printf("%d\\n", name);\n}`,
);
const TESTS = `import { expect, test } from "vitest";\n${times(
  600,
  (n) =>
    `test("order ${n} keeps its total after a refund", () => expect({ total: ${n} }).toEqual({ total: ${n % 50 ? n : -1} }));`,
)}`;

export const RECORDINGS = {
  compiler: {
    title: "gcc's warnings",
    files: { "shop.c": `#include <stdio.h>\n${SLOPPY_C}` },
    command: "gcc -Wall -Wextra -c shop.c",
    shows: "warning",
  },
  tests: {
    title: "Vitest's report",
    files: { "shop.test.js": TESTS },
    // With CI set it prints no status lines that it would redraw, so each recording is like the last.
    command: `CI=1 FORCE_COLOR=1 node "$ROOT/node_modules/vitest/vitest.mjs" run --reporter=verbose`,
    shows: "AssertionError",
  },
  "git-log": { title: "git log -p --color", command: 'git -C "$ROOT" log -p --color -100', shows: "diff --git" },
};

/** Programs on which nothing was tuned. */
export const UNSEEN = {
  ls: { title: "ls -lR --color", command: "ls -lR --color=always /usr/share /usr/lib | head -60000", shows: "total" },
  "grep-colour": { title: "grep -rn --color", command: 'grep -rn --color=always const "$ROOT/src"', shows: "engine" },
  objdump: { title: "objdump -d", command: 'objdump -d "$(command -v bash)" | head -60000', shows: "ret" },
  vim: {
    title: "vim paging through code",
    // Without its questions to the terminal, whose answers would land in the logs.
    command: `vim -Nu NONE -i NONE -n --cmd 'set t_RV= t_u7= t_RB= t_RF= t_RC= t_RS=' -c 'syntax on' "$ROOT/package-lock.json" \
      -c 'for page in range(100) | execute "normal \\<C-f>" | redraw | endfor' -c quit`,
    shows: "integrity",
    fullScreen: true,
    target: 1.3,
  },
};

/** What the program wrote, without the carriage returns that the terminal added and will add again. */
export async function record({ files = {}, command, shows }, terminals, place) {
  const cwd = join(place.dir, "recording");
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const reply = await terminals.run(command, { cwd, timeoutMs: 120_000, mask: false, env: { ROOT } });
  const { logs } = await terminals.get(reply.name);
  const text = readFileSync(logs.raw, "utf8").replaceAll("\r\n", "\n");
  if (reply.cue !== "exit" || !text.includes(shows)) throw new Error(`${command} gave: ${reply.output.slice(-500)}`);
  return text;
}
