import { resolve } from "node:path";
import { Channel } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import { DEFAULTS, LIMITS } from "../protocol/limits.js";
import type { Envelope, Hello, Method, Params, Results, Scope } from "../protocol/requests.js";
import type { PartialReply } from "../protocol/types.js";
import { defaultStateDir, StateFolder } from "../store/folders.js";
import { askKeeper, dialEngine, inOwnSandbox } from "./dial.js";
import { ownMarks } from "./requests.js";
import { PATIENCE_MS, reach, unresponsive } from "./sockets.js";

export interface ClientOptions extends Omit<Hello, "marks"> {
  stateDir?: string;
  cwd?: string;
  space?: string;
  /** Uses a termcue that is running, and starts none. */
  passive?: boolean;
}

export interface CallOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
  /** For a caller that works in several directories. */
  scope?: Scope;
  /** Called with the newest output, a few times a second, while the call waits. */
  onPartial?: (partial: PartialReply) => void;
}

/** Makes calls to the engine. A call that loses its connection is made again, and the engine does nothing twice. */
export class Client {
  readonly stateDir: string;
  readonly scope: Scope;
  private connection: Promise<Channel> | undefined;
  private channel: Channel | undefined;
  private readonly keyPrefix = `${process.pid}-${Math.random().toString(36).slice(2)}-`;
  private readonly partials = new Map<string, (partial: PartialReply) => void>();
  private keys = 0;
  private closed = false;

  constructor(private readonly options: ClientOptions) {
    this.stateDir = resolve(currentDirectory(), options.stateDir ?? defaultStateDir());
    this.scope = { cwd: resolve(currentDirectory(), options.cwd ?? ""), space: options.space };
  }

  call<M extends Method>(method: M, params: Params<M>, options: CallOptions = {}): Promise<Results[M]> {
    const { signal, onPartial, scope = this.scope } = options;
    const timeoutMs = Math.min(options.timeoutMs ?? DEFAULTS.timeoutMs, LIMITS.timeoutMs);
    const envelope: Envelope = {
      key: this.keyPrefix + ++this.keys,
      scope,
      timeoutMs,
      progress: onPartial && true,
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
      };
      const giveUp = (error: TermcueError): void => {
        this.channel?.notify("cancel", envelope.key);
        settle(() => reject(error));
      };
      const onAbort = (): void => giveUp(cancelled(signal));
      const limit = Math.min((timeoutMs || 0) + 2 * PATIENCE_MS, LIMITS.timeoutMs);
      const timer = setTimeout(() => giveUp(unresponsive(new StateFolder(this.stateDir))), limit);
      signal?.addEventListener("abort", onAbort);
      if (onPartial) this.partials.set(envelope.key, onPartial);
      this.persist<Results[M]>(method, envelope, () => over).then(
        (result) => settle(() => resolve(result)),
        (error) => settle(() => reject(TermcueError.from(error))),
      );
    });
  }

  /** Connects now, so that a fault in the set-up shows at once. */
  async ready(): Promise<void> {
    await this.connect();
  }

  /** Whether a keeper is running, without starting one. */
  isRunning(): Promise<boolean> {
    return inOwnSandbox(
      this.stateDir,
      async (folder) => (await reach(folder, "keeper"))?.socket.destroy() !== undefined,
    );
  }

  /** Ends the keeper and the engine. Resolves with how many terminals' programs that ended, or nothing if none ran. */
  stop(force: boolean): Promise<number | undefined> {
    return inOwnSandbox(
      this.stateDir,
      async (folder) => (await askKeeper(folder, "stop", { force, marks: ownMarks() }))?.result.ended,
    );
  }

  close(): void {
    this.closed = true;
    this.channel?.stream.destroy();
  }

  private async persist<Result>(method: string, envelope: Envelope, isOver: () => boolean): Promise<Result> {
    const deadline = now() + (envelope.timeoutMs ?? 0);
    for (let attempt = envelope; ; ) {
      const channel = this.channel ?? (await this.connect());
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

  private connect(): Promise<Channel> {
    if (this.closed) return Promise.reject(closedByCaller());
    this.connection ??= inOwnSandbox(this.stateDir, (folder) => dialEngine(folder, this.options.passive)).then(
      ({ socket }) => {
        const channel = new Channel(socket, {
          maxOutgoingBytes: LIMITS.requestBytes,
          handle: (_method, notice) => {
            const { key, partial } = notice as { key: string; partial: PartialReply };
            this.partials.get(key)?.(partial);
          },
          onClose: () => this.drop(channel),
        });
        const { owner, durable, tied, person, standby } = this.options;
        channel.notify("hello", { owner, durable, tied, person, standby, marks: ownMarks() } satisfies Hello);
        // Each call's timer keeps the process alive for as long as the call lasts.
        socket.unref();
        if (this.closed) socket.destroy();
        this.channel = channel;
        return channel;
      },
      (error) => {
        this.connection = undefined;
        throw error;
      },
    );
    return this.connection;
  }

  private drop(channel: Channel): void {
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
