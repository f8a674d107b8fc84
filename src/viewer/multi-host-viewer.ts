import { EventEmitter, once } from "node:events";
import { quote, TermcueError } from "../protocol/errors.js";
import type { Change, TerminalRef } from "../protocol/requests.js";
import type { Frame, Summary } from "../protocol/viewing.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { Station } from "./remote-host.js";
import type { Viewer, ViewerApi, WatchOptions } from "./viewer.js";

/** Several machines as one snapshot. Ids are random, so each says which machine a request is for. */
export class MultiHostViewer implements ViewerApi {
  private readonly stations: Station[];
  private readonly news = new EventEmitter().setMaxListeners(0);
  private readonly closing = new AbortController();
  private changes = 0;
  private focus: WorkspaceSnapshot["focus"];

  constructor(vias: (string | undefined)[]) {
    this.stations = vias.map((via) => new Station(via));
    for (const station of this.stations)
      void station.follow(this.closing.signal, (before) => this.note(station, before));
  }

  /** Resolves once one machine has answered, and fails if none can. */
  async reached(): Promise<void> {
    while (!this.stations.some(({ snapshot }) => snapshot)) {
      if (this.stations.every(({ trouble }) => trouble)) throw this.stations[0]?.trouble;
      await once(this.news, "change");
    }
  }

  async *desks(signal: AbortSignal): AsyncGenerator<WorkspaceSnapshot> {
    for (let seen = -1; !signal.aborted; ) {
      if (seen === this.changes) await this.change(signal);
      seen = this.changes;
      if (!signal.aborted) yield this.merged();
    }
  }

  overviews = this.desks;

  /** `openPane` has brought its machine's part up to date. */
  async snapshot(): Promise<WorkspaceSnapshot> {
    return this.merged();
  }

  async *frames(terminal: TerminalRef, options: WatchOptions): AsyncGenerator<Frame> {
    const station = this.stationOf(terminal.id);
    // The station finds out when the machine is back.
    while (station.trouble && !options.signal.aborted) await this.change(options.signal);
    for await (const frame of station.viewer.frames(terminal, options))
      yield { ...frame, terminal: placed(frame.terminal, station) };
  }

  openPane: Viewer["openPane"] = async (place) => {
    const near = place.beside ?? place.workspace ?? place.near;
    const station = near ? this.stationOf(near) : (this.stations.find(({ trouble }) => !trouble) ?? gone());
    const opened = await reachable(station).openPane(place);
    station.snapshot = await station.viewer.snapshot();
    return opened;
  };

  /** Every change names first what it is about. */
  arrange = async (change: Change): Promise<void> =>
    this.at(Object.values(change).find((value) => typeof value === "string")).arrange(change);
  answer: Viewer["answer"] = async (question, allow) => this.at(question).answer(question, allow);
  changeGrant: Viewer["changeGrant"] = async (origin, action) => this.at(origin).changeGrant(origin, action);
  type: Viewer["type"] = async (terminal, data) => this.at(terminal.id).type(terminal, data);
  fit: Viewer["fit"] = async (terminal, size) => this.at(terminal.id).fit(terminal, size);
  unfit: Viewer["unfit"] = async (terminal) => this.at(terminal.id).unfit(terminal);
  takeControl: Viewer["takeControl"] = async (terminal) => this.at(terminal.id).takeControl(terminal);
  handBack: Viewer["handBack"] = async (terminal) => this.at(terminal.id).handBack(terminal);
  interrupt: Viewer["interrupt"] = async (terminal) => this.at(terminal.id).interrupt(terminal);
  terminate: Viewer["terminate"] = async (terminal) => this.at(terminal.id).terminate(terminal);

  /** Each station starts its own termcue, and says when that has stopped. */
  async start(): Promise<void> {}

  async isRunning(): Promise<boolean> {
    return this.stations.some(({ snapshot }) => snapshot);
  }

  close(): void {
    this.closing.abort();
    for (const { viewer } of this.stations) viewer.close();
  }

  private note({ snapshot }: Station, before: WorkspaceSnapshot | undefined): void {
    this.changes++;
    if (before && snapshot?.focus && snapshot.focus.count !== before.focus?.count)
      this.focus = { ...snapshot.focus, count: this.changes };
    this.news.emit("change");
  }

  private change(signal: AbortSignal): Promise<unknown> {
    return once(this.news, "change", { signal }).catch(() => {});
  }

  private stationOf(id = ""): Station {
    return this.stations.find((station) => station.has(id)) ?? gone();
  }

  private at(id: string | undefined): Viewer {
    return reachable(this.stationOf(id));
  }

  private merged(): WorkspaceSnapshot {
    const all = <T>(pick: (snapshot: WorkspaceSnapshot, station: Station) => T[]): T[] =>
      this.stations.flatMap((station) => (station.snapshot ? pick(station.snapshot, station) : []));
    return {
      stamp: String(this.changes),
      focus: this.focus,
      terminals: all(({ terminals }, station) => terminals.map((each) => placed(each, station))),
      workspaces: all(({ workspaces }) => workspaces),
      panes: Object.fromEntries(all(({ panes }) => Object.entries(panes))),
      origins: all(({ origins }, { label }) => origins.map((each) => ({ ...each, name: `${each.name} (${label})` }))),
      questions: all(({ questions }, { label, trouble }) =>
        trouble ? [] : questions.map((each) => ({ ...each, details: [`Machine: ${label}`, ...each.details] })),
      ),
      troubles: this.stations.flatMap(({ label, snapshot, trouble }) =>
        snapshot && !trouble ? [] : { machine: label, message: trouble?.message.replace(`${quote(label)} `, "") },
      ),
    };
  }
}

const placed = (terminal: Summary, { label, trouble }: Station): Summary => ({
  ...terminal,
  machine: label,
  unreachable: trouble !== undefined,
});

/** Keys for a machine that is down are refused, since they would arrive whenever it came back. */
function reachable({ viewer, trouble }: Station): Viewer {
  if (trouble) throw trouble;
  return viewer;
}

function gone(): never {
  throw new TermcueError("terminalNotFound", "That is on none of the machines that can be reached. Choose another.");
}
