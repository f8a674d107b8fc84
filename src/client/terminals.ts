import { hostname } from "node:os";
import { refuseWindows } from "../platform/supported.js";
import { TermcueError } from "../protocol/errors.js";
import type { AllEnded, AnyReply, TerminalEvent } from "../protocol/news.js";
import type { Reply, TerminalInfo } from "../protocol/types.js";
import { Client } from "./client.js";
import { eventsOf } from "./events.js";
import type { ConnectOptions, ReplyOptions, RunOptions, TerminalOpenOptions, TerminalWaitOptions } from "./options.js";
import { commandFields, launchOf } from "./requests.js";
import { replying, Terminal } from "./terminal.js";
import { viaOf } from "./via.js";

/** Connects to termcue, and starts it if it is not running. An idle connection does not keep this process alive. */
export async function connect(options: ConnectOptions = {}): Promise<Terminals> {
  refuseWindows();
  const owner = options.owner ?? `${process.pid}@${hostname()}`;
  const via = viaOf(options.via ?? (options.stateDir === undefined ? process.env.TERMCUE_VIA : undefined));
  if (via && options.stateDir !== undefined) {
    const remedy = 'Choose the other machine\'s in the command, as in "ssh host env TERMCUE_HOME=/path".';
    throw new TermcueError("invalidRequest", `stateDir is a folder on this machine, and cannot go with via. ${remedy}`);
  }
  const client = new Client({ ...options, via, owner, durable: options.owner !== undefined });
  await client.ready().catch((error) => {
    client.close();
    throw error;
  });
  return new Terminals(client, owner);
}

/** The terminals of one space. They outlive this process. */
export class Terminals {
  readonly stateDir: string;
  readonly owner: string;
  readonly #client: Client;

  /** @internal */
  constructor(client: Client, owner: string) {
    this.#client = client;
    this.stateDir = client.stateDir;
    this.owner = owner;
  }

  /**
   * Starts a command in a terminal, or a termcue shell if there is none. A string goes to the shell; an array is the
   * literal arguments. If the name is running, gives that terminal; if it has ended, replaces it.
   */
  async open(name: string, command?: string | string[], options: TerminalOpenOptions = {}): Promise<Terminal> {
    const { cwd, env, cols, rows, shell, mask } = options;
    const launch = launchOf({ name: name ?? "", ...commandFields(command), cwd, env, cols, rows, shell, mask });
    return new Terminal(this.#client, await this.#client.call("open", { launch }));
  }

  /** Runs a command, and returns at its first cue. If it still runs then, `get(reply.name)` finds it. */
  async run(command: string | string[], options: RunOptions = {}): Promise<Reply> {
    const { name, pipe, cwd, env, cols, rows, shell, mask } = options;
    const launch = launchOf({ name, ...commandFields(command), pipe, cwd, env, cols, rows, shell, mask });
    return (await this.#client.call("start", { launch, oneShot: true, ...replying(options) }, options)).reply;
  }

  /** The first new cue of any of these terminals, or of this owner's if none is named. It takes nothing from the others. */
  waitAny(names: string[] = [], options: ReplyOptions = {}): Promise<AnyReply> {
    return this.#client.call("waitAny", { names: names.length > 0 ? names : undefined, ...replying(options) }, options);
  }

  /** Waits until all of these have ended, or one cannot go on without input. With no names it means this owner's jobs. */
  waitAll(names: string[] = [], options: TerminalWaitOptions = {}): Promise<AllEnded> {
    return this.#client.call("waitAll", { names: names.length > 0 ? names : undefined }, options);
  }

  /** Each end and each question in the space, until the signal aborts. It moves no reply cursor. */
  events({ signal }: { signal?: AbortSignal } = {}): AsyncGenerator<TerminalEvent> {
    return eventsOf(this.#client, { signal });
  }

  /** Ends the program if it runs, and starts the same command with the same options in this process's environment. */
  restart(name: string, options: ReplyOptions = {}): Promise<Reply> {
    return this.#client.call("restart", { terminal: { name }, launch: launchOf({}), ...replying(options) }, options);
  }

  /** Running and ended, whoever opened them. */
  list(): Promise<TerminalInfo[]> {
    return this.#client.call("list", {});
  }

  async get(name: string): Promise<Terminal> {
    return new Terminal(this.#client, await this.#client.call("info", { terminal: { name } }));
  }

  /** Kills every terminal of the space. The logs stay. */
  async killAll(): Promise<void> {
    await this.#client.call("killAll", {});
  }

  /** Kills this owner's terminals in the space, and those whose owner was a process that has ended. */
  async killOwn(): Promise<void> {
    await this.#client.call("killAll", { own: true });
  }

  /** Closes the connection. The terminals keep running. */
  close(): void {
    this.#client.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.close();
  }
}
