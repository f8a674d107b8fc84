// A reply as text: the output, then one line with the cue and the next step.
import type { ProcessName, Reply } from "../../protocol/types.js";
import type { Context, Phrasing, Result } from "../verb.js";
import { fold, type SeenScreens, screenOrChanges, shortenRules } from "./changes.js";
import { gapsFact } from "./gaps.js";
import { count, duration, lines, maskedFact, note, oneLine } from "./plain.js";
import { rowsOf, screenFacts } from "./screen.js";
import { tidy } from "./tidy.js";

export const EXIT = { unmet: 1, unfinished: 124, failure: 125 };

export interface ReplyStyle {
  /** The call ran a command, so success means that it finished. */
  ran?: boolean;
  /** The call opened a terminal, so success means only that the program is up. */
  opened?: boolean;
  remark?: string;
}

export function replyResult(reply: Reply, context: Context, { ran, opened, remark }: ReplyStyle = {}): Result {
  const { client, phrase, seen, terse = false } = context;
  // A model's tools say how to go on. It needs only to be told the name of a command that it ran.
  const { screen, facts } = describeReply(reply, phrase, client.via, seen, terse && !ran);
  const all = terse ? tidy(reply, beyondScreen(reply)) : beyondScreen(reply);
  const output = shortenRules(reply.digested ? reply.output : fold(all));
  const text = lines(output, screen, note(...facts, remark, gapsFact(reply.name, reply, phrase)));
  return { data: reply, text, status: statusOf(reply, ran, opened) };
}

/** What to show of a full-screen program, and the facts for the last line, of which the cue is the first. */
export function describeReply(
  reply: Reply,
  phrase: Phrasing,
  via: string | undefined,
  seen?: SeenScreens,
  terse = false,
): { screen?: string; facts: string[] } {
  const picture = reply.screen === undefined ? undefined : { ...reply, screen: reply.screen };
  const rows = picture && rowsOf(picture);
  const before = seen?.swap(reply.log, rows);
  const shown = rows && screenOrChanges(rows, before);
  const facts = [
    cueText(reply, phrase, terse),
    ...commandFacts(reply, phrase),
    shown?.fact,
    ...(picture ? screenFacts(picture, terse) : []),
    ...remarks(reply, phrase, via),
  ];
  return { screen: shown?.text, facts: facts.filter((fact) => typeof fact === "string") };
}

/** A program that draws on the main screen, as top does, also writes its picture to the output. */
function beyondScreen({ output, screen }: Reply): string[] {
  const all = output.split("\n");
  if (screen === undefined) return all;
  const shown = screen.replace(/\s+/g, " ");
  return all.filter((line) => !shown.includes(line.replace(/\s+/g, " ").trim()));
}

export function processList(processes: ProcessName[]): string {
  const named = processes.slice(0, 5).map(({ pid, command }) => `${oneLine(command, 60)} (pid ${pid})`);
  return named.join(", ") + (processes.length > 5 ? ` and ${processes.length - 5} more` : "");
}

function statusOf({ cue, exitCode, met }: Reply, ran = false, opened = false): number {
  if (cue === "done" || cue === "exit") return (exitCode ?? EXIT.failure) || (met === false ? EXIT.unmet : 0);
  if (cue === "timeout" || ran) return EXIT.unfinished;
  // A test run that only pauses can settle too, and a script must not take that for its success.
  if (cue === "settled" && !met && !opened) return EXIT.unfinished;
  return met === false ? EXIT.unmet : 0;
}

function cueText(reply: Reply, phrase: Phrasing, terse: boolean): string {
  const { name, cue, prompt, exitCode, signal, ports = [] } = reply;
  const guess = reply.evidence === "screen";
  const at = prompt && reply.screen === undefined ? ` at "${oneLine(prompt)}"` : "";
  switch (cue) {
    case "input": {
      if (reply.evidence === "shell") return `input: the shell is ready. Next: ${phrase("run", name, "COMMAND")}`;
      if (terse) return `input${guess ? "?" : ""}${at}`;
      const ways = [phrase("send", name, "TEXT"), ...(at ? [] : [phrase("press", name, "KEY")])];
      const next = [...new Set(ways)].join(" or ");
      return guess ? `input? Probably waiting${at}. Next: ${next}, or wait` : `input: waiting${at}. Next: ${next}`;
    }
    case "secret":
      return `secret${guess ? "? Probably wants" : ": wants"} a password${at}. It is the person's to type. Next: ${phrase("ask", name)}`;
    case "done":
      return `done: exit ${exitCode}, in ${oneLine(reply.cwd ?? "")}`;
    case "exit":
      if (exitCode === undefined) return "exit: status unknown, because termcue's keeper died or the machine restarted";
      return `exit ${exitCode}${signal ? `: ${signal}` : exitCode === 127 ? ": a command was not found. Check its name and PATH" : ""}`;
    case "match":
      return `match: ${reply.match === undefined ? "the condition holds" : `"${oneLine(reply.match)}"`}${terse ? "" : `. Next: ${phrase("wait", name)}`}`;
    case "listening":
      return `listening on port ${ports.join(", ")}${terse ? "" : `. It keeps running as ${oneLine(name)}`}`;
    case "settled": {
      const state = `settled? Idle after this output, and still running${ports.length > 0 ? ` on port ${ports.join(", ")}` : ""}`;
      return terse ? state : `${state}. Next: ${phrase("wait", name)} gives what it prints next`;
    }
    case "user":
      return personText(reply, phrase);
    case "timeout":
      return reply.personInControl ? personText(reply, phrase) : timeoutText(reply, phrase);
  }
}

/** The number costs tokens, so it is given only where the output is not simply all of the caller's own command's. */
function commandFacts(
  { name, commandNumber, sentBy, earlierCommands, laterCommands, gaps }: Reply,
  phrase: Phrasing,
): (string | undefined)[] {
  if (commandNumber === undefined || !(sentBy !== undefined || earlierCommands || laterCommands || gaps)) return [];
  return [
    `this is command ${commandNumber}${sentBy === undefined ? "" : `, sent by ${oneLine(sentBy, 40)} and not by you`}`,
    earlierCommands ? `the output begins with that of ${count(earlierCommands, "earlier command")}` : undefined,
    laterCommands ? `${phrase("wait", name)} gives the output of ${count(laterCommands, "later command")}` : undefined,
  ];
}

function personText({ name, cue, attach }: Reply, phrase: Phrasing): string {
  const state = attach
    ? `nobody is watching, so tell the person to run \`${oneLine(attach, 1000)}\``
    : "a person has control";
  return `${cue}: ${state}. Next: ${phrase("wait", name)}, which returns after they hand back`;
}

function timeoutText({ name, doing, ports }: Reply, phrase: Phrasing): string {
  const state = [
    `${doing?.idle ? "idle, but " : ""}still running${doing?.foreground ? ` ${oneLine(doing.foreground, 60)}` : ""}`,
    `${doing?.cpuPercent}% CPU`,
    doing && doing.quietMs >= 1000 && `quiet for ${duration(doing.quietMs)}`,
    ports && `port ${ports.join(", ")}`,
    doing?.mayBeWaiting && "may be waiting for input",
  ];
  const next = doing?.idle
    ? `give it something to do, then ${phrase("wait", name)}`
    : `${phrase("wait", name)}, or kill it`;
  return `timeout: ${state.filter(Boolean).join(", ")}. Next: ${next}`;
}

function remarks(
  { name, met, ports, selected, leftovers, undelivered, masked, notInherited, logIncomplete }: Reply,
  phrase: Phrasing,
  via: string | undefined,
): (string | false | undefined)[] {
  return [
    met === false && "the condition was not met",
    via !== undefined && ports && "ports are the other machine's",
    selected && `highlighted: ${selected.map((row) => `"${oneLine(row, 60)}"`).join(", ")}`,
    leftovers && `left running: ${processList(leftovers)}, which ${phrase("kill", name)} ends`,
    undelivered !== undefined &&
      `${count(undelivered, "byte")} of input that the program had not taken were dropped when the person took control`,
    maskedFact(masked),
    notInherited,
    logIncomplete && `the log is incomplete: ${logIncomplete}`,
  ];
}
