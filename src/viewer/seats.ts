// What is in each pane of a desk, and whose it is. The page bundles this too, so it uses nothing of Node.
import type { TerminalRef } from "../protocol/requests.js";
import type { Summary } from "../protocol/viewing.js";
import {
  type OriginSummary,
  type Pane,
  panesOf,
  type Tab,
  type Workspace,
  type WorkspaceSnapshot,
} from "../protocol/workspace.js";

/** A pane, with where it is and what is in it. */
export interface Seat extends Pick<Pane, "id" | "task" | "released"> {
  workspace: Workspace;
  tab: Tab;
  /** The tab's number in its workspace, from 1. */
  number: number;
  terminal?: Summary;
  origin?: OriginSummary;
}

const known = new WeakMap<WorkspaceSnapshot, Seat[]>();

/** In the order of the list. */
export function seatsOf(desk: WorkspaceSnapshot): Seat[] {
  const seats = known.get(desk) ?? findSeats(desk);
  known.set(desk, seats);
  return seats;
}

function findSeats(desk: WorkspaceSnapshot): Seat[] {
  const terminals = new Map(desk.terminals.map((each) => [each.terminalId, each]));
  const seat = (id: string, tab: Tab, number: number, workspace: Workspace): Seat => {
    const { task, released, terminal = "", origin } = desk.panes[id] ?? {};
    const agent = desk.origins.find((each) => each.id === origin);
    return { id, tab, number, workspace, task, released, terminal: terminals.get(terminal), origin: agent };
  };
  return desk.workspaces.flatMap((workspace) =>
    workspace.tabs.flatMap((tab, index) => panesOf(tab.layout).map((id) => seat(id, tab, index + 1, workspace))),
  );
}

export const seatOf = (desk: WorkspaceSnapshot, pane: string | undefined): Seat | undefined =>
  seatsOf(desk).find(({ id }) => id === pane);

export const refOf = ({ name, terminalId }: Pick<Summary, "name" | "terminalId">): Required<TerminalRef> => ({
  name,
  id: terminalId,
});

/** As much of a seat as tells whose terminal it is. Without a desk, the terminal is all that is known. */
type Occupied = Pick<Seat, "terminal" | "released">;

export const needsPerson = (seat: Occupied): boolean =>
  isShared(seat) && (seat.terminal?.state === "asked" || seat.terminal?.state === "secret");

/** It stays theirs while an agent that they started in it runs. */
export const isOwnShell = ({ terminal }: Occupied): boolean => terminal?.personal === true && !terminal.agent;

/** Whether control can pass between the person and an agent. */
export const isShared = ({ terminal, released }: Occupied): boolean =>
  terminal !== undefined && takesInput(terminal) && !terminal.personal && !released;

export const takesInput = ({ status, pipe }: Summary): boolean => status === "running" && !pipe;

/** The person has control, or has been handed it, and can give it back. */
export const isHeld = ({ state }: Summary): boolean => state === "person" || state === "asked";
