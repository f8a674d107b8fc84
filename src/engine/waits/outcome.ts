import { TermcueError } from "../../protocol/errors.js";
import type { ProbeResult } from "../../protocol/keeper.js";
import type { Condition } from "../../protocol/requests.js";
import type { Doing } from "../../protocol/types.js";
import type { KeeperLink } from "../keeper-link.js";
import { compile } from "../patterns.js";
import type { FinishedCommand } from "../terminal/commands.js";
import type { Question } from "../terminal/cursor.js";
import type { Sighting } from "../terminal/terminal.js";
import { CueWatch, isNew } from "./cue-watch.js";
import { overtakenCommand } from "./own-command.js";
import { Partials } from "./partials.js";
import { PatternWatch } from "./pattern-watch.js";
import { ServerWatch, targetOf } from "./server-watch.js";
import { SurveyWatch } from "./survey-watch.js";
import type { Wait } from "./wait.js";

/** What ended a wait. */
export type Outcome =
  | { cue: "exit" | "user" }
  | { cue: "match"; match?: string }
  | { cue: "listening"; ports: number[] }
  | { cue: "timeout"; doing: Doing; ports?: number[] }
  /** The caller's command has finished, and the shell has gone on to something else. */
  | { cue: "done"; command: FinishedCommand }
  | Sighting;

export interface Goal {
  condition?: Condition;
  /** The offset in the plain log from which output counts for `until`. */
  from: number;
  /** The question that the caller knows of, which does not end the wait unless it is certain and all that is awaited. */
  known?: Question;
  /** Questions do not end the wait at all. */
  patient?: boolean;
  /** Give up after this much quiet in which it cannot be told whether the program waits. */
  blindMs?: number;
}

/** Call it before anything is started or typed. Returns nothing for a condition that asks for nothing. */
export function checkCondition(condition: Condition | undefined): Condition | undefined {
  const { until, port, url, quietMs, exit } = condition ?? {};
  const count = [until, port, url, quietMs, exit || undefined].filter((part) => part !== undefined).length;
  if (count > 1) throw new TermcueError("invalidRequest", "A wait takes one condition. Make a call for each.");
  if (until) compile(until);
  if (condition) targetOf(condition);
  return count === 1 ? condition : undefined;
}

function mayBeWaiting(facts: ProbeResult | undefined): boolean {
  return facts !== undefined && (facts.reading !== "no" || (!facts.canonical && facts.polling));
}

/** Waits for the next cue, or for a condition. */
export async function awaitOutcome(
  wait: Wait,
  keeper: KeeperLink,
  { condition, from, known, patient, blindMs }: Goal,
): Promise<Outcome> {
  const { terminal } = wait;
  const cues = new CueWatch(wait, keeper);
  const surveys = new SurveyWatch(wait, keeper);
  const patterns = condition?.until && new PatternWatch(wait, [condition.until], from, false);
  const target = condition && targetOf(condition);
  const server = target && new ServerWatch(wait, surveys, target);

  const met = async (): Promise<Outcome | undefined> => {
    const found = patterns?.check();
    if (found) return { cue: "match", match: found.match };
    const { quietMs } = condition ?? {};
    if (quietMs !== undefined && !terminal.ended && !wait.midFrame && wait.hasLasted(terminal.activeAt, quietMs))
      return { cue: "match" };
    const whose = target && !terminal.ended ? await server?.check() : undefined;
    if (whose === "own") return { cue: "listening", ports: [target?.port ?? 0] };
    return whose && { cue: "match" };
  };

  const partials = new Partials(wait);
  const seeksCue = !patient && condition?.quietMs === undefined;
  const check = async (): Promise<Outcome | null | undefined> => {
    const sighting = seeksCue && !terminal.control ? await cues.check() : undefined;
    // After the probe, which may have brought more output.
    const command = seeksCue ? overtakenCommand(terminal, wait.call) : undefined;
    if (command && patterns) patterns.limit = command.end.to.offset;
    const outcome = condition && (await met());
    if (outcome || patterns?.behind) return outcome;
    if (command) return { cue: "done", command };
    if (terminal.ended) return { cue: "exit" };
    // While a person has control, the questions are theirs.
    if (terminal.control && !patient)
      return terminal.control.told.includes(wait.call.caller.owner) ? undefined : { cue: "user" };
    const standing = !condition && sighting?.evidence !== "screen";
    // A server may well show a prompt too, and is tried first.
    if (sighting && (standing || isNew(sighting, known)) && !server?.undecided) return sighting;
    if (blindMs !== undefined && mayBeWaiting(cues.facts) && wait.hasLasted(terminal.activeAt, blindMs)) {
      if (!(await surveys.survey())?.runnable) return null;
    }
    partials.check();
    const ports = await surveys.check(!condition);
    return ports && !terminal.ended ? { cue: "listening", ports } : undefined;
  };

  terminal.awaiting++;
  try {
    const outcome = await wait.until(check);
    if (outcome) return outcome;
    const survey = await surveys.survey();
    if (terminal.ended && !patterns?.behind) return { cue: "exit" };
    const doing = {
      foreground: survey?.foreground,
      cpuPercent: surveys.cpuPercent,
      quietMs: Math.round(terminal.quietMs),
      mayBeWaiting: !survey?.runnable && mayBeWaiting(cues.facts),
    };
    return { cue: "timeout", doing, ports: survey?.ports.length ? survey.ports : undefined };
  } finally {
    terminal.awaiting--;
    server?.stop();
  }
}
