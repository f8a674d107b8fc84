// How things are put in words. Names and commands are untrusted, and all that comes from here is one harmless line.
import { oneLine } from "../protocol/one-line.js";
import type { State } from "../protocol/viewing.js";
import type { Grant } from "../protocol/workspace.js";
import { withTilde } from "../viewer/labels.js";
import { isOwnShell, type PaneInfo } from "../viewer/panes.js";
import { page } from "./state.js";

export interface Label {
  text: string;
  tone: "needs" | "yours" | "busy" | "waits" | "calm" | "good" | "bad";
}

/** Not cut short: what is missing could be what matters. */
export const whole = (text: string): string => oneLine(text, Number.POSITIVE_INFINITY);

/** For a program's output. A browser would obey these marks and reorder the text; a word joiner takes no room either. */
export const withoutBidi = (text: string): string => text.replace(/\p{Bidi_Control}/gu, "\u2060");

/** By name, since a server may listen on either loopback address. */
export const addressOf = (port: number): string => `http://localhost:${port}/`;

export function pathLabel(path: string): string {
  return oneLine(withTilde(path, page().home));
}

/** Its name is only a number, so its command says more. */
const isNameless = ({ task, released, terminal }: PaneInfo): boolean =>
  Boolean(task || released || terminal?.exec || terminal?.agent);

export function nameOf(pane: PaneInfo): string {
  const { terminal, origin } = pane;
  if (origin) return oneLine(origin.name);
  if (!terminal || isOwnShell(pane)) return "Shell";
  // A task's program is given by its whole path.
  return oneLine(isNameless(pane) ? terminal.command.replace(/^\/\S*\//, "") : terminal.name);
}

export function detailOf(pane: PaneInfo): string {
  const { terminal, origin } = pane;
  if (!terminal || origin) return pathLabel(origin?.cwd ?? "");
  return terminal.personal || isNameless(pane) ? pathLabel(terminal.cwd) : oneLine(terminal.command);
}

const LIVE: Record<Exclude<State, "exited">, Label> = {
  asked: { text: "Needs you", tone: "needs" },
  secret: { text: "Wants a password", tone: "needs" },
  person: { text: "You have control", tone: "yours" },
  input: { text: "Wants input", tone: "waits" },
  running: { text: "Running", tone: "busy" },
  ready: { text: "Idle", tone: "calm" },
};

const OTHER = {
  starting: { text: "Starting", tone: "calm" },
  serving: { text: "Serving", tone: "busy" },
  ended: { text: "Ended", tone: "calm" },
  succeeded: { text: "Succeeded", tone: "good" },
} satisfies Record<string, Label>;

export function stateOf({ terminal, origin }: PaneInfo): Label {
  if (origin?.grant === "asking") return GRANTS.asking;
  if (!terminal) return origin ? LIVE.running : OTHER.starting;
  const { state, exitCode, signal, ports } = terminal;
  if (state === "running" && ports.length > 0) return OTHER.serving;
  if (state !== "exited") return LIVE[state];
  if (exitCode === null) return OTHER.ended;
  if (exitCode === 0) return OTHER.succeeded;
  return { text: signal ? `Ended by ${oneLine(signal)}` : `Exit ${exitCode}`, tone: "bad" };
}

export function controlOf({ terminal, task, released }: PaneInfo): string {
  const from = task ? ` · a task of ${oneLine(task.origin)}` : "";
  if (!terminal || terminal.status === "exited") return `It has ended${from}`;
  if (released) return "The agent's grant has ended, so this is yours";
  if (terminal.pipe) return "It runs on a pipe, and takes no input";
  if (terminal.message) return whole(terminal.message);
  if (terminal.state === "asked") return `The agent asks you to type here${from}`;
  if (terminal.state === "person") return `You have control${from}`;
  return `The agent has control${from}`;
}

export const GRANTS: Record<Grant, Label> = {
  unasked: { text: "Has not asked", tone: "calm" },
  asking: { text: "Asks permission", tone: "needs" },
  granted: { text: "Allowed", tone: "good" },
  denied: { text: "Denied", tone: "bad" },
  revoked: { text: "Revoked", tone: "bad" },
};
