import { resolve } from "node:path";
import type { Machine } from "../protocol/bridge.js";
import { Channel, type Handler } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import type { Marks } from "../protocol/keeper.js";
import { DEFAULTS, LIMITS } from "../protocol/limits.js";
import type { TerminalEvent } from "../protocol/news.js";
import type { Envelope, Hello, Method, Params, Results, Scope } from "../protocol/requests.js";
import type { PartialReply } from "../protocol/types.js";
import { defaultStateDir, StateFolder } from "../store/folders.js";
import { askKeeper, dialEngine, findKeeper, inOwnSandbox } from "./dial.js";
import type { Remote } from "./remote/remote.js";
import { ownMarks } from "./requests.js";
import { PATIENCE_MS, unresponsive } from "./sockets.js";

export interface ClientOptions extends Omit<Hello, "marks" | "link"> {
  stateDir?: string;
  cwd?: string;
  space?: string;
  /** Uses a termcue that is running, and starts none. */
  passive?: boolean;
  /** Shell text that runs a command on another machine. `cwd` is then that machine's, and so is the state folder. */
  via?: string;
  /** Called for each connection after the first, since the engine forgets what it knew of the last one. */
  onReconnect?(): void;
}

/** A socket to the engine, or a link to it on another machine. */
type Connection = Pick<Channel, "request" | "notify" | "stream">;

export interface CallOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
  /** For a caller that works in several directories. */
  scope?: Scope;
  /** Called with the newest output, a few times a second, while the call waits. */
  onPartial?: (partial: PartialReply) => void;
  /** Called as the call succeeds, if some of the caller's other terminals have ended or begun to ask. Each is named once. */
  onNews?: (news: TerminalEvent[]) => void;
  /** For a caller that has yet to pass the answer on. Without it, an answer counts as delivered when the call resolves. */
  defer?: (delivery: Delivery) => void;
}

/** Until it is confirmed, an answer is given back when the connection closes, and its output comes with the next. */
export interface Delivery {
  confirm(): void;
  cancel(): void;
}

/** The calls whose answers use up output or news. */
const CONSUMING = new Set<Method>([
  "start",
  "restart",
  "wait",
  "waitAny",
  "waitAll",
  "send",
  "run",
  "click",
  "type",
  "read",
  "exec",
  "execWrite",
]);

/** Makes calls to the engine. A call that loses its connection is made again, and the engine does nothing twice. */
export class Client {
  readonly via: string | undefined;
  readonly scope: Scope;
  private readonly ownStateDir: string;
  private connection: Promise<Connection> | undefined;
  private channel: Connection | undefined;
  private remoteMachine: Remote | undefined;
  private readonly keyPrefix = `${process.pid}-${Math.random().toString(36).slice(2)}-`;
  private readonly partials = new Map<string, (partial: PartialReply) => void>();
  private readonly news = new Map<string, TerminalEvent[]>();
  /** The keys of cancelled calls that no engine has heard of yet. */
  private readonly unsentCancels: string[] = [];
  private keys = 0;
  private connections = 0;
  private closed = false;

  constructor(private readonly options: ClientOptions) {
    const { via, stateDir, cwd = ".", space } = options;
    this.via = via;
    this.ownStateDir = resolve(currentDirectory(), stateDir ?? defaultStateDir());
    this.scope = { cwd: via ? cwd : resolve(currentDirectory(), cwd), space };
  }

  /** Another machine's is known once that has answered. */
  get stateDir(): string {
    return this.remoteMachine?.machine?.stateDir ?? this.ownStateDir;
  }

  /** The options for another client of the same termcue and space. */
  get target(): Scope & { stateDir: string; via?: string } {
    return { stateDir: this.ownStateDir, via: this.via, ...this.scope };
  }

  /** Where the files go that the caller names, which are always on its own machine. */
  localDirectory(scope: Scope = this.scope): string {
    return this.via ? currentDirectory() : scope.cwd;
  }

  call<M extends Method>(method: M, params: Params<M>, options: CallOptions = {}): Promise<Results[M]> {
    const { signal, onPartial, onNews, scope = this.scope } = options;
    const timeoutMs = Math.min(options.timeoutMs ?? DEFAULTS.timeoutMs, LIMITS.timeoutMs);
    const envelope: Envelope = {
      key: this.keyPrefix + ++this.keys,
      scope,
      timeoutMs,
      progress: onPartial && true,
      // Over a link that would double the frames of a turn, so there only a caller that passes the answer on does it.
      confirms:
        ((CONSUMING.has(method) || onNews !== undefined) && (!this.via || options.defer !== undefined)) || undefined,
      news: onNews && true,
      params,
    };
    if (signal?.aborted) return Promise.reject(cancelled(signal));
    return new Promise((resolve, reject) => {
      let over = false;
      const settle = (finish: () => void): void => {
        if (over) return;
        over = true;
        clearTimeout(timer);
        this.partials.delete(envelope.key);
        signal?.removeEventListener("abort", onAbort);
        finish();
        this.news.delete(envelope.key);
      };
      const succeed = (result: Results[M]): void => {
        if (envelope.confirms) this.deliver(envelope.key, options.defer);
        const news = this.news.get(envelope.key);
        if (news?.length) onNews?.(news);
        resolve(result);
      };
      const giveUp = (error: TermcueError): void => {
        this.cancel(envelope.key);
        settle(() => reject(error));
      };
      const onAbort = (): void => giveUp(cancelled(signal));
      const limit = Math.min((timeoutMs || 0) + 2 * PATIENCE_MS, LIMITS.timeoutMs);
      const timer = setTimeout(() => giveUp(unresponsive(new StateFolder(this.stateDir), this.via)), limit);
      signal?.addEventListener("abort", onAbort);
      if (onNews) this.news.set(envelope.key, []);
      if (onPartial) this.partials.set(envelope.key, onPartial);
      this.persist<Results[M]>(method, envelope, () => over).then(
        (result) => settle(() => succeed(result)),
        (error) => settle(() => reject(TermcueError.from(error))),
      );
    });
  }

  /** Connects now, so that a fault in the set-up shows at once. */
  async ready(): Promise<void> {
    await this.connect();
  }

  /** Whether a keeper is running, without starting one. */
  async isRunning(): Promise<boolean> {
    if (this.via) return (await this.remote(this.via)).isRunning();
    return inOwnSandbox(this.stateDir, async (folder) => (await findKeeper(folder))?.socket.destroy() !== undefined);
  }

  /** Ends the keeper and the engine. Resolves with how many terminals' programs that ended, or nothing if none ran. */
  async stop(force: boolean, marks: Marks = ownMarks()): Promise<number | undefined> {
    if (this.via) return (await this.remote(this.via)).ask("stop", { force, marks });
    return inOwnSandbox(
      this.stateDir,
      async (folder) => (await askKeeper(folder, "stop", { force, marks }))?.result.ended,
    );
  }

  /** The way to the other machine. Its code is loaded only for a caller that has one. */
  async remote(via: string): Promise<Remote> {
    const { Remote } = await import("./remote/remote.js");
    if (this.closed) throw closedByCaller();
    this.remoteMachine ??= new Remote(via, this.onNotice);
    return this.remoteMachine;
  }

  /** What the other machine is like, if there is one. */
  async machine(): Promise<Machine | undefined> {
    if (this.via && !this.remoteMachine?.machine) await this.connect();
    return this.remoteMachine?.machine;
  }

  close(): void {
    this.closed = true;
    this.remoteMachine?.close();
    this.channel?.stream.destroy();
  }

  private async persist<Result>(method: string, envelope: Envelope, isOver: () => boolean): Promise<Result> {
    const deadline = now() + (envelope.timeoutMs ?? 0);
    for (let attempt = envelope; ; ) {
      let channel: Connection;
      try {
        // Retries and new calls await the very same promise, and so keep their order.
        channel = this.channel ?? (await this.connect(attempt.retry));
      } catch (error) {
        throw attempt.retry ? this.inDoubt(envelope.key, TermcueError.from(error)) : error;
      }
      if (isOver()) throw cancelled();
      try {
        return await channel.request<Result>(method, attempt);
      } catch (error) {
        if (!(error instanceof TermcueError && error.code === "connectionClosed") || isOver()) throw error;
        if (this.closed) throw closedByCaller();
        this.drop(channel);
        attempt = { ...envelope, retry: true, timeoutMs: Math.max(0, deadline - now()) };
      }
    }
  }

  /** For a call that was under way when its connection went, and has got no other. */
  private inDoubt(key: string, error: TermcueError): TermcueError {
    if (!this.via || this.closed) return error;
    this.cancel(key);
    const doubt = "The link dropped during this call, so look whether it took effect before you repeat it.";
    return new TermcueError(error.code, `${error.message} ${doubt}`);
  }

  private connect(midCall = false): Promise<Connection> {
    if (this.closed) return Promise.reject(closedByCaller());
    this.connection ??= this.dial(midCall).then(
      (channel) => {
        channel.stream.on("close", () => this.drop(channel));
        if (this.closed) channel.stream.destroy();
        this.channel = channel;
        for (const key of this.unsentCancels.splice(0)) this.cancel(key);
        if (this.connections++ > 0) this.options.onReconnect?.();
        return channel;
      },
      (error) => {
        this.connection = undefined;
        throw error;
      },
    );
    return this.connection;
  }

  private async dial(midCall: boolean): Promise<Connection> {
    const { owner, durable, tied, person, standby, passive } = this.options;
    const hello: Hello = { owner, durable, tied, person, standby, marks: ownMarks() };
    if (this.via) return (await this.remote(this.via)).dial(hello, passive, midCall);
    const { socket } = await inOwnSandbox(this.stateDir, (folder) => dialEngine(folder, passive));
    const channel = new Channel(socket, { maxOutgoingBytes: LIMITS.requestBytes, handle: this.onNotice });
    channel.notify("hello", hello);
    // Each call's timer keeps the process alive for as long as the call lasts.
    socket.unref();
    return channel;
  }

  private readonly onNotice: Handler = (method, notice) => {
    const { key, partial, events } = notice as { key: string; partial: PartialReply; events: TerminalEvent[] };
    if (method === "partial") this.partials.get(key)?.(partial);
    else if (this.news.has(key)) this.news.set(key, events);
  };

  private deliver(key: string, defer: CallOptions["defer"]): void {
    const confirm = (): void => this.channel?.notify("confirm", key);
    if (defer) defer({ confirm, cancel: () => this.cancel(key) });
    else confirm();
  }

  /** An engine that dies before it has taken the cancel in leaves that to the next. */
  private cancel(key: string): void {
    const { channel } = this;
    if (channel) {
      channel.request("cancel", key).catch(() => {
        this.drop(channel);
        this.cancel(key);
      });
    } else if (this.remoteMachine) this.remoteMachine.cancelLater(key);
    else this.unsentCancels.push(key);
  }

  private drop(channel: Connection): void {
    channel.stream.destroy();
    if (this.channel !== channel) return;
    this.channel = undefined;
    this.connection = undefined;
  }
}

/** Not `performance.now()`, whose first use loads a millisecond of Node's modules. */
const now = (): number => process.uptime() * 1000;

/** A deleted directory still has the name that the shell gave it, and errors can name it. */
function currentDirectory(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? "/a directory that was deleted";
  }
}

function cancelled(signal?: AbortSignal): TermcueError {
  return Object.assign(new TermcueError("cancelled", "The call was cancelled. The program keeps running."), {
    cause: signal?.reason,
  });
}

function closedByCaller(): TermcueError {
  return new TermcueError(
    "connectionClosed",
    "This connection was closed. Call connect() again; terminals keep running.",
  );
}
