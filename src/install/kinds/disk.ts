// Careful reading and writing of files that are the person's.
import { accessSync, constants, existsSync, lstatSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { TermcueError } from "../../protocol/errors.js";

export const conflict = (reason: string): TermcueError => new TermcueError("installConflict", reason);

export function readIfPresent(path: string): Buffer | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  const target = statSync(path, { throwIfNoEntry: false });
  if (!target) throw conflict("It is a link to a file that does not exist. Mend or remove the link.");
  if (!target.isFile()) throw conflict("It is not a regular file. Move it away.");
  return readFileSync(path);
}

/** Replacing a file by a rename would get past its being read-only, so that is looked at first. */
export function requireWritable(path: string): void {
  if (!existsSync(path)) requireWritable(dirname(path));
  else if (statSync(path).mode & 0o200) accessSync(path, constants.W_OK);
  else throw conflict("It is read-only, or its folder is. Make it writable, or edit it yourself.");
}

/** Replaces a file in one step, through a link to it, and keeps its owner and mode. `mode` is for a new file. */
export function writeAtomically(path: string, text: string, mode?: number): void {
  writeFileAtomic.sync(path, "", {
    mode: existsSync(path) ? undefined : mode,
    // The library takes a short write, as on a full disk, for a whole one. Node's own call does not.
    tmpfileCreated: (temporary) => writeFileSync(temporary, text),
  });
}
