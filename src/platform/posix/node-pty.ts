// The only file that uses node-pty. It uses just the native half, which is not public, so the version is pinned.
// The JavaScript half loses the end of the output to a slow reader and spins on a full terminal. The native `fork`
// is not used either: it copies the whole keeper, and keeps a thread for each program.
import * as nodePty from "@lydell/node-pty";
import type { Size } from "../../protocol/keeper.js";

const { native } = nodePty as unknown as {
  native: {
    open(cols: number, rows: number): { master: number; slave: number; pty: string };
    resize(fd: number, cols: number, rows: number, width: number, height: number): void;
  };
};

export function openPty({ cols, rows }: Size): { master: number; slave: number; device: string } {
  const { master, slave, pty } = native.open(cols, rows);
  return { master, slave, device: pty };
}

export function resizePty(master: number, { cols, rows }: Size): void {
  native.resize(master, cols, rows, 0, 0);
}
