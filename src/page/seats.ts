// Finds one's way around a desk.
import type { Summary } from "../protocol/viewing.js";
import { type Desk, type OriginSummary, type Pane, panesOf, type Tab, type Workspace } from "../protocol/workspace.js";
import type { TerminalRef } from "./link.js";

/** A pane, with where it is and what is in it. */
export interface Seat extends Pick<Pane, "id" | "task" | "released"> {
  workspace: Workspace;
  tab: Tab;
  terminal?: Summary;
  origin?: OriginSummary;
}

const known = new WeakMap<Desk, Seat[]>();

/** In the order of the list. */
export function seatsOf(desk: Desk): Seat[] {
  const seats = known.get(desk) ?? findSeats(desk);
  known.set(desk, seats);
  return seats;
}

function findSeats(desk: Desk): Seat[] {
  const terminals = new Map(desk.terminals.map((each) => [each.paneId, each]));
  const seat = (id: string, tab: Tab, workspace: Workspace): Seat => {
    const { task, released, terminal = "", origin } = desk.panes[id] ?? {};
    const agent = desk.origins.find((each) => each.id === origin);
    return { id, tab, workspace, task, released, terminal: terminals.get(terminal), origin: agent };
  };
  return desk.workspaces.flatMap((workspace) =>
    workspace.tabs.flatMap((tab) => panesOf(tab.layout).map((id) => seat(id, tab, workspace))),
  );
}

export const seatOf = (desk: Desk, pane: string | undefined): Seat | undefined =>
  seatsOf(desk).find(({ id }) => id === pane);

export const refOf = ({ name, paneId }: Summary): TerminalRef => ({ name, id: paneId });

export const needsPerson = (seat: Seat): boolean =>
  isShared(seat) && (seat.terminal?.state === "asked" || seat.terminal?.state === "secret");

/** The terminal of `termcue agent` is personal too. Its program is the agent itself, whose pid is 0 while it starts. */
export const isOwnShell = ({ terminal, origin }: Seat): boolean =>
  terminal?.personal === true && origin?.pid !== terminal.pid && origin?.pid !== 0;

/** Whether control can pass between the person and an agent. */
export const isShared = ({ terminal, released }: Seat): boolean =>
  terminal !== undefined && takesInput(terminal) && !terminal.personal && !released;

export const takesInput = ({ status, pipe }: Summary): boolean => status === "running" && !pipe;

/** The person has control, or has been handed it, and can give it back. */
export const isHeld = ({ state }: Summary): boolean => state === "person" || state === "asked";
