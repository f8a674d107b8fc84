// Tells a caller, once, which of its other terminals have ended or begun to ask. It moves no reply cursor.

import type { TerminalCue, TerminalEvent } from "../../protocol/news.js";
import type { Call } from "../core/call.js";
import { withReceipt } from "../core/replies/receipts.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { detectPrompt, isNew } from "../core/waits/cue-watch.js";
import type { Outcome } from "../core/waits/outcome.js";
import { type ListServices, listed } from "./listing.js";
import type { Services } from "./services.js";

/** After this much silence, a probe that found no prompt would find none again. */
const LAST_GUESS_MS = 1200;
/** For each terminal, the event after which it was silent and had no prompt. */
const promptless = new WeakMap<Terminal, number>();

/** The end or the question at which a terminal stands, and whether a reply to this owner, or to anyone, has given it. */
export function standingCue(terminal: Terminal, owner?: string): TerminalCue["at"] {
  const { spec, cursors, progress, prompt, shell } = terminal;
  const { name } = spec;
  if (progress.exit) {
    const event: TerminalEvent = { name, cue: "exit", exitCode: progress.exit.exitCode ?? undefined };
    return {
      event,
      key: "exit",
      reported: owner === undefined ? cursors.state.exitReported : cursors.hasReportedExit(owner),
    };
  }
  // A shell that has only just started asks for nothing.
  if (!prompt || terminal.control || (prompt.cue === "input" && prompt.evidence === "shell")) return undefined;
  const { question } = owner === undefined ? cursors.state : cursors.of(owner);
  return {
    event: { name, cue: prompt.cue, exitCode: prompt.cue === "done" ? shell?.state.exitCode : undefined },
    key: `${prompt.question.turn} ${prompt.question.line}`,
    reported: !isNew(prompt, question),
  };
}

export function eventOf({ spec: { name }, progress, shell }: Terminal, outcome: Outcome): TerminalEvent {
  const { cue } = outcome;
  if (cue === "exit") return { name, cue, exitCode: progress.exit?.exitCode ?? undefined };
  if ("command" in outcome) return { name, cue, exitCode: outcome.command.end.exitCode ?? undefined };
  return { name, cue, exitCode: cue === "done" ? shell?.state.exitCode : undefined };
}

/** Those of the caller's space that it opened, or that it has had a reply from. */
export function ownTerminals(call: Call, services: Pick<Services, ListServices>): Terminal[] {
  const { owner } = call.caller;
  return listed(false, call, services).filter(({ spec, cursors }) => spec.owner === owner || cursors.find(owner));
}

/** Notes that the caller has been told, with a receipt in case the answer never arrives. */
export function noteAnnounced(terminal: Terminal, call: Call, after: string): void {
  const { cursors, progress } = terminal;
  const { owner } = call.caller;
  cursors.join(owner, progress.seq);
  withReceipt(terminal, call, () => {
    const cursor = cursors.of(owner);
    const announced = { before: cursor.announced, after };
    cursor.announced = after;
    return { key: call.key, owner, seq: progress.seq, spans: [], announced };
  });
}

/** What `noteAnnounced` is given when a wait for all has taken a status, and not just mentioned it. */
export const collected = (key: string): string => `${key} collected`;

/** Whether news in passing, or a wait for all, has told this owner of that cue. */
export function wasAnnounced({ cursors }: Terminal, owner: string, key: string): boolean {
  const announced = cursors.find(owner)?.announced;
  return announced === key || announced === collected(key);
}

/** Learns the prompts of the terminals that may have reached one since they were last looked at. */
export async function lookForPrompts(terminals: Terminal[], call: Call): Promise<void> {
  const unknown = terminals.filter(
    (each) =>
      each.lifecycle === "running" && !each.prompt && !each.spec.pipe && promptless.get(each) !== each.progress.seq,
  );
  const look = async (terminal: Terminal): Promise<void> => {
    const [{ seq }, silent] = [terminal.progress, terminal.quietMs >= LAST_GUESS_MS];
    await detectPrompt(terminal, call, 0);
    if (silent) promptless.set(terminal, seq);
  };
  if (unknown.length > 0) await Promise.all(unknown.map(look));
}

/** `subject` is the terminal that the call named. */
export async function takeNews(
  call: Call,
  subject: Terminal | undefined,
  services: Pick<Services, ListServices>,
): Promise<TerminalEvent[]> {
  const { owner } = call.caller;
  const isOther = (each: Terminal): boolean =>
    each !== subject && !each.cursors.state.receipts?.some(({ key }) => key === call.key);
  const others = ownTerminals(call, services).filter(isOther);
  await lookForPrompts(others, call);
  return others.flatMap((terminal) => {
    const cue = terminal.lifecycle === "removed" ? undefined : standingCue(terminal, owner);
    if (!cue || cue.reported || wasAnnounced(terminal, owner, cue.key)) return [];
    noteAnnounced(terminal, call, cue.key);
    return cue.event;
  });
}
