import type { Summary } from "../protocol/viewing.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { type Seat, seatsOf } from "../viewer/seats.js";

/** Finds where a pane or a terminal is. Without a desk, nothing has a place. */
export class Places {
  private readonly byPane: Map<string, Seat>;
  private readonly byTerminal: Map<string | undefined, Seat>;

  constructor(desk?: WorkspaceSnapshot) {
    const seats = desk ? seatsOf(desk) : [];
    this.byPane = new Map(seats.map((seat) => [seat.id, seat]));
    this.byTerminal = new Map(seats.map((seat) => [seat.terminal?.terminalId, seat]));
  }

  ofPane(id: string): Seat | undefined {
    return this.byPane.get(id);
  }

  of({ terminalId }: Summary): Seat | undefined {
    return this.byTerminal.get(terminalId);
  }
}
