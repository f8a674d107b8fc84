// How a terminal is put in words. All that comes from here is safe to print.
import { homedir } from "node:os";
import type { State, Summary } from "../protocol/viewing.js";
import type { Colour, HubOptions } from "./host.js";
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

export function stateLabel({ state, exitCode, signal }: Summary): Label {
  if (state !== "exited") return LIVE[state];
  if (exitCode === null) return { text: "· ended", colour: "muted" };
  if (exitCode === 0) return { text: "✓ exit 0", colour: "muted" };
  return { text: `✗ ${signal ? safe(signal) : `exit ${exitCode}`}`, colour: "error" };
}

export function controlLabel({ state, personal, pipe }: Summary): Label {
  if (state === "exited") return { text: "It has ended", colour: "muted" };
  if (personal) return { text: "Your shell: agents cannot reach it", colour: "accent" };
  if (state === "person") return { text: "You have control", colour: "accent" };
  if (state === "asked") return { text: "The agent waits for you", colour: "warning" };
  return { text: pipe ? "The agent's pipe: no input" : "The agent has control", colour: "muted" };
}

export const ownerOf = (terminal: Summary, host: HubOptions): string =>
  terminal.personal ? "you" : safe(host.ownerLabel?.(terminal) ?? terminal.owner);

export const portsOf = ({ ports }: Summary): string => ports.map((port) => `:${port}`).join(" ");

export function placeOf({ cwd }: Summary): string {
  const home = homedir();
  return safe(`${cwd}/`.startsWith(`${home}/`) ? `~${cwd.slice(home.length)}` : cwd);
}

/** Without seconds, which would have an idle hub redraw all the time. */
export function ageOf({ createdAt }: Summary): string {
  const minutes = (Date.now() - createdAt) / 60_000;
  const [unit, size] = Object.entries({ d: 1440, h: 60, m: 1 }).find(([, size]) => minutes >= size) ?? [];
  return size ? `${Math.floor(minutes / size)}${unit}` : "<1m";
}
