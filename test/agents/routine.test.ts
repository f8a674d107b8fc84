import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { Briefing } from "../../src/tools/text/briefing.js";
import { purposeOf } from "../../src/tools/text/purpose.js";
import { withoutRoutine } from "../../src/tools/text/routine.js";
import { test } from "../support/mcp.js";

const times = (length, line) => Array.from({ length }, (_, at) => line(at + 1));

function write({ dir }, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text, { mode: 0o755 });
  }
}

test.for(
  Object.entries({
    build: ["make", "make -j 8 all CC=gcc", "cd test && cargo build", "pip install pytest", "cmake --build out"],
    tests: ["npm test", "npx vitest run", "make check", "npm install && pytest", "node --test", "npm run test:unit"],
    program: [
      "python3 migrate.py",
      "make deploy",
      "make && ./shop",
      "npx shop@latest",
      "docker compose up --build",
      "",
    ],
    data: [
      ...["cat build.log", "/bin/ls test", "git log --format=%s", "make | tail -50", "find . -name test", "diff a b"],
      ...["pytest -v", "make -n", "pip install --dry-run x", "docker logs build", "make; cat out", "ssh a 'cat test'"],
    ],
  }),
)("commands whose purpose is %s", ([purpose, commands]) => {
  for (const command of commands) expect(purposeOf(command), command).toBe(purpose);
});

const compiling = times(9, (at) => `   Compiling crate${at} v0.1.0`);

test.for([
  "warning: unused variable",
  "   Compiling old v0.1.0 (deprecated)",
  "     Locking 10 packages to latest compatible versions",
  "A chroot environment has been detected, udev not started.",
])("an odd line among progress stays, with the step before it: %s", (odd) => {
  const folded = [compiling[0], "[… 7 progress lines]", compiling[8]];
  expect(withoutRoutine([...compiling, odd, ...compiling], "make", true)).toEqual([...folded, odd, ...folded]);
});

test("steps that take turns fold together, and more of them stay without success", () => {
  const lines = times(3, (at) => [
    `Selecting previously unselected package lib${at}.`,
    `Preparing to unpack .../lib${at}_1.0_amd64.deb ...`,
    `Unpacking lib${at} (1.0) ...`,
  ]).flat();
  expect(withoutRoutine(lines, "make", true)).toEqual([lines[0], "[… 7 progress lines]", lines[8]]);
  expect(withoutRoutine(lines, "make", false)).toEqual([lines[0], "[… 5 progress lines]", ...lines.slice(6)]);
});

test.for([
  ["make", "Removing lib# (1.0) ..."],
  ["make", "Skipping lib#"],
  ["make", "checking for feature#... yes"],
  ["make", "    Updating crate# v1.0.0 -> v2.0.0"],
  ["make", "cc -Wall -c -o part#.o part#.c"],
  ["make", "dist/assets/page#.js   1.20 kB │ gzip: 0.61 kB"],
  ["npm test", "Processing item #"],
  ["npm test", "ok # - parses # SKIP"],
  ["npm test", "not ok # - parses"],
  ["npm test", " ✓ test/part#.test.js (8 tests | 2 skipped)"],
  ["./shop", "Processing item #"],
  ["./shop", "✓ host# is up"],
  ["./shop", "    at step# (/src/shop/main.js:1:2)"],
  ["cat log", "    at step# (/src/node_modules/a/main.js:1:2)"],
])("after %s, lines like %j all stay", ([command, shape]) => {
  const lines = times(30, (at) => shape.replace("#", at));
  expect(withoutRoutine(lines, command, true)).toEqual(lines);
});

test("a long list of what was installed is shortened, but no other long line", () => {
  const names = times(25, (at) => `lib${at}-1.0`).join(" ");
  expect(withoutRoutine([`Added ${names}`], "make", true)).toEqual([
    "Added lib1-1.0 lib2-1.0 lib3-1.0 [… 21 more] lib25-1.0",
  ]);
  expect(withoutRoutine([`Added ${names}`], "pip install 'Lib12>=1'", true)[0]).toContain(" lib12-1.0 [… 20 more]");
  expect(withoutRoutine([`Added ${names}`], "make", false)).toEqual([`Added ${names}`]);
  const others = [`Could not build ${names}`, times(40, String).join(", "), "so it goes on and on ".repeat(9).trim()];
  expect(withoutRoutine(others, "make", true)).toEqual(others);
});

test("the counts and the lines that stay account for every line, in order", () => {
  const shapes = ["Compiling a", "✓ passes", "  at f (node:fs:1:2)", "error: no", ""];
  const runs = fc.array(fc.tuple(fc.constantFrom(...shapes), fc.nat(8)));
  const accounts = (all, command, succeeded) => {
    const lines = all.flatMap(([line, length]) => Array(length).fill(line));
    let at = 0;
    for (const line of withoutRoutine(lines, command, succeeded)) {
      const hidden = Number(/^\[… (\d+)/.exec(line)?.[1] ?? 0);
      if (hidden) expect(lines.slice(at, at + hidden)).not.toContain("error: no");
      else expect(line).toBe(lines[at]);
      at += hidden || 1;
    }
    expect(at).toBe(lines.length);
  };
  fc.assert(fc.property(runs, fc.constantFrom("make", "npm test"), fc.boolean(), accounts), { seed: 1 });
});

test("a test run keeps its failure, its skip and the project's frame", async ({ host, place }) => {
  write(place, {
    "a.test.js": `for (let at = 0; at < 25; at++)
      require("node:test")("reports error " + at, { skip: at === 6 }, () => require("assert").notEqual(at, 17));`,
  });
  const reply = await (await host()).text("run", { command: `${process.execPath} --test`, cwd: place.dir });
  expect(reply).toMatch(/^\[… 5 passing lines\]\n✔ reports error 5 .*\n.* error 6 .*SKIP\n\[… 9 passing lines\]/);
  expect(reply).toMatch(/17 != 17\n.*a\.test\.js:2:.*\n.*node:.*\n\[… \d+ library frames\]/);
  expect(reply).toMatch(/\n\[exit 1; all of it: read run-\d+ lines=1:\]$/);
});

test("a build keeps its warning, the named call gives the rest, and reading gives all", async ({
  host,
  place,
  needs,
}) => {
  needs("make");
  needs("gcc");
  const parts = times(20, (at) => `part${at}`);
  write(place, {
    ...Object.fromEntries(parts.map((part) => [`${part}.c`, `void ${part}(void) {}\n`])),
    "part12.c": "void part12(void) { int spare; }\n",
    Makefile: `all: ${parts.join(".o ")}.o\n%.o: %.c\n\t@echo Building C object $@ | tee -a log\n\t@gcc -Wall -c $<\n`,
  });
  const { text } = await host();
  const cwd = place.dir;
  await text("open", { name: "sh", cwd });
  await text("run", { in: "sh", command: "seq 50", cwd });
  const reply = await text("run", { in: "sh", command: "make", cwd });
  expect(reply).toMatch(
    /part1\.o\n\[… 10 progress lines\]\n.*part12\.o\n.*unused variable.*part20\.o\n\[done: exit 0/s,
  );
  const [, name, lines] = /all of it: read (\S+) lines=(\S+)\]$/.exec(reply);
  const rest = await text("read", { name, lines });
  expect([rest.match(/Building/g).length, /:50$/m.test(rest)]).toEqual([20, false]);

  const whole = [
    await text("run", { command: "cat log", cwd }),
    await text("send", { name: "sh", text: "make -B" }),
    (await place.cli(["run", "make -B"])).stdout,
    await (await host(["--tools", "exec"])).text("exec_command", { cmd: "make -B", login: false }),
  ];
  for (const each of whole) expect(each.match(/Building/g)).toHaveLength(20);
});

test("a wait goes on folding a build, unless that saves little", async ({ host, place }) => {
  write(place, {
    "tool.sh": "seq -f 'Fetching part %g' 6; echo half; read <go; seq -f 'Fetching part %g' 90",
  });
  const { text } = await host();
  const cwd = place.dir;
  await text("run", { command: "mkfifo go", cwd });
  expect(await text("open", { name: "job", command: "bash tool.sh install", until: "half\n", cwd })).toMatch(
    /^(Fetching part \d\n){6}half\n\[match/,
  );
  await text("run", { command: "echo >go", cwd });
  expect(await text("wait", { name: "job" })).toBe(
    "Fetching part 1\n[… 88 progress lines]\nFetching part 90\n[exit 0; all of it: read job lines=8:]",
  );
});

test("a question gets no advice that the tools give already, but a password does", async ({ host, place }) => {
  const { text } = await host();
  const command = "read -p 'One? '; read -p 'Two? '; read -sp 'Password: '";
  expect(await text("open", { name: "form", command, cwd: place.dir })).toMatch(/^\[input\?? at "One\?"\]$/);
  expect(await text("send", { name: "form", text: "a" })).toMatch(/^\[input\?? at "Two\?"\]$/);
  expect(await text("send", { name: "form", text: "b" })).toMatch(/^\[secret.*Next: ask form\]$/);
});

test("a menu loses its rail, and a tree or a table keeps its lines", () => {
  const tidy = (reply, text) => new Briefing().tidy(reply, text.split("\n")).join("\n");
  const menu = "\n┌  Setup\n│\n◆  Colour?\n│  ● Red\n│  ○ Blue\n└";
  expect(tidy({ cue: "input" }, menu)).toBe("Setup\n◆  Colour?\n● Red\n○ Blue");
  expect(tidy({ cue: "exit" }, menu)).toBe(menu.trimStart());
  for (const drawing of ["├── a\n│   └── b\n└── c", "├─ a\n│  └─ b\n└─ c", "┌───┐\n│ 1 │\n└───┘"])
    expect(tidy({ cue: "input" }, drawing)).toBe(drawing);
});
