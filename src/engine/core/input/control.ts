// Who may type into a terminal, and how its control passes between agents and people.

import { onAPipe, quote, TermcueError } from "../../../protocol/errors.js";
import type { Call } from "../call.js";
import type { Control } from "../terminal/state.js";
import type { Terminal } from "../terminal/terminal.js";

/** The program runs, and is this caller's to type into. */
export function requireControl(terminal: Terminal, call: Call): void {
  requireRunning(terminal);
  if (!terminal.control || call.isPersonAt(terminal)) return;
  const message = `A person has control of ${quote(terminal.spec.name)}, so nothing was sent. Wait on it until they hand back.`;
  throw new TermcueError("userControlsPane", message);
}

export function requireRunning({ progress, spec, display }: Terminal): void {
  if (!progress.exit) return;
  const status = progress.exit.signal ?? progress.exit.exitCode ?? "status unknown";
  const message = `The program in ${quote(spec.name)} has ended (${status}). Read its output, or open it again.`;
  throw new TermcueError("processFinished", message, display.text);
}

/** `told`: the owners whose next wait lasts until the hand-back. */
export function offerControl(
  terminal: Terminal,
  { key, earlier }: Call,
  { message, told }: Pick<Control, "message" | "told">,
): void {
  // The person may have handed back since the first try.
  if (earlier.handedOver) return;
  requireInput(terminal);
  terminal.setControl({ key, asked: terminal.control?.asked ?? true, message, told });
  terminal.cursors.edit((state) => {
    state.askedBy = key;
  });
  terminal.notify();
}

/** No agent's input is written after this, not even what was waiting for the program to read. */
export function takeControl(terminal: Terminal, { key }: Call): Promise<void> | undefined {
  const { control, cursors } = terminal;
  requireInput(terminal);
  if (terminal.isPersonal || control?.asked === false) return undefined;
  terminal.setControl({ key, told: [], ...control, asked: false });
  return terminal.program.dropInput().then((bytes) => {
    cursors.edit((state) => {
      state.undelivered = (state.undelivered ?? 0) + bytes || undefined;
    });
    terminal.notify();
  });
}

export function returnControl(terminal: Terminal): void {
  if (!terminal.control) return;
  // Whatever the program asks after a hand-back is news to every agent.
  terminal.cursors.forgetQuestions();
  terminal.setControl(undefined);
  terminal.notify();
}

function requireInput(terminal: Terminal): void {
  requireRunning(terminal);
  if (terminal.spec.pipe) throw onAPipe();
}
