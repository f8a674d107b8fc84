import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { quote } from "../protocol/errors.js";

/** The folder that a variable names, or else `fallback`, which is relative to the home folder. */
export function folderFrom(variable: string, fallback: string): string {
  const value = process.env[variable]?.replace(/^~(?=\/|$)/, homedir);
  // The XDG specification says to ignore a relative path.
  return value && (isAbsolute(value) || !variable.startsWith("XDG_")) ? resolve(value) : resolve(homedir(), fallback);
}

/** Holds the installer's record and what hosts start. Unlike the state folder, it is the same for every caller. */
export const dataFolder = (): string => join(folderFrom("XDG_DATA_HOME", ".local/share"), "termcue");

export const launcherPath = (): string => join(homedir(), ".local/bin/termcue");

export const pathFolders = (): string[] => (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);

export const onPath = (program: string): boolean => pathFolders().some((folder) => existsSync(join(folder, program)));

/** Follows the links in as much of a path as exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** A path as a person reads it. One that could drive their terminal is quoted. */
export function shown(path: string): string {
  const short = path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;
  return /\p{C}/u.test(short) ? quote(short) : short;
}
