// Real terminals with no keeper behind them: a test gives them their events.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { Terminal } from "../../src/engine/core/terminal/terminal.js";
import { StateFolder } from "../../src/store/folders.js";

const root = mkdtempSync(join(tmpdir(), "termcue-engine-"));
afterAll(() => rmSync(root, { recursive: true }));

export const folder = new StateFolder(root);
mkdirSync(folder.records, { recursive: true });

/** It takes every request, and gives each program the pid 1. */
export const keeper = { tell() {}, ask: async () => ({ pid: 1 }) };

let count = 0;

export function newTerminal(fields = {}, pid = 1) {
  const id = String(++count).padStart(8, "0");
  mkdirSync(dirname(folder.logFile(id, "plain")), { recursive: true });
  const spec = {
    id,
    name: `t${count}`,
    space: "/",
    kind: { type: "named" },
    command: "program",
    cwd: "/",
    owner: "a",
    durable: true,
    createdAt: count,
    createdBy: `key-${count}`,
    size: { cols: 40, rows: 10 },
    pipe: false,
    ...fields,
  };
  return new Terminal({ version: 1, spec }, undefined, pid, folder, keeper);
}

export function emit(terminal, event, body = "") {
  terminal.receive({ id: terminal.id, seq: terminal.progress.seq + 1, at: 0, ...event }, Buffer.from(body), true);
  return terminal;
}

export const print = (terminal, text) => emit(terminal, { kind: "output", masked: 0, logFailed: false }, text);

export const type = (terminal, text) =>
  emit(terminal, { kind: "input", tag: { key: "k", owner: "a", asked: true }, echo: false, canonical: false }, text);

export const exit = (terminal) => emit(terminal, { kind: "exit", exit: { exitCode: 0, signal: null }, leftovers: [] });

export const close = (terminal) => emit(exit(terminal), { kind: "closed" });
