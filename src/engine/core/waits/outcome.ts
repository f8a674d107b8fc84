import type { ProbeResult } from "../../../protocol/keeper.js";
import type { Condition } from "../../../protocol/requests.js";
import type { Doing } from "../../../protocol/types.js";
import type { FinishedCommand } from "../terminal/commands.js";
import type { Question } from "../terminal/cursor.js";
import type { DetectedPrompt } from "../terminal/terminal.js";
import { CueWatch, isNew } from "./cue-watch.js";
import { GoneWatch } from "./gone-watch.js";
import { overtakenCommand } from "./own-command.js";
import { Partials } from "./partials.js";
import { PatternWatch } from "./pattern-watch.js";
import { PortWatch } from "./port-watch.js";
import { ServerWatch, targetOf } from "./server-watch.js";
import { SettleWatch } from "./settle-watch.js";
import { StatsWatch } from "./stats-watch.js";
import type { Wait } from "./wait.js";

/** What ended a wait. */
export type Outcome =
  | { cue: "exit" | "user" }
  | { cue: "match"; match?: string }
  | { cue: "listening"; ports: number[] }
  /** `ports` are those that nobody had been told of. */
  | { cue: "settled"; ports?: number[] }
  | { cue: "timeout"; doing: Doing; ports?: number[] }
  /** The caller's command has finished, and the shell has gone on to something else. */
  | { cue: "done"; command: FinishedCommand }
  /** The program has printed more and is still again, at a prompt that the caller knows of. */
  | (DetectedPrompt & { repeated: true })
  | DetectedPrompt;

export interface Goal {
  condition?: Condition;
  /** The offset in the plain log from which output counts for `until`. */
  from: number;
  /** The question that the caller knows of, which does not end the wait unless it is certain and all that is awaited. */
  known?: Question;
  /** The known question does not end it in any case. */
  onlyNew?: boolean;
  /** Questions do not end the wait at all. */
  patient?: boolean;
  /** Give up after this much quiet in which it cannot be told whether the program waits. */
  blindMs?: number;
  /** The caller expects the command to end, so a pause or a port has to last much longer to be a cue. */
  finishing?: boolean;
}

function mayBeWaiting(probe: ProbeResult | undefined): boolean {
  return probe !== undefined && (probe.reading !== "no" || (!probe.canonical && probe.polling));
}

/** Waits for the next cue, or for a condition. */
export async function awaitOutcome(
  wait: Wait,
  { condition, from, known, onlyNew, patient, blindMs, finishing: told }: Goal,
): Promise<Outcome> {
  const { terminal } = wait;
  // Only `run` leaves a terminal unnamed, and its command is still expected to end when a later call waits for it.
  const finishing = !!told || (terminal.kind.type === "unnamed" && !terminal.isService);
  const cues = new CueWatch(wait, finishing);
  const stats = new StatsWatch(wait);
  const ports = new PortWatch(wait, stats, finishing);
  const settling = new SettleWatch(wait, stats, finishing, condition?.settled === true);
  const patterns = condition?.until && new PatternWatch(wait, [condition.until], from, false);
  const gone = condition?.gone && new GoneWatch(wait, condition.gone);
  const target = condition && targetOf(condition);
  const server = target && new ServerWatch(wait, stats, target);

  const met = async (): Promise<Outcome | undefined> => {
    const found = patterns?.check();
    if (found) return { cue: "match", match: found.match };
    if (gone?.check()) return { cue: "match" };
    const { quietMs } = condition ?? {};
    if (quietMs !== undefined && !terminal.ended && !wait.midFrame && wait.hasLasted(terminal.activeAt, quietMs))
      return { cue: "match" };
    const whose = target && !terminal.ended ? await server?.check() : undefined;
    if (whose === "own") return { cue: "listening", ports: [target?.port ?? 0] };
    return whose && { cue: "match" };
  };

  /** The cues of a program that runs on. `standing` is a prompt that did not end the wait. */
  const running = async (standing: DetectedPrompt | undefined): Promise<Outcome | undefined> => {
    await stats.poll();
    if (terminal.ended || (condition && !condition.settled)) return undefined;
    const raw = cues.probed?.canonical === false;
    const open = condition ? undefined : await ports.check(raw);
    if (open) return { cue: "listening", ports: open };
    const idle = await settling.check();
    if (!idle) return undefined;
    const unreported = ports.unreported(raw);
    if (condition) return { cue: "settled", ports: unreported };
    if (idle === "settled") return unreported ? { cue: "listening", ports: unreported } : { cue: "settled" };
    const repeats = raw && standing?.evidence === "screen" && standing.seq === terminal.progress.seq;
    return repeats ? { ...standing, repeated: true } : undefined;
  };

  const partials = new Partials(wait);
  const seeksCue = !patient && condition?.quietMs === undefined;
  const check = async (): Promise<Outcome | null | undefined> => {
    const detected = seeksCue && !terminal.control ? await cues.check() : undefined;
    // After the probe, which may have brought more output.
    const command = seeksCue ? overtakenCommand(terminal, wait.call) : undefined;
    if (command && patterns) patterns.limit = command.end.to.offset;
    const outcome = condition && (await met());
    if (outcome || patterns?.behind || gone?.undecided) return outcome;
    if (command) return { cue: "done", command };
    if (terminal.ended) return { cue: "exit" };
    // While a person has control, the questions are theirs.
    if (terminal.control && !patient)
      return terminal.control.told.includes(wait.call.caller.owner) ? undefined : { cue: "user" };
    const isCertain = !condition && !onlyNew && detected?.evidence !== "screen";
    // A server may well show a prompt too, and is tried first.
    const isAsking = detected && (isCertain || isNew(detected, known)) && !server?.undecided;
    if (isAsking && !settling.overrules(detected)) return detected;
    if (blindMs !== undefined && mayBeWaiting(cues.probed) && wait.hasLasted(terminal.activeAt, blindMs)) {
      if (!(await stats.sample())?.runnable) return null;
    }
    partials.check();
    return running(detected);
  };

  const conclude = async (): Promise<Outcome> => {
    const outcome = await wait.until(check);
    if (outcome) return outcome;
    const sample = await stats.sample(true);
    if (terminal.ended && !patterns?.behind) return { cue: "exit" };
    const doing = {
      foreground: sample?.foreground,
      cpuPercent: stats.cpuPercent,
      quietMs: Math.round(terminal.quietMs),
      mayBeWaiting: !sample?.runnable && mayBeWaiting(cues.probed),
      idle: settling.isResting || undefined,
    };
    return { cue: "timeout", doing, ports: sample?.ports.length ? sample.ports : undefined };
  };
  try {
    return await terminal.whileAwaited(conclude);
  } finally {
    server?.stop();
  }
}
