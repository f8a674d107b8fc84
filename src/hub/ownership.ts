// Puts in words whose a terminal is, and who has control of it. All that comes from here is safe to print.
import type { Summary } from "../protocol/viewing.js";
import { CONTROL_LABELS, controlStateOf, type TuiLabel } from "../viewer/labels.js";
import type { HubContext } from "./context.js";
import { safe } from "./text.js";

export function controlLabel(terminal: Summary, context: HubContext): TuiLabel {
  const { text, colour } = controllerOf(terminal, context);
  return { text: terminal.masked ? `${text} · secrets masked` : text, colour };
}

function controllerOf(terminal: Summary, { paneIndex, host }: HubContext): TuiLabel {
  const { origin, released } = paneIndex.ofTerminal(terminal) ?? {};
  if (terminal.state === "exited") return CONTROL_LABELS.ended.hub;
  if (host.viewOnly?.(terminal)) return { text: "View only: use termcue hub", colour: "muted" };
  if (origin || terminal.agent) return { text: "An agent runs here", colour: "accent" };
  if (terminal.personal) return { text: "Your shell: agents cannot reach it", colour: "accent" };
  return CONTROL_LABELS[controlStateOf({ terminal, released })].hub;
}

export function ownerOf(terminal: Summary, { host, paneIndex }: HubContext): string {
  const { origin, task, released } = paneIndex.ofTerminal(terminal) ?? {};
  if (origin) return `origin ${safe(origin.name)}`;
  if (task) return `task of ${safe(task.origin)}`;
  return terminal.personal || released ? "you" : safe(host.ownerLabel?.(terminal) ?? terminal.owner);
}
