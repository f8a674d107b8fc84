// The labels of every front end, side by side, so that a new state gets all of its words in one place.
// The page bundles this too, so it uses nothing of Node.
import { oneLine } from "../protocol/one-line.js";
import type { State, Summary } from "../protocol/viewing.js";
import type { ApprovalRequest, Grant } from "../protocol/workspace.js";
import type { PaneContent } from "./panes.js";

/** These are names in Pi's theme. */
export type Colour = "accent" | "muted" | "borderMuted" | "success" | "warning" | "error";

export interface TuiLabel {
  text: string;
  colour: Colour;
}

export interface PageLabel {
  text: string;
  tone: "needs" | "yours" | "busy" | "waits" | "calm" | "good" | "bad";
}

export interface Labels {
  /** For the hub, and for Pi's widget. */
  hub: TuiLabel;
  page: PageLabel;
  /** For a command's row in Pi's transcript, which shows a spinner where there is none. */
  piRow?: TuiLabel;
}

const tui = (text: string, colour: Colour): TuiLabel => ({ text, colour });
const page = (text: string, tone: PageLabel["tone"]): PageLabel => ({ text, tone });

/** Each label for a terminal interface begins with a mark and a space. */
export const STATE_LABELS: Record<Exclude<State, "exited"> | "ended" | "succeeded", Labels> = {
  asked: {
    hub: tui("◆ asks you", "warning"),
    page: page("Needs you", "needs"),
    piRow: tui("◆ waits for you in /ps", "warning"),
  },
  secret: {
    hub: tui("◆ password", "warning"),
    page: page("Wants a password", "needs"),
    piRow: tui("◆ password: type it in /ps", "warning"),
  },
  person: {
    hub: tui("● you control", "accent"),
    page: page("You have control", "yours"),
    piRow: tui("● you have control", "accent"),
  },
  input: {
    hub: tui("◇ wants input", "warning"),
    page: page("Wants input", "waits"),
    piRow: tui("◇ wants input", "warning"),
  },
  running: { hub: tui("● running", "success"), page: page("Running", "busy") },
  ready: { hub: tui("○ at prompt", "muted"), page: page("Idle", "calm") },
  ended: { hub: tui("· ended", "muted"), page: page("Ended", "calm") },
  succeeded: { hub: tui("✓ exit 0", "muted"), page: page("Succeeded", "good") },
};

/** The states that only one front end tells apart. */
export const EXTRA_LABELS = {
  unreachable: { hub: tui("? unreachable", "error") },
  starting: { page: page("Starting", "calm") },
  serving: { page: page("Serving", "busy") },
  stopped: { piRow: tui("■ stopped", "muted") },
};

export function stateLabelsOf({ state, exitCode, signal }: Summary): Labels {
  if (state !== "exited") return STATE_LABELS[state];
  if (exitCode === null) return STATE_LABELS.ended;
  if (exitCode === 0) return STATE_LABELS.succeeded;
  return signal
    ? { hub: tui(`✗ ${oneLine(signal)}`, "error"), page: page(`Ended by ${oneLine(signal)}`, "bad") }
    : { hub: tui(`✗ exit ${exitCode}`, "error"), page: page(`Exit ${exitCode}`, "bad") };
}

/** The mark and the words of a label, for a row that shows them apart. */
export const splitMark = ({ text }: TuiLabel): [mark: string, words: string] => [text.charAt(0), text.slice(2)];

export const GRANT_LABELS: Record<Grant, Labels> = {
  unasked: { hub: tui("○ not asked", "muted"), page: page("Has not asked", "calm") },
  asking: { hub: tui("◆ asks you", "warning"), page: page("Asks permission", "needs") },
  granted: { hub: tui("● allowed", "success"), page: page("Allowed", "good") },
  denied: { hub: tui("✗ denied", "error"), page: page("Denied", "bad") },
  revoked: { hub: tui("✗ revoked", "error"), page: page("Revoked", "bad") },
};

/** Who has control of a terminal that an agent opened. */
export const CONTROL_LABELS = {
  ended: { hub: tui("It has ended", "muted"), page: "It has ended" },
  released: {
    hub: tui("Yours: the agent's grant has ended", "accent"),
    page: "The agent's grant has ended, so this is yours",
  },
  pipe: { hub: tui("The agent's pipe: no input", "muted"), page: "It runs on a pipe, and takes no input" },
  asked: { hub: tui("The agent waits for you", "warning"), page: "The agent asks you to type here" },
  person: { hub: tui("You have control", "accent"), page: "You have control" },
  agent: { hub: tui("The agent has control", "muted"), page: "The agent has control" },
};

export function controlStateOf({ terminal, released }: PaneContent): keyof typeof CONTROL_LABELS {
  if (!terminal || terminal.status === "exited") return "ended";
  if (released) return "released";
  if (terminal.pipe) return "pipe";
  return terminal.state === "asked" || terminal.state === "person" ? terminal.state : "agent";
}

export const ANSWERS: Record<ApprovalRequest["kind"], [no: string, yes: string]> = {
  permission: ["Deny", "Allow"],
  close: ["Keep it running", "Close it"],
};

export const withTilde = (path: string, home: string): string =>
  `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
