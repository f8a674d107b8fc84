import { Socket, type SocketConstructorOpts } from "node:net";
import type { Channel } from "../../protocol/channel.js";
import type { KeeperMethods } from "../../protocol/keeper.js";
import { KiB } from "../../protocol/limits.js";

/** Node reads 64 KiB at a time. With room for a whole batch of output, that need not be pieced together again. */
export function openLink(fd: number): Socket {
  const buffer = Buffer.allocUnsafe(256 * KiB);
  const callback = (length: number): void => void link.emit("data", Buffer.from(buffer.subarray(0, length)));
  const link = new Socket({ fd, onread: { buffer, callback } } as SocketConstructorOpts);
  return link;
}

/** The engine's side of its link to the keeper. */
export class KeeperLink {
  constructor(private readonly channel: Channel) {}

  ask<M extends keyof KeeperMethods>(method: M, params: KeeperMethods[M][0]): Promise<KeeperMethods[M][1]> {
    return this.channel.request<KeeperMethods[M][1]>(method, params);
  }

  tell<M extends keyof KeeperMethods>(method: M, params: KeeperMethods[M][0], body?: Buffer): void {
    this.channel.notify(method, params, body);
  }
}
