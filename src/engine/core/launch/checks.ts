import { accessSync, closeSync, constants, openSync, readSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { errnoOf, quote, TermcueError } from "../../../protocol/errors.js";
import type { Size } from "../../../protocol/keeper.js";
import { KiB, LIMITS } from "../../../protocol/limits.js";

/** Linux takes no longer argument or variable. */
const ARGUMENT_BYTES = 128 * KiB - 1;

/** Files go by id, so a name only has to be fit to show and to pass as an argument. */
export function checkName(name: string): void {
  if (name.trim() !== "" && name.length <= LIMITS.nameLength && !/^-|[\p{Cc}\p{Cf}\p{Cs}]/u.test(name)) return;
  const rule = `Use 1 to ${LIMITS.nameLength} printable characters, not starting with a dash.`;
  throw new TermcueError("invalidName", `${quote(name)} cannot name a terminal. ${rule}`);
}

export function checkSize({ cols, rows }: Size): Size {
  const principal = (value: number, min: number, max: number): boolean =>
    Number.isInteger(value) && value >= min && value <= max;
  if (principal(cols, 2, LIMITS.cols) && principal(rows, 1, LIMITS.rows)) return { cols, rows };
  const rule = `Use 2 to ${LIMITS.cols} columns and 1 to ${LIMITS.rows} rows.`;
  throw new TermcueError("invalidSize", `A terminal cannot be ${cols}×${rows}. ${rule}`);
}

export function checkDirectory(path: string): void {
  let cause = "is not a directory";
  try {
    accessSync(path, constants.X_OK);
    if (statSync(path).isDirectory()) return;
  } catch (error) {
    cause = errnoOf(error) === "ENOENT" ? "does not exist" : `cannot be entered (${errnoOf(error)})`;
  }
  throw new TermcueError(
    "directoryNotFound",
    `The working directory ${quote(path)} ${cause}. Create it, or name another.`,
  );
}

export function checkArguments(words: string[]): void {
  if (words.some((word) => word.includes("\0"))) {
    throw new TermcueError("invalidRequest", "A command cannot hold a NUL character. Remove it.");
  }
  if (words.some((word) => word.length * 3 > ARGUMENT_BYTES && Buffer.byteLength(word) > ARGUMENT_BYTES)) {
    throw new TermcueError("resourceLimit", "A command, argument or variable is over 128 KiB. Put it in a file.");
  }
}

export function findProgram(name: string, path: string | undefined, cwd: string): string | undefined {
  const folders = name.includes("/") ? [""] : (path ?? "/usr/local/bin:/usr/bin:/bin").split(":");
  return folders.map((folder) => resolve(cwd, folder, name)).find(isExecutable);
}

export function requireProgram(name: string, path: string | undefined, cwd: string): string {
  const found = findProgram(name, path, cwd);
  const interpreter = found && interpreterOf(found);
  if (interpreter && !isExecutable(resolve(cwd, interpreter))) {
    const cause = `${quote(name)} needs ${quote(interpreter)}, which is not there`;
    throw new TermcueError("commandNotFound", `${cause}. Mend its #! line, which must not end in a carriage return.`);
  }
  if (found) return found;
  const cause = name.includes("/") ? "is not an executable file" : "was not found on the caller's PATH";
  throw new TermcueError("commandNotFound", `${quote(name)} ${cause}. Check the name, or install the program.`);
}

function interpreterOf(file: string): string | undefined {
  try {
    const [fd, start] = [openSync(file, "r"), Buffer.alloc(256)];
    readSync(fd, start);
    closeSync(fd);
    return /^#![ \t]*([^ \t\n\0]+)/.exec(start.toString())?.[1];
  } catch {
    // A program may be executable and not readable.
    return undefined;
  }
}

function isExecutable(file: string): boolean {
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
