// Calls into the C library, for what Node lacks.
import { constants } from "node:os";
import koffi from "koffi";
import { ABI } from "./abi.js";

let library: ReturnType<typeof koffi.load> | undefined;

/** Looks a function up at once, and throws if this system lacks it. */
export function lookUp(declaration: string): ReturnType<NonNullable<typeof library>["func"]> {
  library ??= koffi.load(ABI.library);
  return library.func(declaration);
}

/** Declares a function that is looked up at its first call, so that any back end can be imported on any system. */
export function cFunction(declaration: string): (...args: unknown[]) => number {
  let call: ReturnType<typeof lookUp> | undefined;
  return (...args) => {
    call ??= lookUp(declaration);
    return call(...args);
  };
}

/** It is large enough for any structure that a call fills in. Read it before the next call. */
export const scratch = Buffer.alloc(256);

export function systemError(call: string, errno: number = koffi.errno()): Error {
  const code = Object.entries(constants.errno).find(([, value]) => value === errno)?.[0];
  return Object.assign(new Error(`${call}: ${code ?? errno}`), { code });
}
