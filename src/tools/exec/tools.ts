import { existsSync } from "node:fs";
import type { CallOptions, Client } from "../../client/client.js";
import { launchOf } from "../../client/requests.js";
import type { Machine } from "../../protocol/bridge.js";
import { checked } from "../../protocol/check.js";
import { TermcueError } from "../../protocol/errors.js";
import type { ExecReply } from "../../protocol/requests.js";
import { SeenScreens } from "../text/changes.js";
import { execResult } from "./result.js";
import { EXEC_DEFAULTS, type ExecResult, type ExecSettings, execDefinitions, withoutAliases } from "./schemas.js";
import { chooseShell, type Host, shellArguments } from "./shell.js";

const YIELD = { min: 250, max: 30_000 };
/** An empty poll waits twice as long each time that it finds the command still at work. */
const POLL = { first: 30_000, max: 300_000 };

export interface ExecCall extends CallOptions {
  /** The host's own choice of shell. */
  shell?: string;
  /** Shell text that the host runs before each command in that shell. */
  prefix?: string;
  env?: Record<string, string>;
  /** What to tell the model to do when a person is needed, in a host with a way of its own. */
  handOver?: string;
}

export interface ExecOutcome {
  data: ExecResult;
  text: string;
  reply: ExecReply;
}

const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

function hostOf(far: Machine | undefined): Host {
  if (!far) return { platform: process.platform, env: process.env, exists: existsSync };
  return { platform: far.platform, env: { SHELL: far.shell }, exists: (path) => far.shells.includes(path) };
}

/** How long a write_stdin call may wait, after `polls` empty ones in a row. */
export function writeYield(chars: string, asked: number | undefined, polls: number, execYieldMs: number): number {
  if (chars !== "") return clamp(asked ?? execYieldMs, YIELD.min, YIELD.max);
  return clamp(asked ?? POLL.first * 2 ** polls, YIELD.min, POLL.max);
}

/** exec_command and write_stdin, for any host. The client should be tied, so that its commands end when it goes. */
export class ExecTools {
  settings: ExecSettings = EXEC_DEFAULTS;
  private readonly polls = new Map<number, number>();
  private readonly seen = new SeenScreens();

  /** `maxWaitMs` is for a host that gives up on a slow tool. */
  constructor(
    private readonly client: Client,
    private readonly maxWaitMs: number = Number.POSITIVE_INFINITY,
  ) {}

  get definitions(): ReturnType<typeof execDefinitions> {
    return execDefinitions(this.settings);
  }

  async exec_command(input: unknown, call: ExecCall = {}): Promise<ExecOutcome> {
    const args = checked(this.definitions.exec_command.schema, withoutAliases(input));
    const { cmd, login = this.settings.defaultLoginShell } = args;
    if (cmd.trim() === "") throw new TermcueError("invalidRequest", "cmd is empty. Give a command to run.");
    const shell = chooseShell(args.shell, call.shell, hostOf(await this.client.machine()));
    const script = call.prefix && !args.shell ? `${call.prefix}\n${cmd}` : cmd;
    const launch = launchOf({
      argv: [shell, ...shellArguments(shell, script, login)],
      env: call.env,
      label: cmd,
      cwd: args.workdir,
      pipe: !args.tty,
    });
    const timeoutMs = clamp(args.yield_time_ms ?? this.settings.defaultExecYieldMs, YIELD.min, YIELD.max);
    const params = { launch, maxTokens: this.maxTokens(args) };
    return this.timed(this.client.call("exec", params, this.within(timeoutMs, call)), call);
  }

  async write_stdin(input: unknown, call: ExecCall = {}): Promise<ExecOutcome> {
    const args = checked(this.definitions.write_stdin.schema, withoutAliases(input));
    const { session_id: session, chars = "", yield_time_ms: asked } = args;
    const polls = this.polls.get(session) ?? 0;
    const timeoutMs = writeYield(chars, asked, polls, this.settings.defaultExecYieldMs);
    const blindMs = chars !== "" && asked === undefined ? YIELD.min : undefined;
    const params = { session, chars, blindMs, maxTokens: this.maxTokens(args) };
    this.polls.delete(session);
    const outcome = await this.timed(this.client.call("execWrite", params, this.within(timeoutMs, call)), call);
    if (chars === "" && outcome.data.cue === "timeout") this.polls.set(session, polls + (asked === undefined ? 1 : 0));
    return outcome;
  }

  /** Ends every command and forgets every session. */
  async shutdown(): Promise<void> {
    this.polls.clear();
    if (await this.client.isRunning()) await this.client.call("execEnd", {});
  }

  private maxTokens({ max_output_tokens: asked }: { max_output_tokens?: number }): number {
    return clamp(Math.floor(asked ?? this.settings.defaultOutputTokens), 1, Number.MAX_SAFE_INTEGER);
  }

  private within(timeoutMs: number, call: ExecCall): CallOptions {
    return { ...call, timeoutMs: Math.min(timeoutMs, this.maxWaitMs) };
  }

  private async timed(underWay: Promise<ExecReply>, { handOver }: ExecCall): Promise<ExecOutcome> {
    const started = performance.now();
    const reply = await underWay;
    return { ...execResult(reply, performance.now() - started, this.seen, this.client.via, handOver), reply };
  }
}
