// Watching terminals, and passing their control between agents and people.
import { setImmediate } from "node:timers/promises";
import { TermcueError } from "../../protocol/errors.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Frame, Overview } from "../../protocol/viewing.js";
import { frameOf } from "../../screen/frame.js";
import { fingerprint } from "../../store/folders.js";
import { requireRunning } from "../input.js";
import { changingOf, summaryOf } from "../people/summary.js";
import { isSpent } from "../registry.js";
import type { Context, Operation } from "../services.js";
import { newest } from "../terminal/excerpt.js";
import type { InputTag } from "../terminal/last-input.js";
import type { Control } from "../terminal/state.js";
import type { Terminal } from "../terminal/terminal.js";
import { Wait, Waiting } from "../waits/wait.js";

/** What a person's terminal sends with no key pressed: changes of focus, and the mouse moving or scrolling. */
const NO_KEYSTROKE = /^(\x1b\[([IO]|<(3[2-9]|[4-9]\d|\d{3});\d+;\d+[Mm]|<\d+;\d+;\d+m|M[#@-\x7f][\s\S]{2}))+$/;

/** Answers at once without `after`, and otherwise when something has changed or time is up. */
export const overview: Operation<"overview"> = async ({ after, unseen }, { call, registry, audience, monitor }) => {
  if (!unseen) audience.join(call.caller, "all");
  const shown = (): Terminal[] =>
    registry.all().filter((each) => each.pid > 0 && (!isSpent(each) || each.cursors.state.session));
  const stamp = (): string => fingerprint(JSON.stringify(shown().map(changingOf)));
  const wait = new Waiting(registry.watchers, call);
  // The first answer decides which terminal a hub selects, so it has to know which ones wait for input.
  if (after === undefined) await monitor.glance(call);
  else {
    await wait.until(async () => {
      wait.checkIn(await monitor.refresh(call));
      return stamp() !== after || undefined;
    });
  }
  return { stamp: stamp(), terminals: shown().map(summaryOf) } satisfies Overview;
};

const lastFrames = new WeakMap<Terminal, Pick<Frame, "stamp" | "rows">>();

/** A viewer asks for each frame when it is ready for it, so a slow or stopped one holds up nothing and misses nothing. */
export const watch: Operation<"watch"> = async ({ terminal, after, cols, rows, logChars }, { call, audience }) => {
  const { progress, display, log } = terminal;
  audience.join(call.caller, terminal);
  const stamp = (): string =>
    `${process.pid} ${cols} ${rows} ${progress.revision} ${terminal.control?.key} ${terminal.control?.asked}`;
  const wait = new Wait(terminal, call);
  await wait.until(() => (stamp() !== after && !wait.midFrame) || undefined);
  const text = logChars && newest(log, 0, terminal.end.offset, [], Math.min(logChars, LIMITS.readBytes)).text;
  const picture = frameOf(display.screen.current(), cols, rows);
  const last = lastFrames.get(terminal);
  lastFrames.set(terminal, { stamp: stamp(), rows: picture.rows });
  return {
    stamp: stamp(),
    terminal: summaryOf(terminal),
    ...picture,
    rows: picture.rows.map((row, index) => (last?.stamp === after && last?.rows[index] === row ? null : row)),
    fullScreen: display.alternate,
    text: text || undefined,
  };
};

export const keys: Operation<"keys"> = async ({ terminal, bytes }, context) => {
  const { call, keeper } = context;
  const inControl = terminal.about.personal || terminal.control?.asked === false;
  if (terminal.progress.inputKeys.includes(call.key) || (!inControl && NO_KEYSTROKE.test(bytes))) return null;
  take(terminal, context);
  const tag: InputTag = { key: call.key, asked: false, byPerson: true };
  terminal.sent++;
  await keeper.ask("write", { id: terminal.id, parts: [{ text: bytes, binary: true }], tag, until: "echo" });
  // The frame with the echo goes first.
  await setImmediate();
  return null;
};

export const control: Operation<"control"> = ({ terminal, take: taking }, context) => {
  if (taking) take(terminal, context);
  else if (terminal.control) pass(terminal, undefined, context);
  return null;
};

/** Unlike `kill`, it leaves the terminal there, so that its agent learns how it ended. */
export const signal: Operation<"signal"> = async ({ terminal, terminate }, { keeper }) => {
  const { id, shell, about, progress } = terminal;
  if (!terminate) await keeper.ask("interrupt", { id });
  else if (!progress.closed) await keeper.ask("kill", { id, shell: shell !== undefined || about.personal === true });
  return null;
};

/** The caller's next wait gives the `user` cue at once if nobody is watching, and otherwise lasts until the hand-back. */
export const handOver: Operation<"handOver"> = ({ terminal, message }, context) => {
  const { call, audience } = context;
  const { cursors, about } = terminal;
  const watched = audience.sees(terminal);
  // The person may have handed back since the first try.
  if (cursors.state.askedBy !== call.key) {
    requireInput(terminal);
    cursors.state.askedBy = call.key;
    const told = watched ? [call.caller.owner] : [];
    pass(terminal, { key: call.key, asked: terminal.control?.asked ?? true, message, told }, context);
  }
  return { name: about.name, space: about.space, watched };
};

function requireInput(terminal: Terminal): void {
  requireRunning(terminal);
  if (!terminal.about.pipe) return;
  throw new TermcueError("notATerminal", "This program runs on a pipe, which takes no input. Run it in a terminal.");
}

function take(terminal: Terminal, context: Context): void {
  const { control: held, about } = terminal;
  requireInput(terminal);
  if (about.personal || held?.asked === false) return;
  pass(terminal, { key: context.call.key, told: [], ...held, asked: false }, context);
}

function pass(terminal: Terminal, control: Control | undefined, { saver, registry }: Context): void {
  terminal.control = control;
  // Whatever the program asks after a hand-back is news to every agent.
  if (!control) terminal.cursors.forgetQuestions();
  saver.noteChanged(terminal);
  for (const watcher of terminal.watchers) watcher();
  registry.announce();
}
