import type { Activity } from "../../protocol/keeper.js";
import type { ProcessInfo, ProcessTree, TcpPorts, TerminateOptions } from "../types/keeper.js";
import type { ProcessInspector, TreeIdentity } from "./inspector.js";
import type { Launcher } from "./launcher.js";
import { sendSignal } from "./signals.js";
import { terminate } from "./terminate.js";

export class PosixProcessTree implements ProcessTree, TreeIdentity {
  readonly known = new Map<number, string>();
  rootAlive = true;

  constructor(
    readonly id: string,
    readonly rootPid: number,
    private readonly launcher: Launcher,
    private readonly inspector: ProcessInspector,
  ) {
    void launcher.exited.then(() => {
      this.rootAlive = false;
    });
  }

  get session(): number {
    return this.launcher.session;
  }

  get device(): string {
    return this.launcher.device;
  }

  get activitySeesRunnable(): boolean {
    return this.inspector.activitySeesRunnable;
  }

  get listingFault(): string | undefined {
    return this.inspector.listingFault;
  }

  foregroundGroup(): number {
    const { pty, outputOpen } = this.launcher;
    return pty && outputOpen ? pty.foregroundGroup() : this.rootPid;
  }

  activity(group: number): Activity {
    return this.inspector.activity(this, group);
  }

  async list(): Promise<ProcessInfo[]> {
    return this.launcher.released ? [] : this.inspector.list(this);
  }

  async track(): Promise<ProcessInfo[]> {
    const all = await this.list();
    for (const { pid, started } of all) this.known.set(pid, started);
    return all;
  }

  ports(pids: number[]): Promise<TcpPorts> {
    return this.inspector.ports(pids);
  }

  watchesFiles(pids: number[]): boolean {
    return this.inspector.watchesFiles(pids);
  }

  hasSleeper(pids: number[]): boolean {
    return this.inspector.hasSleeper(pids);
  }

  hasRunnableThread(pids: number[]): boolean {
    return this.inspector.hasRunnableThread(pids);
  }

  interrupt(): void {
    const group = this.foregroundGroup();
    if (group > 0) sendSignal(-group, "SIGINT");
  }

  terminate({ rootIsShell, isAtPrompt }: TerminateOptions): Promise<ProcessInfo[]> {
    return terminate(this, rootIsShell && this.rootAlive ? this.rootPid : undefined, isAtPrompt);
  }
}
