import { setTimeout as delay } from "node:timers/promises";
import type { Summary } from "../protocol/viewing.js";
import { Viewer } from "../viewer/viewer.js";
import { descendantsOf } from "./companions.js";
import { inOrigin } from "./registration.js";

/** While termcue is not running, how often to see whether something else has started it. */
const LOOK_MS = 1000;

const piSessionIdOf = ({ owner }: Summary): string => /^pi:(.*):\d+$/.exec(owner)?.[1] ?? "";

/** The terminals that concern one Pi session. It never starts termcue, nor keeps it running. */
export class Processes {
  /** With the process id, since two Pis can have one session open. */
  readonly owner: string;
  readonly viewer: Viewer;
  private all: Summary[] = [];
  /** Terminals that were handed to the person. They stay listed after the person has answered. */
  private readonly handed = new Set<string>();
  private readonly stop = new AbortController();
  private nap = new AbortController();
  private following = false;

  /** `unseen`: no person is looking, so an agent that asks for one must not be told that there is. */
  constructor(
    private readonly piSessionId: string,
    cwd: string,
    private readonly unseen: boolean,
    private readonly onChange: () => void,
  ) {
    this.owner = `pi:${piSessionId}:${process.pid}`;
    this.viewer = new Viewer({ cwd, passive: true, standby: true });
  }

  get listed(): Summary[] {
    return this.all.filter((terminal) => this.concerns(terminal));
  }

  get own(): Summary[] {
    return this.all.filter(({ owner }) => owner === this.owner);
  }

  /** They are still news if termcue goes idle and ends before the agent has been told. */
  private get ended(): Summary[] {
    return this.all.filter(({ state }) => state === "exited");
  }

  concerns(terminal: Summary): boolean {
    const { owner, state, terminalId } = terminal;
    if (owner === this.owner || state === "asked" || this.handed.has(terminalId)) return true;
    return descendantsOf(this.piSessionId).has(piSessionIdOf(terminal));
  }

  /** In an origin, termcue takes keys from this process only for exec sessions. */
  isViewOnly({ exec }: Summary): boolean {
    return inOrigin() && !exec;
  }

  ownerLabel(terminal: Summary): string {
    if (terminal.owner === this.owner) return "this agent";
    return descendantsOf(this.piSessionId).get(piSessionIdOf(terminal)) ?? terminal.owner;
  }

  /** Starts to follow them, or looks again at once. */
  follow(): void {
    this.nap.abort();
    if (!this.following) void this.keepFollowing();
    this.following = true;
  }

  /** For a decision that must not rest on a list that is a moment old. */
  async refresh(): Promise<void> {
    const overview = await this.viewer.client.call("snapshot", { unseen: this.unseen }).catch(() => undefined);
    this.all = overview?.terminals ?? this.ended;
  }

  close(): void {
    this.stop.abort();
    this.nap.abort();
    this.viewer.close();
  }

  private async keepFollowing(): Promise<void> {
    const { signal } = this.stop;
    while (!signal.aborted) {
      this.nap = new AbortController();
      try {
        for await (const { terminals } of this.viewer.overviews(signal, this.unseen)) this.update(terminals);
      } catch {
        // termcue is not running. Any worse fault shows in the result of the next command.
        if (this.all.length > this.ended.length) this.update(this.ended);
      }
      await delay(LOOK_MS, undefined, { signal: this.nap.signal, ref: false }).catch(() => {});
    }
  }

  private update(terminals: Summary[]): void {
    this.all = terminals;
    for (const { state, terminalId } of terminals) if (state === "asked") this.handed.add(terminalId);
    if (!this.stop.signal.aborted) this.onChange();
  }
}
