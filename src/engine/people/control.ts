// Passes a terminal's control between agents and people.
import { onAPipe } from "../../protocol/errors.js";
import { requireRunning } from "../input.js";
import type { Context } from "../services.js";
import type { Control } from "../terminal/state.js";
import type { Terminal } from "../terminal/terminal.js";

/** `told`: the owners whose next wait lasts until the hand-back. */
export function offer(
  terminal: Terminal,
  { message, told }: Pick<Control, "message" | "told">,
  context: Context,
): void {
  const { key } = context.call;
  // The person may have handed back since the first try.
  if (terminal.cursors.state.askedBy === key) return;
  requireInput(terminal);
  terminal.cursors.state.askedBy = key;
  terminal.control = { key, asked: terminal.control?.asked ?? true, message, told };
  tell(terminal, context);
}

/** No agent's input is written after this, not even what was waiting for the program to read. */
export function take(terminal: Terminal, context: Context): Promise<void> | undefined {
  const { control: held, about, cursors, id } = terminal;
  const { call, keeper, saver } = context;
  requireInput(terminal);
  if (about.personal || held?.asked === false) return undefined;
  terminal.control = { key: call.key, told: [], ...held, asked: false };
  saver.noteChanged(terminal);
  return Promise.resolve(keeper.kept ? keeper.ask("dropInput", { id }) : 0).then((bytes) => {
    if (bytes > 0) cursors.state.undelivered = (cursors.state.undelivered ?? 0) + bytes;
    tell(terminal, context);
  });
}

export function giveBack(terminal: Terminal, context: Context): void {
  if (!terminal.control) return;
  terminal.control = undefined;
  // Whatever the program asks after a hand-back is news to every agent.
  terminal.cursors.forgetQuestions();
  tell(terminal, context);
}

function requireInput(terminal: Terminal): void {
  requireRunning(terminal);
  if (terminal.about.pipe) throw onAPipe();
}

function tell(terminal: Terminal, { saver, registry }: Context): void {
  saver.noteChanged(terminal);
  for (const watcher of terminal.watchers) watcher();
  registry.announce();
}
