// The files that the jobs work on. Each function fills an empty folder.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execute } from "../harness/place.mjs";

const NOUNS = "account address basket coupon customer invoice order payment product refund review shipment".split(" ");
const VERBS = "create read update delete list search export import".split(" ");
const PAIRS = NOUNS.flatMap((noun) => VERBS.map((verb) => [noun, verb]));

export function write(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
}

/** 96 tests in 12 files, of which one fails. */
export function testSuite({ dir }) {
  const test = (noun, verb) =>
    `test("can ${verb} one ${noun}", () => {\n  const status = ${noun + verb === "invoiceexport" ? 500 : 200};\n  expect(status).toBe(200);\n});\n`;
  write(dir, {
    "vitest.config.mjs": "export default { test: { globals: true, maxWorkers: 1, isolate: false } };\n",
    ...Object.fromEntries(
      NOUNS.map((noun) => [`test/${noun}.test.js`, VERBS.map((verb) => test(noun, verb)).join("\n")]),
    ),
  });
}

const MAKE_WHEELS = `
import sys, zipfile
for name in ["shop", *sys.argv[1:]]:
    needs = "".join(f"Requires-Dist: {each}>=1.0\\n" for each in sys.argv[1:] if name == "shop")
    with zipfile.ZipFile(f"wheels/{name}-1.4.2-py3-none-any.whl", "w") as wheel:
        info = f"{name}-1.4.2.dist-info"
        wheel.writestr(f"{name}.py", "")
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\\nName: {name}\\nVersion: 1.4.2\\n{needs}")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(f"{info}/RECORD", "")
`;

/** A package with 48 dependencies. */
export async function wheels({ dir }) {
  mkdirSync(join(dir, "wheels"));
  const names = PAIRS.filter((_, at) => at % 2 === 0).map((pair) => pair.join("_"));
  await execute("python3", ["-c", MAKE_WHEELS, ...names], { cwd: dir });
}

/** A page whose script imports a file that is not there. */
export function site({ dir }) {
  write(dir, {
    "index.html": '<script type="module" src="/main.js"></script>\n',
    "main.js": 'import { total } from "./basket.js";\n\ndocument.body.append(total());\n',
  });
}

const CRASH = `#include <stdio.h>

struct item { const char *name; int price; struct item *next; };

static int total(struct item *item, int count) {
  int sum = 0;
  for (int at = 0; at <= count; at++, item = item->next)
    sum += item->price;
  return sum;
}

int main(void) {
  struct item tea = {"tea", 450, NULL}, jam = {"jam", 325, &tea};
  printf("%d\\n", total(&jam, 2));
}
`;

export async function crashingProgram({ dir }) {
  write(dir, { "shop.c": CRASH });
  await execute("gcc", ["-g", "-o", "shop", "shop.c"], { cwd: dir });
}

export function orders({ dir }) {
  const rows = PAIRS.map(([item], id) => ({ id, item, price: 100 + id * 7 }));
  write(dir, { "orders.json": JSON.stringify(rows) });
}

export async function history({ dir, env }) {
  const git = (...args) => execute("git", args, { cwd: dir, env });
  await git("init", "-b", "main");
  for (const setting of ["user.name=Ada", "user.email=ada@example.com", "core.editor=vim"])
    await git("config", ...setting.split("="));
  for (const [at, subject] of ["Start", "Add the basket", "Add coupons", "Fix a typo", "Add refunds"].entries()) {
    write(dir, { [`${at}.txt`]: subject });
    await git("add", ".");
    await git("commit", "-m", subject);
  }
}

export function settings({ dir }) {
  const section = (noun, at) =>
    `[${noun}]\nurl = http://localhost:${8000 + at}/${noun}\n${noun}_timeout = 30\nretries = 3\npool_size = ${4 + at}\nlog_level = info\n`;
  write(dir, { "shop.ini": NOUNS.map(section).join("\n") });
}

/** 960 lines, of which one is an error. */
export function serverLog({ dir }) {
  const line = (at) => {
    const [noun, verb] = PAIRS[(at * 37) % PAIRS.length];
    const time = new Date(at * 1700).toISOString().slice(11, 19);
    if (at === 600) return `${time} ERROR payment gateway refused order 7731`;
    return `${time} INFO ${verb} ${noun} ${1000 + at} took ${(at * 13) % 90} ms`;
  };
  write(dir, { "server.log": `${Array.from({ length: 960 }, (_, at) => line(at)).join("\n")}\n` });
}

/** A sleep stands for the long link, so that the build is as long on every machine. */
export function slowBuild({ dir }, seconds) {
  write(dir, {
    "shop.c": CRASH,
    Makefile: `shop: shop.o\n\t@sleep ${seconds}\n\tgcc -o shop shop.o\n\t@echo Built shop\nshop.o: shop.c\n\tgcc -O2 -c shop.c\n`,
  });
}
