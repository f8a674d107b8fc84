import type { Channel } from "../protocol/channel.js";
import type { KeeperMethods, KeeperStatus } from "../protocol/keeper.js";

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
    if ("id" in params && method !== "probe" && method !== "survey") await this.caughtUp(params.id as string);
    return result;
  }

  tell<M extends keyof KeeperMethods>(method: M, params: KeeperMethods[M][0], body?: Buffer): void {
    this.channel.notify(method, params, body);
  }
}
