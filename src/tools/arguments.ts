// The arguments that several verbs share.
import type { CallOptions } from "../client/client.js";
import { launchOf } from "../client/requests.js";
import { quote, TermcueError } from "../protocol/errors.js";
import { DEFAULTS } from "../protocol/limits.js";
import type { Condition, DigestMode, LaunchRequest } from "../protocol/requests.js";
import type { Context, Values } from "./verb.js";

export const NAME = { name: { type: "string", required: true, help: "The terminal's name" } } as const;

export const MAX_TOKENS = {
  maxTokens: { type: "integer", value: "N", help: `Cut longer output to fit (default ${DEFAULTS.maxTokens})` },
} as const;

export const CONDITIONS = {
  until: { type: "string", value: "TEXT", help: "Wait for this text in new output" },
  regex: { type: "string", value: "RE", help: "Wait for this JavaScript regular expression" },
  port: { type: "integer", value: "N", help: "Wait until this port accepts a connection" },
  url: { type: "string", value: "URL", help: "Wait until this URL answers" },
  idle: { type: "duration", value: "TIME", help: "Wait for this long a silence" },
  exit: { type: "boolean", help: "Wait for the program to end" },
  settled: { type: "boolean", help: "Wait until it has printed something new and gone idle" },
  gone: { type: "string", value: "TEXT", help: "Wait until this text has left the screen" },
} as const;

export const WAITING = {
  ...CONDITIONS,
  timeout: {
    type: "duration",
    value: "TIME",
    help: `Stop waiting after this long, as in 500, 5s or 2m (default ${DEFAULTS.timeoutMs / 1000}s)`,
  },
  ...MAX_TOKENS,
  digest: { type: "boolean", help: "Give a digest of any output that is too long, also with --json" },
} as const;

export const LAUNCHING = {
  command: { type: "string", help: "Shell text" },
  argv: { type: "strings", help: "A program and its literal arguments" },
  cwd: { type: "string", value: "DIR", help: "The working directory" },
  env: { type: "strings", value: "NAME=VALUE", help: "Set a variable; may be repeated" },
  shell: { type: "string", value: "SHELL", help: "Use this shell instead of bash" },
  cols: { type: "integer", value: "N", help: `The width (default ${DEFAULTS.cols})` },
  rows: { type: "integer", value: "N", help: `The height (default ${DEFAULTS.rows})` },
  noMask: { type: "boolean", help: "Show secrets, and do not replace them with asterisks" },
} as const;

export function waitingParams(
  values: Values<typeof WAITING>,
  { json }: Context,
): { condition: Condition; maxTokens?: number; digest?: DigestMode } {
  const { until, regex, port, url, idle, exit, settled, gone, maxTokens } = values;
  if (until !== undefined && regex !== undefined) {
    throw new TermcueError("invalidRequest", "A wait takes one condition. Give either text or a regular expression.");
  }
  const pattern = regex === undefined ? undefined : { source: regex, flags: "m" };
  return {
    condition: {
      until: until === undefined ? pattern : { source: until },
      port,
      url,
      quietMs: idle,
      exit,
      settled,
      gone: gone === undefined ? undefined : { source: gone },
    },
    maxTokens,
    digest: values.digest ? "always" : json ? undefined : "auto",
  };
}

export const asksForSomething = (condition: Condition): boolean =>
  Object.values(condition).some((part) => part !== undefined && part !== false);

export function waitingOptions({ timeout }: { timeout?: number }, { options }: Context): CallOptions {
  return { ...options, timeoutMs: timeout };
}

export function launchParams(values: Values<typeof LAUNCHING>, name?: string, pipe?: boolean): LaunchRequest {
  const { command, argv, cwd, shell, cols, rows, noMask } = values;
  if (command !== undefined && argv) {
    throw new TermcueError("invalidRequest", "There are two commands. Give one quoted string, or arguments after --.");
  }
  const env = (values.env ?? []).map((entry) => {
    const [, variable, value] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    if (variable === undefined)
      throw new TermcueError("invalidRequest", `${quote(entry)} sets nothing. Write NAME=VALUE.`);
    return [variable, value];
  });
  return launchOf({ name, command, argv, cwd, shell, cols, rows, pipe, mask: !noMask, env: Object.fromEntries(env) });
}
