// Tells from a calling process, whatever it claims, whether it runs inside an origin or a task.
import { basename } from "node:path";
import { type ProcessTag, platform } from "../../platform/index.js";
import type { Marks } from "../../protocol/keeper.js";
import type { StateFolder } from "../../store/folders.js";
import type { Registry } from "../registry.js";
import type { Within } from "../terminal/state.js";
import type { Terminal } from "../terminal/terminal.js";
import type { Origins } from "./origins.js";

/** A process that has connected. */
export interface Peer {
  pid: number;
  marks?: Marks;
  /** Itself first. Looked up once, and only when that could matter. */
  ancestors?: number[];
  /** As of the last look. */
  outside?: boolean;
}

export class Standing {
  readonly brand: ProcessTag;
  private readonly inherited: boolean;

  constructor(
    folder: StateFolder,
    private readonly keeperPid: number,
    private readonly registry: Registry,
    private readonly origins: Origins,
  ) {
    this.brand = platform.processes.originTag(folder);
    this.inherited = origins.all().length > 0 || registry.all().some(({ about }) => about.within);
  }

  /** The nearest sign decides. A process stays inside an origin that has ended, or that this termcue never knew. */
  of(peer: Peer): Within | undefined {
    const supervising = this.inherited || this.origins.changes > 0;
    // Only an origin can bring a process inside, so with none the first answer stands.
    if (!supervising && peer.outside) return undefined;
    const within = this.lookUp(peer, supervising);
    peer.outside = within === undefined;
    return within;
  }

  private lookUp(peer: Peer, supervising: boolean): Within | undefined {
    const origins = this.origins.all();
    const above = supervising
      ? this.ancestors(peer).flatMap((pid) => origins.findLast((origin) => origin.pid === pid) ?? [])
      : [];
    const origin = above[0]?.id ?? (peer.pid > 0 ? this.brand.read(peer.pid) : undefined);
    if (origin) return { origin };
    const named = this.originNamedBy(peer);
    return (supervising ? this.homeOf(peer)?.about.within : undefined) ?? (named ? { origin: named } : undefined);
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

  private ancestors(peer: Peer): number[] {
    peer.ancestors ??= platform.processes.ancestorsOf(peer.pid, this.keeperPid);
    return peer.ancestors;
  }
}
