import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { constants as os } from "node:os";
import { join } from "node:path";
import * as nodePty from "@lydell/node-pty";
import { errnoOf, quote, TermcueError } from "../protocol/errors.js";
import type { Exit, Launch, Size } from "../protocol/keeper.js";
import { usesProc } from "../store/confinement.js";
import { closeOnExec, createPipe, reap, setInputModes, spawnOn } from "./libc.js";
import { MARKER } from "./system/system.js";

export interface Child {
  pid: number;
  /** The master side of the terminal, or the reading end of the pipe. */
  fd: number;
  /** The keeper holds the terminal's other side too: to see unread input, and so that no output is lost to a hang-up. */
  slave?: number;
  device: string;
}

type OnExit = (code: number, signal: number) => void;

/**
 * node-pty's native half, which is why its version is pinned. Its JavaScript half loses the end of the output to a
 * slow reader and spins on a full terminal, so the keeper reads and writes the descriptor itself.
 */
interface Native {
  fork(...args: [string, string[], string[], string, number, number, number, number, boolean, string, OnExit]): {
    pid: number;
    fd: number;
    pty: string;
  };
  open(cols: number, rows: number): { master: number; slave: number; pty: string };
  resize(fd: number, cols: number, rows: number, width: number, height: number): void;
}

const { native } = nodePty as unknown as { native: Native };

const unreaped = new Map<number, OnExit>();
process.on("SIGCHLD", () => {
  for (const [pid, onExit] of unreaped) {
    const status = reap(pid);
    if (status && unreaped.delete(pid)) onExit(status.code, status.signal);
  }
});

/** The portable tier starts programs as macOS must, so that its tests cover that way too. */
const spawnInTerminal = usesProc() ? openAndSpawn : forkInTerminal;

export function spawnChild(launch: Launch, onExit: (exit: Exit) => void): Child {
  const env = Object.entries({ ...launch.env, [MARKER]: launch.id }).map(([name, value]) => `${name}=${value}`);
  const exited: OnExit = (code, signal) => onExit(exitOf(code, signal));
  const umask = process.umask(launch.umask);
  try {
    return launch.size ? spawnInTerminal(launch, launch.size, env, exited) : spawnWithPipe(launch, env, exited);
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOEXEC") {
      throw new TermcueError("commandNotFound", `The system cannot run ${quote(launch.file)}. Check its #! line.`);
    }
    const remedy = "The system may be out of terminals, processes or descriptors: end some with `termcue kill`.";
    throw new TermcueError("resourceLimit", `Cannot start the program (${(error as Error).message}). ${remedy}`);
  } finally {
    process.umask(umask);
  }
}

export function resizeTerminal(master: number, { cols, rows }: Size): void {
  native.resize(master, cols, rows, 0, 0);
}

/** Linux only. A fork copies the keeper and adds a thread to it, so that each terminal would slow the next one's start. */
function openAndSpawn(launch: Launch, { cols, rows }: Size, env: string[], onExit: OnExit): Child {
  const { master, slave, pty } = native.open(cols, rows);
  const startAs = (program: Launch): Child => ({
    pid: start(program, pty, env, onExit),
    fd: master,
    slave,
    device: pty,
  });
  try {
    [master, slave].forEach(closeOnExec);
    setInputModes(slave);
    try {
      return startAs(launch);
    } catch (error) {
      if (errnoOf(error) !== "ENOEXEC") throw error;
      // A script without a #! line, which `execvp` would give to the shell.
      return startAs({ ...launch, file: "/bin/sh", args: [launch.file, ...launch.args] });
    }
  } catch (error) {
    for (const fd of [master, slave]) closeSync(fd);
    throw error;
  }
}

function forkInTerminal({ file, args, cwd }: Launch, { cols, rows }: Size, env: string[], onExit: OnExit): Child {
  const { pid, fd, pty } = native.fork(file, args, env, cwd, cols, rows, -1, -1, true, spawnHelper(), onExit);
  closeOnExec(fd);
  try {
    return { pid, fd, slave: openSync(pty, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK), device: pty };
  } catch (error) {
    closeSync(fd);
    throw error;
  }
}

function spawnWithPipe(launch: Launch, env: string[], onExit: OnExit): Child {
  const pipe = createPipe();
  try {
    return { pid: start(launch, pipe.write, env, onExit), fd: pipe.read, device: `pipe:[${fstatSync(pipe.read).ino}]` };
  } catch (error) {
    closeSync(pipe.read);
    throw error;
  } finally {
    closeSync(pipe.write);
  }
}

function start({ file, args, cwd }: Launch, target: string | number, env: string[], onExit: OnExit): number {
  process.chdir(cwd);
  try {
    const pid = spawnOn(target, file, args, env);
    unreaped.set(pid, onExit);
    return pid;
  } finally {
    process.chdir("/");
  }
}

/** On macOS node-pty starts programs through a small program of its own. */
function spawnHelper(): string {
  if (process.platform !== "darwin") return "";
  const fromPty = createRequire(createRequire(import.meta.filename).resolve("@lydell/node-pty"));
  const target = `darwin-${process.arch}`;
  return join(fromPty.resolve(`@lydell/node-pty-${target}`), "../../prebuilds", target, "spawn-helper");
}

function exitOf(code: number, signal: number): Exit {
  if (!signal) return { exitCode: code, signal: null };
  const name = Object.entries(os.signals).find(([, number]) => number === signal)?.[0];
  return { exitCode: 128 + signal, signal: name ?? String(signal) };
}
