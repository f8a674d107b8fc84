// Waiting on several terminals at once, and following the cues of a whole space.

import { TermcueError } from "../../../protocol/errors.js";
import type { TerminalCue, TerminalEvent } from "../../../protocol/news.js";
import { fingerprint } from "../../../store/folders.js";
import { spaceOf } from "../../../store/space.js";
import type { Call } from "../../core/call.js";
import { replyTo } from "../../core/replies/reply-at-cue.js";
import type { Question } from "../../core/terminal/cursor.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { firstOf } from "../../core/waits/any-terminal.js";
import { checkCondition } from "../../core/waits/conditions.js";
import { awaitOutcome } from "../../core/waits/outcome.js";
import { type Wait, Waiting } from "../../core/waits/wait.js";
import type { ListServices } from "../listing.js";
import { collected, eventOf, lookForPrompts, noteAnnounced, ownTerminals, standingCue } from "../news.js";
import type { Operation } from "../operation.js";
import type { Services } from "../services.js";
import { goalOfWait } from "../wait-goal.js";

export const waitAny: Operation<"waitAny", ListServices> = async (
  { names, condition: asked, ...options },
  call,
  services,
) => {
  const condition = checkCondition(asked);
  const { owner } = call.caller;
  const hasMore = (terminal: Terminal): boolean =>
    !terminal.ended || isOutstanding(terminal, owner, names === undefined);
  const terminals = chosen(names, call, services).filter(hasMore);
  if (terminals.length === 0) throw nothingToAwait(names);
  for (const { cursors, progress } of terminals) cursors.join(owner, progress.seq);
  const first = await firstOf(terminals, call, async (terminal, newWait) => {
    const goal = { ...goalOfWait(terminal, owner, condition), onlyNew: true };
    return { terminal, goal, outcome: await awaitOutcome(newWait(), goal) };
  });
  if (!first) return { cue: "timeout", names: terminals.map(({ spec }) => spec.name) };
  // While the call waited, another agent may have taken the terminal over.
  services.access.requireReach(call.caller, first.terminal);
  return replyTo(first.terminal, call, first.outcome, { ...first.goal, ...options });
};

export const waitAll: Operation<"waitAll", ListServices> = async ({ names }, call, services) => {
  const { owner } = call.caller;
  const candidates = chosen(names, call, services);
  await lookForPrompts(candidates, call);
  const terminals = names ? candidates : candidates.filter((each) => isJob(each, owner));
  const ended = new Map<Terminal, TerminalEvent>();
  const blocked = await firstOf(terminals, call, async (terminal, newWait) => {
    const event = await awaitEnd(terminal, newWait);
    if (event.cue !== "exit" && event.cue !== "done") return { terminal, event };
    ended.set(terminal, event);
    return undefined;
  });
  for (const terminal of terminals) services.access.requireReach(call.caller, terminal);
  for (const terminal of [...ended.keys(), ...(blocked ? [blocked.terminal] : [])]) {
    const key = standingCue(terminal, owner)?.key;
    if (key) noteAnnounced(terminal, call, ended.has(terminal) ? collected(key) : key);
  }
  const running = terminals.filter((each) => !ended.has(each) && each !== blocked?.terminal);
  return {
    ended: [...ended.values()],
    blocked: blocked ? [blocked.event] : [],
    running: running.map(({ spec }) => spec.name),
  };
};

export const cues: Operation<"cues", ListServices | "monitor"> = async ({ after }, call, services) => {
  const { registry, access, monitor } = services;
  const space = spaceOf(call.scope);
  // A command whose end was just reported is no longer listed, and is an event all the same.
  const isShown = (each: Terminal): boolean =>
    each.lifecycle !== "starting" &&
    each.spec.space === space &&
    each.kind.type !== "exec" &&
    access.mayReach(call.caller, each);
  const now = (): TerminalCue[] =>
    registry
      .all()
      .filter(isShown)
      .map((each) => ({ id: each.id, name: each.spec.name, at: standingCue(each) }));
  const stampOf = (terminals: TerminalCue[]): string =>
    fingerprint(JSON.stringify(terminals.map(({ id, at }) => [id, at?.key])));
  await monitor.awaitChange(new Waiting(call), () => stampOf(now()), after);
  const terminals = now();
  return { stamp: stampOf(terminals), terminals };
};

function chosen(names: string[] | undefined, call: Call, services: Pick<Services, ListServices>): Terminal[] {
  const { registry, access } = services;
  if (!names) return ownTerminals(call, services);
  return [...new Set(names)].map((name) => {
    const terminal = registry.find({ name }, call.scope, (each) => access.mayReach(call.caller, each));
    access.requireReach(call.caller, terminal);
    return terminal;
  });
}

/** It has ended or finished a command, and no reply has said so. With `unlessCollected`, nor has a wait for all. */
function isOutstanding(terminal: Terminal, owner: string, unlessCollected: boolean): boolean {
  const cue = standingCue(terminal, owner);
  return (
    cue !== undefined &&
    !cue.reported &&
    !(unlessCollected && terminal.cursors.find(owner)?.announced === collected(cue.key))
  );
}

/** It is expected to end, unlike an idle shell, a server or a watcher, or it has ended unnoticed. */
function isJob(terminal: Terminal, owner: string): boolean {
  const phase = terminal.shell?.state.phase;
  const isIdle = phase !== undefined && phase !== "running" && phase !== "entered";
  return terminal.ended || isIdle ? isOutstanding(terminal, owner, true) : !terminal.isService;
}

/** Resolves when the program or the shell's command ends, or certainly cannot go on alone. A guessed prompt is passed over. */
async function awaitEnd(terminal: Terminal, newWait: () => Wait): Promise<TerminalEvent> {
  const { name } = terminal.spec;
  for (let known: Question | undefined; ; ) {
    const outcome = await awaitOutcome(newWait(), { condition: { exit: true }, from: 0, known });
    if (!("question" in outcome)) return eventOf(terminal, outcome);
    if (outcome.evidence === "shell") return { name, cue: "done", exitCode: terminal.shell?.state.exitCode };
    if (outcome.evidence === "kernel" || outcome.cue === "secret") return { name, cue: outcome.cue };
    known = outcome.question;
  }
}

function nothingToAwait(names: string[] | undefined): TermcueError {
  return names
    ? new TermcueError(
        "processFinished",
        "All of these have ended, and replies have said so. Read their logs, or start them again.",
      )
    : new TermcueError(
        "terminalNotFound",
        "No terminal of yours runs here or has an end to report. Start one, or name another's.",
      );
}
