// How things are put in words. Names and commands are untrusted, and all that comes from here is one harmless line.
import { oneLine } from "../protocol/one-line.js";
import {
  CONTROL_LABELS,
  controlStateOf,
  EXTRA_LABELS,
  GRANT_LABELS,
  type PageLabel,
  STATE_LABELS,
  stateLabelsOf,
  withTilde,
} from "../viewer/labels.js";
import { isOwnShell, type PaneInfo } from "../viewer/panes.js";
import { page } from "./state.js";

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

export function stateOf({ terminal, origin }: PaneInfo): PageLabel {
  if (origin?.grant === "asking") return GRANT_LABELS.asking.page;
  if (!terminal) return (origin ? STATE_LABELS.running : EXTRA_LABELS.starting).page;
  const serving = terminal.state === "running" && terminal.ports.length > 0;
  return (serving ? EXTRA_LABELS.serving : stateLabelsOf(terminal)).page;
}

export function controlOf(pane: PaneInfo): string {
  const { terminal, task } = pane;
  const control = controlStateOf(pane);
  const text = CONTROL_LABELS[control].page;
  if (control === "released" || control === "pipe") return text;
  if (control !== "ended" && terminal?.message) return whole(terminal.message);
  return task ? `${text} · a task of ${oneLine(task.origin)}` : text;
}
