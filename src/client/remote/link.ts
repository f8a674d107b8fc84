import type { Duplex } from "node:stream";
import { keepWatch } from "../../protocol/bridge.js";
import { Channel, type Handler } from "../../protocol/channel.js";
import { TermcueError } from "../../protocol/errors.js";
import { readGreeting } from "../../protocol/greeting.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Envelope, LaunchRequest } from "../../protocol/requests.js";
import { PATIENCE_MS } from "../sockets.js";
import { failureOf, versionErrorOf, withHostName } from "./failures.js";
import { Transport } from "./transport.js";

/** A person types without waiting for answers, and the engine knows only so many inputs again if those were lost. */
const KEYS_AHEAD = LIMITS.retryableInputs / 2;

/** The local end of one run of `COMMAND termcue bridge`. */
export class Link {
  readonly stream: Duplex;
  private readonly transport: Transport;
  private readonly channel: Promise<Channel>;
  private answered = false;
  private unansweredKeys = 0;
  private readonly heldKeys: (() => void)[] = [];

  constructor(
    private readonly via: string,
    silenceMs: number,
    onNotice: Handler,
  ) {
    this.transport = new Transport(via);
    this.stream = this.transport.stream;
    this.channel = this.handshake().then(() => {
      const channel = new Channel(this.stream, {
        maxOutgoingBytes: LIMITS.requestBytes,
        handle: (method, ...notice) => (method === "partial" || method === "news") && onNotice(method, ...notice),
      });
      this.stream.once("data", () => {
        this.answered = true;
      });
      channel.notify("begin", silenceMs);
      keepWatch(channel, silenceMs);
      return channel;
    });
  }

  /** Fails with `connectionClosed` only if the link had worked, so that another is worth a try. */
  async request<Result>(method: string, message: unknown): Promise<Result> {
    const channel = await this.channel;
    const typing = method === "keys";
    if (typing && ++this.unansweredKeys > KEYS_AHEAD) await new Promise<void>((go) => this.heldKeys.push(go));
    try {
      return await channel.request<Result>(method, withoutCaller(message as Partial<Envelope>));
    } catch (error) {
      if (channel.closed && !this.answered) throw failureOf(this.via, await this.transport.exit(), true);
      throw withHostName(this.via, TermcueError.from(error));
    } finally {
      if (typing) {
        this.unansweredKeys--;
        this.heldKeys.shift()?.();
      }
    }
  }

  notify(method: string, params?: unknown): void {
    this.channel.then(
      (channel) => channel.notify(method, params),
      () => {},
    );
  }

  finish(): void {
    this.transport.finish();
  }

  private async handshake(): Promise<void> {
    const timer = setTimeout(() => this.stream.destroy(), PATIENCE_MS).unref();
    try {
      const greeting = await readGreeting(this.stream);
      if (!greeting) throw failureOf(this.via, await this.transport.exit(), false);
      this.transport.greeted = true;
      const mismatch = versionErrorOf(this.via, greeting);
      if (mismatch) throw mismatch;
    } catch (error) {
      this.stream.destroy();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** The bridge puts its own in their place. */
function withoutCaller(message: Partial<Envelope>): object {
  const { launch, ...params } = (message.params ?? {}) as { launch?: LaunchRequest };
  if (!launch) return message;
  return { ...message, params: { ...params, launch: { ...launch, callerEnv: undefined, umask: undefined } } };
}
