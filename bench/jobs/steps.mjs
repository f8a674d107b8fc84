import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execute } from "../harness/place.mjs";
import * as projects from "./projects.mjs";

/**
 * The ten jobs, each for any driver. A step does one of four things: `run` a command, type a `line` and Enter, press
 * `keys`, or wait `until` a text appears after something that happens `outside`. It is over when the caller has been
 * shown what it `sees`, and that the program `exits` with that code. `seconds` is how long a caller expects a slow one
 * to take. `name` is the terminal's, and `check` looks at what the job left behind.
 */
export const tenJobs = (buildSeconds) => ({
  Scaffolder: {
    name: "new",
    steps: () => [
      { run: "create-vite", sees: /Project name/ },
      { line: "shop", sees: /Select a framework/ },
      { keys: ["Down", "Down", "Enter"], sees: /Select a variant/ },
      { keys: ["Enter"], sees: /Which linter/ },
      { keys: ["Enter"], sees: /Add Vite DevTools/ },
      { keys: ["Enter"], sees: /start now/ },
      { keys: ["Right", "Enter"], sees: /npm run dev/, exits: 0 },
    ],
    check: ({ dir }) => assert(existsSync(join(dir, "shop/src/App.tsx"))),
  },
  "Failing tests": {
    name: "test",
    prepare: projects.testSuite,
    steps: () => [
      { run: "vitest run", seconds: 10, sees: /export one invoice[\s\S]*expected 500 to be 200/, exits: 1 },
    ],
  },
  "Noisy install": {
    name: "pip",
    prepare: projects.wheels,
    steps: () => [
      {
        run: "python3 -m pip install --no-index -f wheels -t lib shop",
        seconds: 10,
        sees: /Successfully installed/,
        exits: 0,
      },
    ],
    check: ({ dir }) => assert(existsSync(join(dir, "lib/shop.py"))),
  },
  "Dev server": {
    name: "dev",
    prepare: projects.site,
    steps: ({ port }) => [
      { run: `vite --host 127.0.0.1 --port ${port}`, sees: new RegExp(`(127.0.0.1:|listening on port )${port}`) },
      {
        outside: async () => (await fetch(`http://127.0.0.1:${port}/main.js`)).text(),
        until: "error",
        sees: /Failed to resolve import "\.\/basket\.js"/,
      },
      { keys: ["Ctrl+C"], exits: "somehow" },
    ],
  },
  Debugger: {
    name: "gdb",
    prepare: projects.crashingProgram,
    steps: () => [
      { run: "gdb -q shop", sees: /\(gdb\)/ },
      { line: "run", seconds: 2, sees: /SIGSEGV[\s\S]*item->price/ },
      { line: "bt", sees: /main \(\) at shop\.c:14/ },
      { line: "info locals", sees: /sum = 775/ },
      { line: "quit", sees: /Quit anyway/ },
      { line: "y", exits: 0 },
    ],
  },
  REPL: {
    name: "py",
    prepare: projects.orders,
    steps: () => [
      { run: "python3 -q", sees: />>>/ },
      { line: "import json; orders = json.load(open('orders.json')); len(orders)", sees: /\b96\b/ },
      { line: "orders[0]", sees: /'item': 'account'/ },
      { line: "sum(o['cost'] for o in orders)", sees: /KeyError: 'cost'/ },
      { line: "sum(o['price'] for o in orders)", sees: /41520/ },
      { line: "exit()", exits: 0 },
    ],
  },
  "Interactive rebase": {
    name: "git",
    fullScreen: true,
    prepare: projects.history,
    steps: () => [
      { run: "git rebase -i HEAD~4", sees: /pick \w+ (# )?Fix a typo/ },
      { line: ":3s/pick/fixup/", sees: /fixup \w+ (# )?Fix a typo/ },
      { line: ":wq", sees: /Successfully rebased/, exits: 0 },
    ],
    async check({ dir, env }) {
      const { stdout } = await execute("git", ["log", "--format=%s"], { cwd: dir, env });
      assert.equal(stdout, "Add refunds\nAdd coupons\nAdd the basket\nStart\n");
    },
  },
  Editor: {
    name: "vim",
    fullScreen: true,
    prepare: projects.settings,
    steps: () => [
      { run: "vim shop.ini", sees: /account_timeout/ },
      { line: "/payment_timeout", sees: /payment_timeout = 30/ },
      { line: ":s/30/90/", sees: /payment_timeout = 90/ },
      { line: ":wq", exits: 0 },
    ],
    check: ({ dir }) => assert.match(readFileSync(join(dir, "shop.ini"), "utf8"), /payment_timeout = 90/),
  },
  Pager: {
    name: "log",
    fullScreen: true,
    prepare: projects.serverLog,
    steps: () => [
      { run: "less server.log", sees: / 1000 took/ },
      { line: "/ERROR", sees: /refused order 7731/ },
      { keys: ["Up", "Up", "Up"], sees: / 1597 took/ },
      { keys: ["G"], sees: / 1959 took/ },
      { keys: ["q"], exits: 0 },
    ],
  },
  "Long quiet build": {
    name: "make",
    prepare: (folder) => projects.slowBuild(folder, buildSeconds),
    steps: () => [{ run: "make", seconds: buildSeconds + 5, sees: /Built shop/, exits: 0 }],
    check: ({ dir }) => assert(existsSync(join(dir, "shop"))),
  },
});
