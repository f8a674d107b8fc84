import type { ExtensionAPI, ExtensionContext, TurnEndEvent, TurnEndEventResult } from "@earendil-works/pi-coding-agent";
import { oneLine } from "../protocol/one-line.js";
import type { Summary } from "../protocol/viewing.js";
import type { ExecTools } from "../tools/exec/tools.js";
import type { Processes } from "./processes.js";

export const NOTICE = "termcue-notice";

export interface Notice {
  customType: typeof NOTICE;
  content: string;
  display: true;
  /** The same sentences, for the person. Pi's session files store them under this key, so it cannot change. */
  details: { facts: string[] };
}

/** Pi raises no event when it becomes idle after work other than a run, such as a compaction. */
const BUSY_MS = 500;

/** Tells the agent, once, when a command that it left running ends or needs input, so that it need not poll. */
export class Notices {
  /** The last thing said about each terminal, until the agent has heard it from a reply too. */
  private readonly told = new Map<string, string>();
  private stoppedByPerson = false;
  private retry: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly pi: ExtensionAPI,
    private readonly context: ExtensionContext,
    private readonly processes: Processes,
    private readonly tools: ExecTools,
  ) {}

  /** During a run the news waits for the end of a turn, since that turn's own calls may bring it. */
  async atTurnEnd({ entries, outcome }: TurnEndEvent): Promise<TurnEndEventResult | undefined> {
    if (outcome !== "completed" || this.context.signal?.aborted || this.news().length === 0) return undefined;
    await this.processes.refresh();
    const notice = this.take();
    return notice && { entries: [...entries, { type: "custom_message", ...notice }], continue: true };
  }

  settled(aborted: boolean): void {
    this.stoppedByPerson = aborted;
    this.check();
  }

  /** An idle agent is woken, unless the person stopped it: then it finds the news when they next speak. */
  check(): void {
    clearTimeout(this.retry);
    // What a program asks after the person has typed is a new question.
    for (const { terminalId, state } of this.processes.own) if (state === "person") this.told.delete(terminalId);
    if (this.closed || this.news().length === 0) return;
    if (!this.context.isIdle()) {
      this.retry = setTimeout(() => this.check(), BUSY_MS).unref();
      return;
    }
    const notice = this.take();
    if (notice) this.pi.sendMessage(notice, { triggerTurn: !this.stoppedByPerson });
  }

  /** The agent has made a call on this session, so its next question is a new one. */
  answered(session: number): void {
    const terminal = this.processes.own.find((each) => each.session === session && each.state !== "exited");
    if (terminal) this.told.delete(terminal.terminalId);
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.retry);
  }

  private news(): Summary[] {
    return this.processes.own.filter(
      ({ unreported, session, terminalId, state }) =>
        unreported && session !== undefined && this.told.get(terminalId) !== state,
    );
  }

  private take(): Notice | undefined {
    const news = this.news();
    if (news.length === 0) return undefined;
    for (const { terminalId, state } of news) this.told.set(terminalId, state);
    const sentences = news.map((each) => {
      // Only a poll can tell whether that status is the command's or its profile's.
      const known = this.tools.mayNotHaveRun(each.session as number) ? { ...each, exitCode: null } : each;
      return `Session ${each.session} (${oneLine(each.command, 60)}) ${happened(known)}.`;
    });
    const content = `${sentences.join(" ")} Poll with write_stdin if you need the output.`;
    return { customType: NOTICE, content, display: true, details: { facts: sentences } };
  }
}

function happened({ state, exitCode, signal }: Summary): string {
  if (state === "secret") return "wants a password, which the person can type in /ps";
  if (state !== "exited") return "is waiting for input";
  return exitCode === null ? "ended" : `exited with code ${exitCode}${signal ? ` (${signal})` : ""}`;
}
