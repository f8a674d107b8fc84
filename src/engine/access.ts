// Who may do what. Every request is checked here.
import { quote, TermcueError } from "../protocol/errors.js";
import type { Method } from "../protocol/requests.js";
import type { Caller } from "./call.js";
import type { Terminal } from "./terminal/terminal.js";

/** People's own shells have a space apart, so that no agent's name can meet one. */
export const PERSONAL_SPACE = "personal";

const FOR_PEOPLE: Method[] = ["overview", "watch", "keys", "control", "signal"];

export function mayReach({ person }: Caller, { about }: Terminal): boolean {
  return person === true || !about.personal;
}

export function checkAccess(caller: Caller, method: Method, terminal: Terminal | undefined): void {
  if (!caller.person && FOR_PEOPLE.includes(method)) throw denied(`Only a person's front end may call ${method}`);
  if (terminal && !mayReach(caller, terminal)) throw denied(`${quote(terminal.about.name)} is a person's own shell`);
}

export function checkStart({ person }: Caller, space: string): void {
  if (!person && space === PERSONAL_SPACE) throw denied(`The space ${quote(space)} is for people's own shells`);
}

function denied(cause: string): TermcueError {
  return new TermcueError("accessDenied", `${cause}. Open a terminal of your own instead.`);
}
