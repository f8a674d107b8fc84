// Tells from a calling process, whatever it claims, whether it runs inside an origin or a task. A variable alone would
// not do, since some hosts filter the environment.

import { basename } from "node:path";
import { type ProcessTag, platform } from "../../platform/index.js";
import type { StateFolder } from "../../store/folders.js";
import type { Caller } from "../core/call.js";
import type { Registry } from "../core/registry.js";
import type { Principal } from "../core/terminal/kind.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Origins } from "./origins.js";

/** A process that has connected. */
export type Peer = Pick<Caller, "pid" | "marks">;

export class Principals {
  readonly originTag: ProcessTag;
  private readonly inherited: boolean;
  /** Looked up once, and only when that could matter. */
  private readonly ancestry = new WeakMap<Peer, number[]>();
  /** Those that were outside at the last look. */
  private readonly outside = new WeakSet<Peer>();

  constructor(
    folder: StateFolder,
    private readonly keeperPid: number,
    private readonly registry: Registry,
    private readonly origins: Origins,
  ) {
    this.originTag = platform.processes.originTag(folder);
    this.inherited = origins.all().length > 0 || registry.all().some(({ principal }) => principal);
  }

  /** The nearest sign decides. A process stays inside an origin that has ended, or that this termcue never knew. */
  of(peer: Peer): Principal | undefined {
    const supervising = this.inherited || this.origins.changes > 0;
    // Only an origin can bring a process inside, so with none the first answer stands.
    if (!supervising && this.outside.has(peer)) return undefined;
    const principal = this.lookUp(peer, supervising);
    if (principal) this.outside.delete(peer);
    else this.outside.add(peer);
    return principal;
  }

  private lookUp(peer: Peer, supervising: boolean): Principal | undefined {
    const origins = this.origins.all();
    const above = supervising
      ? this.ancestors(peer).flatMap((pid) => origins.findLast((origin) => origin.pid === pid) ?? [])
      : [];
    const origin = above[0]?.id ?? (peer.pid > 0 ? this.originTag.read(peer.pid) : undefined);
    if (origin) return { origin };
    const named = this.originNamedBy(peer);
    return (supervising ? this.homeOf(peer)?.principal : undefined) ?? (named ? { origin: named } : undefined);
  }

  /** The terminal that it runs in. */
  homeOf(peer: Peer): Terminal | undefined {
    const ancestors = this.ancestors(peer);
    const { registry } = this;
    return (
      registry.all().find(({ pid, ended }) => ancestors.includes(pid) && !ended) ??
      registry.get(platform.processes.terminalTag.read(peer.pid) ?? "") ??
      registry.get(peer.marks?.terminal ?? "")
    );
  }

  /** The origin whose credential its environment points to. */
  originNamedBy({ marks }: Peer): string | undefined {
    const id = basename(marks?.origin ?? "");
    return id && marks?.origin === this.origins.credentialOf(id) ? id : undefined;
  }

  /** Itself first. */
  ancestors(peer: Peer): number[] {
    const ancestors = this.ancestry.get(peer) ?? platform.processes.ancestorsOf(peer.pid, this.keeperPid);
    this.ancestry.set(peer, ancestors);
    return ancestors;
  }
}
