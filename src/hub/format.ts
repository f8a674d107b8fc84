// How a terminal is put in words. All that comes from here is safe to print.
import { homedir } from "node:os";
import type { Summary } from "../protocol/viewing.js";
import { panesOf } from "../protocol/workspace.js";
import { EXTRA_LABELS, stateLabelsOf, type TuiLabel, withTilde } from "../viewer/labels.js";
import type { PaneInfo } from "../viewer/panes.js";
import { safe } from "./text.js";

export function stateLabel(terminal: Summary): TuiLabel {
  return terminal.unreachable && terminal.state !== "exited"
    ? EXTRA_LABELS.unreachable.hub
    : stateLabelsOf(terminal).hub;
}

/** An exec session goes by the number that its agent knows it by. */
export const nameOf = ({ name, session }: Summary): string =>
  session === undefined ? safe(name) : `session ${session}`;

/** A task's state and controller, as `termcue terminal` gives them. */
export function taskOf({ task }: PaneInfo): string {
  if (!task) return "";
  return task.controller === "finished" ? task.state : `${task.state} (${task.controller})`;
}

/** Its tab's number, then its own if the tab is split, and the tab's title. */
export function tabOf({ id, tab: { layout, title }, number }: PaneInfo): string {
  const index = typeof layout === "string" ? "" : `.${panesOf(layout).indexOf(id) + 1}`;
  return `${number}${index}${title ? ` ${safe(title)}` : ""}`;
}

export const portsOf = ({ ports }: Summary): string => ports.map((port) => `:${port}`).join(" ");

export function directoryOf(cwd: string, machine?: string): string {
  return safe(machine ? `${machine}: ${cwd}` : withTilde(cwd, homedir()));
}

/** Without seconds, which would have an idle hub redraw all the time. */
export function ageOf({ createdAt }: Summary): string {
  const minutes = (Date.now() - createdAt) / 60_000;
  const [unit, size] = Object.entries({ d: 1440, h: 60, m: 1 }).find(([, size]) => minutes >= size) ?? [];
  return size ? `${Math.floor(minutes / size)}${unit}` : "<1m";
}
