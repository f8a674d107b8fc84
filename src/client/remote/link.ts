import type { Duplex } from "node:stream";
import { keepWatch } from "../../protocol/bridge.js";
import { Channel, type Handler } from "../../protocol/channel.js";
import { TermcueError } from "../../protocol/errors.js";
import { readGreeting } from "../../protocol/greeting.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Envelope, LaunchRequest } from "../../protocol/requests.js";
import { PATIENCE_MS } from "../sockets.js";
import { Carrier } from "./carrier.js";
import { failureOf, misfitOf, placed } from "./failures.js";

/** A person types without waiting for answers, and the engine knows only so many inputs again if those were lost. */
const KEYS_AHEAD = LIMITS.retryableInputs / 2;

/** The near end of one run of `COMMAND termcue bridge`. */
export class Link {
  readonly stream: Duplex;
  private readonly carrier: Carrier;
  private readonly channel: Promise<Channel>;
  private heard = false;
  private unansweredKeys = 0;
  private readonly heldKeys: (() => void)[] = [];

  constructor(
    private readonly via: string,
    silenceMs: number,
    onPartial: Handler,
  ) {
    this.carrier = new Carrier(via);
    this.stream = this.carrier.stream;
    this.channel = this.meet().then(() => {
      const channel = new Channel(this.stream, {
        maxOutgoingBytes: LIMITS.requestBytes,
        handle: (method, ...notice) => method === "partial" && onPartial(method, ...notice),
      });
      this.stream.once("data", () => {
        this.heard = true;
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
      if (channel.closed && !this.heard) throw failureOf(this.via, await this.carrier.ending(), true);
      throw placed(this.via, TermcueError.from(error));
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
    this.carrier.finish();
  }

  private async meet(): Promise<void> {
    const timer = setTimeout(() => this.stream.destroy(), PATIENCE_MS).unref();
    try {
      const greeting = await readGreeting(this.stream);
      if (!greeting) throw failureOf(this.via, await this.carrier.ending(), false);
      this.carrier.greeted = true;
      const misfit = misfitOf(this.via, greeting);
      if (misfit) throw misfit;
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
