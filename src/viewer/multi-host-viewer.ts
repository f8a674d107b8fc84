import { EventEmitter, once } from "node:events";
import { quote, TermcueError } from "../protocol/errors.js";
import type { Change, TerminalRef } from "../protocol/requests.js";
import type { Frame, Summary } from "../protocol/viewing.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { RemoteHost } from "./remote-host.js";
import type { Viewer, ViewerApi, WatchOptions } from "./viewer.js";

/** Shows several machines as one. Ids are random, so an id is enough to tell which machine a request is for. */
export class MultiHostViewer implements ViewerApi {
  private readonly hosts: RemoteHost[];
  private readonly events = new EventEmitter().setMaxListeners(0);
  private changes = 0;
  private focus: WorkspaceSnapshot["focus"];

  constructor(vias: (string | undefined)[]) {
    this.hosts = vias.map((via) => new RemoteHost(via, (host, before) => this.onHostChange(host, before)));
  }

  /** Resolves once one machine has answered, and fails if none can. */
  async reached(): Promise<void> {
    while (!this.hosts.some(({ snapshot }) => snapshot)) {
      if (this.hosts.every(({ error }) => error)) throw this.hosts[0]?.error;
      await once(this.events, "change");
    }
  }

  /** It is always connected, since each host has its own subscription and the snapshot lists those that are down. */
  subscribe: ViewerApi["subscribe"] = (_options, listener) => {
    const deliver = (): unknown => listener({ state: "connected", snapshot: this.merge() });
    this.events.on("change", deliver);
    deliver();
    return { close: () => void this.events.off("change", deliver) };
  };

  /** It asks no machine, since `openPane` has already brought its machine's part up to date. */
  async snapshot(): Promise<WorkspaceSnapshot> {
    return this.merge();
  }

  async *frames(terminal: TerminalRef, options: WatchOptions): AsyncGenerator<Frame> {
    const host = this.hostOf(terminal.id);
    // The host's subscription finds out when the machine is back.
    while (host.error && !options.signal.aborted) await this.nextChange(options.signal);
    for await (const frame of host.viewer.frames(terminal, options))
      yield { ...frame, terminal: withHost(frame.terminal, host) };
  }

  openPane: Viewer["openPane"] = async (target) => {
    const near = target.beside ?? target.workspace ?? target.near;
    const host = near ? this.hostOf(near) : (this.hosts.find(({ error }) => !error) ?? notFound());
    const opened = await reachable(host).openPane(target);
    host.snapshot = await host.viewer.snapshot();
    return opened;
  };

  /** The first string of every change is the id of what it changes. */
  arrange = async (change: Change): Promise<void> =>
    this.viewerOf(Object.values(change).find((value) => typeof value === "string")).arrange(change);
  answer: Viewer["answer"] = async (requestId, allow) => this.viewerOf(requestId).answer(requestId, allow);
  changeGrant: Viewer["changeGrant"] = async (origin, action) => this.viewerOf(origin).changeGrant(origin, action);
  type: Viewer["type"] = async (terminal, data) => this.viewerOf(terminal.id).type(terminal, data);
  fit: Viewer["fit"] = async (terminal, size) => this.viewerOf(terminal.id).fit(terminal, size);
  takeControl: Viewer["takeControl"] = async (terminal) => this.viewerOf(terminal.id).takeControl(terminal);
  handBack: Viewer["handBack"] = async (terminal) => this.viewerOf(terminal.id).handBack(terminal);
  interrupt: Viewer["interrupt"] = async (terminal) => this.viewerOf(terminal.id).interrupt(terminal);
  terminate: Viewer["terminate"] = async (terminal) => this.viewerOf(terminal.id).terminate(terminal);

  unfit: Viewer["unfit"] = async (terminal) => {
    const { viewer, error } = this.hostOf(terminal.id);
    if (error) viewer.fits.forget(terminal);
    else await viewer.unfit(terminal);
  };

  /** Each host starts its own termcue, and says when that has stopped. */
  async start(): Promise<void> {}

  close(): void {
    for (const host of this.hosts) host.close();
  }

  private onHostChange({ snapshot }: RemoteHost, before: WorkspaceSnapshot | undefined): void {
    this.changes++;
    if (before && snapshot?.focus && snapshot.focus.count !== before.focus?.count)
      this.focus = { ...snapshot.focus, count: this.changes };
    this.events.emit("change");
  }

  private nextChange(signal: AbortSignal): Promise<unknown> {
    return once(this.events, "change", { signal }).catch(() => {});
  }

  private hostOf(id = ""): RemoteHost {
    return this.hosts.find((host) => host.has(id)) ?? notFound();
  }

  private viewerOf(id: string | undefined): Viewer {
    return reachable(this.hostOf(id));
  }

  private merge(): WorkspaceSnapshot {
    const all = <T>(pick: (snapshot: WorkspaceSnapshot, host: RemoteHost) => T[]): T[] =>
      this.hosts.flatMap((host) => (host.snapshot ? pick(host.snapshot, host) : []));
    return {
      stamp: String(this.changes),
      focus: this.focus,
      terminals: all(({ terminals }, host) => terminals.map((each) => withHost(each, host))),
      workspaces: all(({ workspaces }) => workspaces),
      panes: Object.fromEntries(all(({ panes }) => Object.entries(panes))),
      origins: all(({ origins }, { label }) => origins.map((each) => ({ ...each, name: `${each.name} (${label})` }))),
      approvals: all(({ approvals }, { label, error }) =>
        error ? [] : approvals.map((each) => ({ ...each, details: [`Machine: ${label}`, ...each.details] })),
      ),
      unavailableHosts: this.hosts.flatMap(({ label, snapshot, error }) =>
        snapshot && !error ? [] : { machine: label, message: error?.message.replace(`${quote(label)} `, "") },
      ),
    };
  }
}

const withHost = (terminal: Summary, { label, error }: RemoteHost): Summary => ({
  ...terminal,
  machine: label,
  unreachable: error !== undefined,
});

/** Keys for a machine that is down are refused, since they would arrive whenever it came back. */
function reachable({ viewer, error }: RemoteHost): Viewer {
  if (error) throw error;
  return viewer;
}

function notFound(): never {
  throw new TermcueError("terminalNotFound", "That is on none of the machines that can be reached. Choose another.");
}
