// Who may do what. Every request is checked here.
import { quote, TermcueError } from "../protocol/errors.js";
import type { Method } from "../protocol/requests.js";
import type { Caller } from "./call.js";
import type { Origins } from "./origins/origins.js";
import type { Terminal } from "./terminal/terminal.js";

/** People's own shells have a space apart, so that no agent's name can meet one. */
export const PERSONAL_SPACE = "personal";

const LOOKING: Method[] = ["overview", "watch"];
const HANDS: Method[] = ["keys", "control", "signal"];
const DESK: Method[] = ["desk", "arrange", "openPane", "restore", "answer", "changeGrant"];

/** Inside an origin or a task nobody is a person, whatever they claim. */
export const isPerson = ({ person, within }: Caller): boolean => person === true && !within;

export class Access {
  constructor(private readonly origins: Origins) {}

  /**
   * An origin has the ordinary terminals that it started, and those that an ended origin left, so that an agent finds
   * its server again. Its tasks it has only through `termcue terminal`, where the grant is checked.
   */
  mayReach(caller: Caller, { about }: Terminal): boolean {
    const { within } = caller;
    if (about.personal) return isPerson(caller);
    if (!within) return true;
    // A terminal of the origin's has its credential, which a task must not get.
    if (!about.within || about.task || (within.task && !about.within.task)) return false;
    const hosted = this.origins.all().filter(({ terminal }) => terminal === about.id);
    if (about.within.origin === within.origin) return hosted.every(({ id }) => id !== within.origin);
    return hosted.length === 0 && !this.origins.get(about.within.origin);
  }

  /** The person is at an origin's own process too, if that is a host such as Pi: but only for its exec sessions. */
  isPersonAt(caller: Caller, { about }: Terminal): boolean {
    if (!caller.person || !caller.within) return isPerson(caller);
    const { origin } = caller.within;
    return about.exec === true && about.within?.origin === origin && this.origins.get(origin)?.host?.pid === caller.pid;
  }

  check(caller: Caller, method: Method, terminal: Terminal | undefined): void {
    if (terminal) this.requireReach(caller, terminal);
    if (!LOOKING.includes(method) && !HANDS.includes(method) && !DESK.includes(method)) return;
    if (!caller.person) throw denied(`Only a person's front end may call ${method}`);
    if (DESK.includes(method)) requireOutside(caller, "open the workspace or answer for the person");
    if (HANDS.includes(method) && !this.isPersonAt(caller, terminal as Terminal))
      requireOutside(caller, "type as the person, or take or return control");
  }

  requireReach(caller: Caller, terminal: Terminal): void {
    if (this.mayReach(caller, terminal)) return;
    const { name, personal, task, within } = terminal.about;
    if (task && within?.origin === caller.within?.origin && !caller.within?.task)
      throw new TermcueError("accessDenied", `${quote(name)} is a managed task. Use \`termcue terminal\` for it.`);
    throw denied(`${quote(name)} is ${personal ? "a person's own" : "not this agent's"}`);
  }
}

export function checkStart(space: string): void {
  if (space === PERSONAL_SPACE) throw denied(`The space ${quote(space)} is for people's own shells`);
}

export function requireOutside({ within }: Pick<Caller, "within">, action: string): void {
  if (!within) return;
  const where = within.task ? "a managed task" : "a supervised agent";
  const remedy = "The person can, from a terminal of their own.";
  throw new TermcueError("accessDenied", `This process runs inside ${where}, and so may not ${action}. ${remedy}`);
}

function denied(cause: string): TermcueError {
  return new TermcueError("accessDenied", `${cause}. Open a terminal of your own instead.`);
}
