import type { Summary } from "../protocol/viewing.js";
import type { Subscription, Update } from "../viewer/subscription.js";
import { Viewer } from "../viewer/viewer.js";
import { descendantsOf } from "./companions.js";
import { inOrigin } from "./registration.js";

const piSessionIdOf = ({ owner }: Summary): string => /^pi:(.*):\d+$/.exec(owner)?.[1] ?? "";

/** The terminals that concern one Pi session. It never starts termcue, nor keeps it running. */
export class Processes {
  /** With the process id, since two Pis can have one session open. */
  readonly owner: string;
  readonly viewer: Viewer;
  private all: Summary[] = [];
  /** Terminals that were handed to the person. They stay listed after the person has answered. */
  private readonly handed = new Set<string>();
  private subscription: Subscription | undefined;
  private closed = false;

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
    if (this.closed) return;
    this.subscription?.retryNow();
    this.subscription ??= this.viewer.subscribe({ unseen: this.unseen }, (update) => this.receive(update));
  }

  /** For a decision that must not rest on a list that is a moment old. */
  async refresh(): Promise<void> {
    const snapshot = await this.viewer.client.call("snapshot", { unseen: this.unseen }).catch(() => undefined);
    this.all = snapshot?.terminals ?? this.ended;
  }

  close(): void {
    this.closed = true;
    this.subscription?.close();
    this.viewer.close();
  }

  private receive(update: Update): void {
    if (update.state === "connected") this.update(update.snapshot.terminals);
    // An error needs no word here, since it shows in the result of the next command.
    else if (this.all.length > this.ended.length) this.update(this.ended);
  }

  private update(terminals: Summary[]): void {
    this.all = terminals;
    for (const { state, terminalId } of terminals) if (state === "asked") this.handed.add(terminalId);
    this.onChange();
  }
}
