// Which command a reply is about, in a shell that several callers use.
import type { Reply } from "../../../protocol/types.js";
import type { Position } from "../../../screen/transcript.js";
import type { Call } from "../call.js";
import { type CommandRecord, type FinishedCommand, isOwnedBy } from "../terminal/commands.js";
import type { Sender } from "../terminal/entered-lines.js";
import type { Terminal } from "../terminal/terminal.js";

/**
 * The caller's command, if it has finished and the shell has been put to other use since. The shell's present state
 * then says nothing about it, so the reply comes from its record.
 */
export function overtakenCommand(terminal: Terminal, { key, caller }: Call): FinishedCommand | undefined {
  const { recorder, commands, progress, control } = terminal;
  if (!recorder || control) return undefined;
  const typed = progress.inputKeys.includes(key);
  const isCaller = (sender: Sender): boolean => (typed ? sender.key === key : isOwnedBy(sender, caller.owner));
  const command = typed ? recorder.commandOf(key) : unreported(terminal, caller.owner);
  if (!command?.end || command.end.endedShell || recorder.hasLineFrom(isCaller)) return undefined;
  const { atPrompt } = recorder.state;
  const overtaken = command !== commands.last || (atPrompt !== undefined && !isCaller(atPrompt));
  return overtaken ? (command as FinishedCommand) : undefined;
}

/** A person who interrupts a command has taken the job over, and the agent is told how they left the shell. */
function unreported({ commands, cursors }: Terminal, owner: string): CommandRecord | undefined {
  const reported = cursors.find(owner)?.command ?? 0;
  const newest = commands.all.findLast((each) => each.number <= reported || isOwnedBy(each, owner));
  return newest && newest.number > reported && !newest.stoppedByPerson ? newest : undefined;
}

/** The command that is running, or the one whose status this is. After Ctrl+C at the prompt a status is nobody's. */
export function currentCommand({ commands }: Terminal, exitCode: number | undefined): CommandRecord | undefined {
  if (exitCode === undefined) return commands.running;
  const finished = commands.all.findLast(({ end }) => end);
  return finished?.end?.exitCode === exitCode ? finished : undefined;
}

/** What a reply says of its command, when its output begins at `start`. */
export function commandFields(
  { commands }: Terminal,
  command: CommandRecord,
  owner: string,
  start: Position,
): Pick<Reply, "commandNumber" | "sentBy" | "earlierCommands" | "laterCommands"> {
  let earlier = 0;
  for (let each = commands.get(command.number - 1); each?.end; each = commands.get(each.number - 1)) {
    if (each.end.to.offset <= start.offset) break;
    if (each.end.to.offset > each.from.offset) earlier++;
  }
  return {
    commandNumber: command.number,
    sentBy: isOwnedBy(command, owner) ? undefined : command.byPerson ? "a person" : command.owner,
    earlierCommands: earlier || undefined,
    laterCommands: (commands.last?.number ?? 0) - command.number || undefined,
  };
}
