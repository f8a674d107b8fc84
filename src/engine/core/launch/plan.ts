import { randomBytes } from "node:crypto";
import { basename, resolve } from "node:path";
import { Masker } from "../../../masking/masker.js";
import { TermcueError } from "../../../protocol/errors.js";
import type { Launch } from "../../../protocol/keeper.js";
import { DEFAULTS } from "../../../protocol/limits.js";
import type { LaunchRequest } from "../../../protocol/requests.js";
import type { Secret } from "../../../protocol/secrets.js";
import { notAnOption, shellQuote } from "../../../protocol/shell-quote.js";
import type { StateFolder } from "../../../store/folders.js";
import type { Call } from "../call.js";
import type { ShellKind } from "../terminal/shell.js";
import type { TerminalSpec } from "../terminal/state.js";
import { checkArguments, checkDirectory, checkSize, findProgram, requireProgram } from "./checks.js";
import { environmentFor } from "./environment.js";
import { secretsOfLaunch } from "./secrets.js";
import { shellStart } from "./shell-start.js";

/** `personal`: a person's own, which gets their usual shell, is not masked, and is out of agents' reach. */
type PersonalLaunch = LaunchRequest & { personal?: boolean };

export interface Plan {
  spec: Omit<TerminalSpec, "name" | "space" | "kind">;
  launch: Launch;
}

export const randomWord = (): string => randomBytes(8).readBigUInt64BE().toString(36).padStart(8, "0").slice(-8);

/** Checks a request to start a program, and works out exactly what the keeper should run. */
export function planLaunch(request: PersonalLaunch, oneShot: boolean, call: Call, folder: StateFolder): Plan {
  const { command, argv, pipe = false, umask, personal } = request;
  const size = checkSize({ cols: request.cols ?? DEFAULTS.cols, rows: request.rows ?? DEFAULTS.rows });
  const cwd = resolve(call.scope.cwd, request.cwd ?? "");
  checkDirectory(cwd);
  let env = environmentFor(request.callerEnv, request.env ?? {}, cwd, personal === true);
  const unmasked = request.mask === false || undefined;
  const secrets = unmasked || personal ? [] : secretsOfLaunch(request, env);
  if (!argv && !command?.trim() && (oneShot || pipe || command !== undefined)) {
    throw new TermcueError("invalidRequest", "The command is empty. Give one, or open a shell by leaving it out.");
  }

  const named = argv?.[0] ?? request.shell ?? (personal ? env.SHELL || undefined : undefined);
  const file = named === undefined ? defaultShell(env.PATH, cwd) : requireProgram(named, env.PATH, cwd);
  let args = argv?.slice(1) ?? (command === undefined ? ["-i"] : commandArguments(file, command));
  const kind = !personal && !argv && command === undefined ? shellKind(file) : undefined;
  const shell = kind && { kind, nonce: randomWord() };
  if (shell) ({ args, env } = shellStart(shell.kind, shell.nonce, env, folder));
  checkArguments([...args, ...Object.values(env)]);

  const id = randomWord();
  const { owner, durable } = call.caller;
  const listed = commandOf(request, secrets);
  const isPlain = listed === commandOf(request, []) && !request.label && Object.keys(request.env ?? {}).length === 0;
  return {
    spec: {
      id,
      command: listed ?? basename(file),
      relaunch:
        isPlain && !personal
          ? { argv, shell: request.shell, interactive: listed === undefined || undefined }
          : undefined,
      cwd,
      size,
      pipe,
      shell,
      owner,
      durable,
      createdAt: Date.now(),
      createdBy: call.key,
      unmasked,
    },
    launch: { id, file, args, env, cwd, umask, secrets, callerPid: call.caller.pid, size: pipe ? undefined : size },
  };
}

/** The command as it is listed, with these secrets masked. */
export function commandOf({ command, argv, label }: LaunchRequest, secrets: Secret[]): string | undefined {
  const masker = new Masker(secrets);
  // Quoting would change a secret that holds a quote, so such an argument is masked first.
  const quoted = argv?.map((argument) => shellQuote(argument.includes("'") ? masker.maskText(argument) : argument));
  const text = label ?? quoted?.join(" ") ?? command;
  return text && masker.maskText(text);
}

function defaultShell(path: string | undefined, cwd: string): string {
  return findProgram("bash", path, cwd) ?? findProgram("bash", undefined, cwd) ?? "/bin/sh";
}

function shellKind(file: string): ShellKind | undefined {
  return /^(bash|zsh|fish)\b/.exec(basename(file))?.[1] as ShellKind | undefined;
}

/** Under sshd, bash would read ~/.bashrc. */
function commandArguments(shell: string, command: string): string[] {
  return [...(shellKind(shell) === "bash" ? ["--norc"] : []), "-c", notAnOption(command)];
}
