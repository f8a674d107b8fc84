// Builds the parts of requests that come from the caller's process and from JavaScript values.
import { TermcueError } from "../protocol/errors.js";
import type { Marks } from "../protocol/keeper.js";
import type { LaunchRequest, Pattern } from "../protocol/requests.js";
import { ORIGIN_VARIABLE } from "../protocol/tasks.js";

export function ownMarks(): Marks {
  return { terminal: process.env.TERMCUE_TERMINAL, origin: process.env[ORIGIN_VARIABLE] };
}

/** A program gets the environment and umask that its caller has at the time of the call. */
export function launchOf(wanted: Omit<LaunchRequest, "callerEnv" | "umask">): LaunchRequest {
  return { ...wanted, callerEnv: { ...process.env } as Record<string, string>, umask: process.umask() };
}

/** One string goes to a shell; an array is the literal arguments. */
export function commandFields(command: string | string[] | undefined): Pick<LaunchRequest, "command" | "argv"> {
  return Array.isArray(command) ? { argv: command } : { command };
}

export function patternOf(pattern: string | RegExp): Pattern {
  if (typeof pattern === "string") return { source: pattern };
  if (typeof pattern?.source === "string") return { source: pattern.source, flags: pattern.flags };
  throw new TermcueError("invalidPattern", "A pattern must be a string or a regular expression.");
}
