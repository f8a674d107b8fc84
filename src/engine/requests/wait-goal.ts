import type { Condition } from "../../protocol/requests.js";
import { firstUnread } from "../core/terminal/cursor.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Goal } from "../core/waits/outcome.js";

/** What a wait without input looks for: all that is news to this owner. */
export function goalOfWait({ cursors }: Terminal, owner: string, condition: Condition | undefined): Goal {
  const own = cursors.of(owner);
  // The shared cursor goes back when a read is cancelled or its lines are redrawn.
  const read = own.readTo === undefined ? 0 : Math.min(own.readTo, firstUnread(cursors.read).offset);
  const known = condition ? cursors.state.question : own.question;
  return { condition, from: Math.max(firstUnread(own).offset, read), known };
}
