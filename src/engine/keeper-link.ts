import { Socket, type SocketConstructorOpts } from "node:net";
import type { Channel } from "../protocol/channel.js";
import type { KeeperMethods, KeeperStatus } from "../protocol/keeper.js";
import { KiB } from "../protocol/limits.js";

/** Node reads 64 KiB at a time. With room for a whole batch of output, that need not be pieced together again. */
export function openLink(fd: number): Socket {
  const buffer = Buffer.allocUnsafe(256 * KiB);
  const callback = (length: number): void => void link.emit("data", Buffer.from(buffer.subarray(0, length)));
  const link = new Socket({ fd, onread: { buffer, callback } } as SocketConstructorOpts);
  return link;
}

/** The engine's side of its link to the keeper. */
export class KeeperLink {
  /** Resolves once the events that have come for a terminal are applied, if they are not yet. */
  caughtUp: (id: string) => Promise<void> | undefined = () => undefined;

  /** What the keeper held for this engine, if it is new enough to hold anything. */
  kept: KeeperStatus["kept"];

  constructor(private readonly channel: Channel) {}

  /** The answer to a request that changes a terminal comes after the events that the keeper sent before it. */
  async ask<M extends keyof KeeperMethods>(method: M, params: KeeperMethods[M][0]): Promise<KeeperMethods[M][1]> {
    const result = await this.channel.request<KeeperMethods[M][1]>(method, params);
    if ("id" in params && method !== "probe" && method !== "stats") await this.caughtUp(params.id as string);
    return result;
  }

  tell<M extends keyof KeeperMethods>(method: M, params: KeeperMethods[M][0], body?: Buffer): void {
    this.channel.notify(method, params, body);
  }
}
