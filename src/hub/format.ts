// How a terminal is put in words. All that comes from here is safe to print.
import { homedir } from "node:os";
import type { State, Summary } from "../protocol/viewing.js";
import { panesOf } from "../protocol/workspace.js";
import { withTilde } from "../viewer/labels.js";
import type { PaneInfo } from "../viewer/panes.js";
import type { HubContext } from "./context.js";
import type { Colour } from "./host.js";
import { safe } from "./text.js";

export interface Label {
  text: string;
  colour: Colour;
}

const LIVE: Record<Exclude<State, "exited">, Label> = {
  asked: { text: "◆ asks you", colour: "warning" },
  secret: { text: "◆ password", colour: "warning" },
  person: { text: "● you control", colour: "accent" },
  input: { text: "◇ wants input", colour: "warning" },
  running: { text: "● running", colour: "success" },
  ready: { text: "○ at prompt", colour: "muted" },
};

export function stateLabel({ state, exitCode, signal, unreachable }: Summary): Label {
  if (unreachable && state !== "exited") return { text: "? unreachable", colour: "error" };
  if (state !== "exited") return LIVE[state];
  if (exitCode === null) return { text: "· ended", colour: "muted" };
  if (exitCode === 0) return { text: "✓ exit 0", colour: "muted" };
  return { text: `✗ ${signal ? safe(signal) : `exit ${exitCode}`}`, colour: "error" };
}

/** An exec session goes by the number that its agent knows it by. */
export const nameOf = ({ name, session }: Summary): string =>
  session === undefined ? safe(name) : `session ${session}`;

export function controlLabel(terminal: Summary, context: HubContext): Label {
  const { text, colour } = controllerOf(terminal, context);
  return { text: terminal.masked ? `${text} · secrets masked` : text, colour };
}

function controllerOf(terminal: Summary, { paneIndex, host }: HubContext): Label {
  const { state, personal, agent, pipe } = terminal;
  const { origin, released } = paneIndex.ofTerminal(terminal) ?? {};
  if (state === "exited") return { text: "It has ended", colour: "muted" };
  if (host.viewOnly?.(terminal)) return { text: "View only: use termcue hub", colour: "muted" };
  if (origin || agent) return { text: "An agent runs here", colour: "accent" };
  if (personal) return { text: "Your shell: agents cannot reach it", colour: "accent" };
  if (released) return { text: "Yours: the agent's grant has ended", colour: "accent" };
  if (state === "person") return { text: "You have control", colour: "accent" };
  if (state === "asked") return { text: "The agent waits for you", colour: "warning" };
  return { text: pipe ? "The agent's pipe: no input" : "The agent has control", colour: "muted" };
}

export function ownerOf(terminal: Summary, { host, paneIndex }: HubContext): string {
  const { origin, task, released } = paneIndex.ofTerminal(terminal) ?? {};
  if (origin) return `origin ${safe(origin.name)}`;
  if (task) return `task of ${safe(task.origin)}`;
  return terminal.personal || released ? "you" : safe(host.ownerLabel?.(terminal) ?? terminal.owner);
}

/** Its state and owner, as `termcue terminal` gives them. */
export function taskOf({ task }: PaneInfo): string {
  if (!task) return "";
  return task.controller === "finished" ? task.state : `${task.state} (${task.controller})`;
}

/** Its tab's number, then its own if the tab is split, and the tab's title. */
export function tabOf({ id, tab: { layout, title }, number }: PaneInfo): string {
  const within = typeof layout === "string" ? "" : `.${panesOf(layout).indexOf(id) + 1}`;
  return `${number}${within}${title ? ` ${safe(title)}` : ""}`;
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
