import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Client } from "../client/client.js";
import { ExecTools } from "../tools/exec/tools.js";
import { type ExecDetails, isOver } from "./details.js";
import { Display } from "./display.js";
import { Notices } from "./notices.js";
import { Processes } from "./processes.js";
import { Run } from "./run.js";
import type { Settings } from "./settings.js";

/** An entry in Pi's session file, for a command that ended after its call had returned. */
const ENDED = "termcue-ended";

interface Ended {
  callId: string;
  details: ExecDetails;
}

/** Gives the Pi session that is open, and makes it on first use. */
export interface PiSessions {
  readonly current: PiSession | undefined;
  for(context: ExtensionContext): PiSession;
}

/** The commands of one Pi session. They end with it. */
export class PiSession {
  readonly tools: ExecTools;
  readonly processes: Processes;
  readonly notices: Notices;
  readonly display: Display | undefined;
  private readonly client: Client;
  private readonly runs = new Map<string, Run>();
  private readonly ended = new Map<string, ExecDetails>();

  constructor(
    private readonly pi: ExtensionAPI,
    context: ExtensionContext,
    settings: Settings,
  ) {
    const { cwd, mode, sessionManager } = context;
    this.processes = new Processes(sessionManager.getSessionId(), cwd, mode !== "tui", () => this.changed());
    this.client = new Client({ owner: this.processes.owner, durable: true, tied: true, cwd });
    this.tools = new ExecTools(this.client);
    this.notices = new Notices(pi, context, this.processes, this.tools);
    if (mode !== "tui") return;

    for (const entry of sessionManager.getEntries()) {
      const stored = entry.type === "custom" && entry.customType === ENDED ? (entry.data as Ended) : undefined;
      if (stored) this.ended.set(stored.callId, stored.details);
    }
    this.display = new Display(context, this.processes, settings, () => [...this.runs.values()]);
    this.processes.follow();
  }

  /** What has become of a call's command, if that is more than its result says. */
  detailsOf(callId: string): ExecDetails | undefined {
    return this.runs.get(callId)?.details ?? this.ended.get(callId);
  }

  drew(callId: string, heading: string): void {
    const run = this.runs.get(callId);
    if (run) run.heading = heading;
  }

  /** Call `release` with the same id once the call has returned. */
  begin(callId: string, onChange: (details: ExecDetails) => void): Run {
    const run = new Run(this.display && this.processes.viewer, onChange);
    this.runs.set(callId, run);
    this.display?.redraw();
    return run;
  }

  release(callId: string, run: Run): void {
    this.processes.follow();
    if (!this.display || isOver(run.details)) return void this.runs.delete(callId);
    run.onChange = (details) => {
      if (isOver(details) && this.runs.delete(callId)) {
        this.ended.set(callId, details);
        this.pi.appendEntry<Ended>(ENDED, { callId, details });
      }
      this.display?.redraw();
    };
  }

  async close(): Promise<void> {
    this.notices.close();
    for (const run of this.runs.values()) run.stopped();
    this.processes.close();
    try {
      await this.display?.close();
      await this.tools.shutdown();
    } finally {
      this.client.close();
    }
  }

  private changed(): void {
    for (const terminal of this.processes.own) for (const run of this.runs.values()) run.seen(terminal);
    this.display?.update();
    this.notices.check();
  }
}
