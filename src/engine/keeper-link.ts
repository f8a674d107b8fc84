import type { Channel } from "../protocol/channel.js";
import type { KeeperMethods } from "../protocol/keeper.js";

/** The engine's side of its link to the keeper. */
export class KeeperLink {
  constructor(private readonly channel: Channel) {}

  ask<M extends keyof KeeperMethods>(method: M, params: KeeperMethods[M][0]): Promise<KeeperMethods[M][1]> {
    return this.channel.request(method, params);
  }

  tell<M extends keyof KeeperMethods>(method: M, params: KeeperMethods[M][0], body?: Buffer): void {
    this.channel.notify(method, params, body);
  }
}
