import type { CallOptions, Client } from "../../client/client.js";
import { launchOf } from "../../client/requests.js";
import { type Host, localHost } from "../../platform/shells.js";
import type { Machine } from "../../protocol/bridge.js";
import { checked } from "../../protocol/check.js";
import { TermcueError } from "../../protocol/errors.js";
import type { ExecReply, Params } from "../../protocol/requests.js";
import { SeenScreens } from "../text/changes.js";
import { execResult } from "./result.js";
import { EXEC_DEFAULTS, type ExecResult, type ExecSettings, execDefinitions, withoutAliases } from "./schemas.js";
import { chooseShell, shellArguments } from "./shell.js";
import { hasStarted, MARK_START, markVariables, notRun, type Startup, startupOf, withoutMark } from "./startup.js";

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

/** A command that its shell has not been seen to reach. */
interface Pending extends Startup {
  /** The call that has the shell parse the command and run nothing. */
  syntaxCheck: Params<"exec">;
}

const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

function hostOf(remote: Machine | undefined): Host {
  if (!remote) return localHost();
  return { platform: remote.platform, env: { SHELL: remote.shell }, exists: (path) => remote.shells.includes(path) };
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
  private readonly pending = new Map<number, Pending>();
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
    const host = hostOf(await this.client.machine());
    const shell = chooseShell(args.shell, call.shell, host);
    const startup = startupOf(shell, login, host);
    const script = call.prefix && !args.shell ? `${call.prefix}\n${cmd}` : cmd;
    const launch = launchOf({
      argv: [shell, ...shellArguments(shell, startup ? MARK_START + script : script, login)],
      env: { ...call.env, ...(startup && markVariables(this.client)) },
      label: cmd,
      cwd: args.workdir,
      pipe: !args.tty,
    });
    const timeoutMs = clamp(args.yield_time_ms ?? this.settings.defaultExecYieldMs, YIELD.min, YIELD.max);
    const maxTokens = this.maxTokens(args);
    const argv = [shell, "-n", ...shellArguments(shell, script, false)];
    const pending = startup && { ...startup, syntaxCheck: { launch: { ...launch, argv, pipe: true }, maxTokens } };
    return this.timed(this.client.call("exec", { launch, maxTokens }, this.within(timeoutMs, call)), pending, call);
  }

  async write_stdin(input: unknown, call: ExecCall = {}): Promise<ExecOutcome> {
    const args = checked(this.definitions.write_stdin.schema, withoutAliases(input));
    const { session_id: session, chars = "", yield_time_ms: asked } = args;
    const polls = this.polls.get(session) ?? 0;
    const timeoutMs = writeYield(chars, asked, polls, this.settings.defaultExecYieldMs);
    const blindMs = chars !== "" && asked === undefined ? YIELD.min : undefined;
    const params = { session, chars, blindMs, maxTokens: this.maxTokens(args) };
    this.polls.delete(session);
    const underWay = this.client.call("execWrite", params, this.within(timeoutMs, call));
    const outcome = await this.timed(underWay, this.pending.get(session), call, session);
    if (chars === "" && outcome.data.cue === "timeout") this.polls.set(session, polls + (asked === undefined ? 1 : 0));
    return outcome;
  }

  /** Its shell was still in its startup files at the last call, so its status may not be the command's. */
  mayNotHaveRun(session: number): boolean {
    return this.pending.has(session);
  }

  /** Ends every command and forgets every session. */
  async shutdown(): Promise<void> {
    this.polls.clear();
    this.pending.clear();
    if (await this.client.isRunning()) await this.client.call("execEnd", {});
  }

  private maxTokens({ max_output_tokens: asked }: { max_output_tokens?: number }): number {
    return clamp(Math.floor(asked ?? this.settings.defaultOutputTokens), 1, Number.MAX_SAFE_INTEGER);
  }

  private within(timeoutMs: number, call: ExecCall): CallOptions {
    return { ...call, timeoutMs: Math.min(timeoutMs, this.maxWaitMs) };
  }

  private async timed(
    underWay: Promise<ExecReply>,
    pending: Pending | undefined,
    { handOver }: ExecCall,
    polled?: number,
  ): Promise<ExecOutcome> {
    const started = performance.now();
    let reply = withoutMark(await underWay);
    let remark: string | undefined;
    if (pending && !(await hasStarted(reply, this.client))) {
      reply = await this.beforeCommand(reply, pending);
      if (reply.session !== undefined) {
        this.pending.set(reply.session, pending);
        remark = `the command has not started: the shell is still in ${pending.files}`;
      }
    } else if (polled !== undefined) this.pending.delete(polled);
    return { ...execResult(reply, performance.now() - started, this.seen, this.client.via, handOver, remark), reply };
  }

  /** Gives the reply for a shell that has not reached its command, or throws if it never will. */
  private async beforeCommand(reply: ExecReply, pending: Pending): Promise<ExecReply> {
    if (reply.cue === "exit") {
      // A syntax error stops the shell before the mark too, and its status is the command's own.
      const parsed = reply.exitCode ? await this.client.call("exec", pending.syntaxCheck) : undefined;
      // After a profile whose last line failed, bash reports that status for some syntax errors.
      const complaint = parsed?.output.split("\n")[0];
      if (parsed?.exitCode && (parsed.exitCode === reply.exitCode || (complaint && reply.output.includes(complaint))))
        return parsed;
      throw notRun(pending, reply);
    }
    // A profile may be slow, or ask the person for a key's passphrase, and then go on.
    if (reply.cue !== "input" && reply.screen === undefined) return reply;
    await this.client.call("kill", { terminal: { name: reply.name } });
    if (!(await hasStarted(reply, this.client))) throw notRun(pending, reply);
    const message = `The command was ended as it began, since ${pending.files} seemed to wait for input.`;
    throw new TermcueError(
      "invalidLaunchRequest",
      `${message} Check what it did, and call again with ${pending.remedy}.`,
    );
  }
}
