// Who may do what. Every request is checked here.
import { quote, TermcueError } from "../protocol/errors.js";
import type { Method } from "../protocol/requests.js";
import type { Caller } from "./call.js";
import { isDistrusted, type Origins } from "./origins/origins.js";
import type { Terminal } from "./terminal/terminal.js";

/** People's own shells have a space apart, so that no agent's name can meet one. */
export const PERSONAL_SPACE = "personal";

const INPUT: Method[] = ["send", "type", "run", "click", "handOver"];
const LOOKING: Method[] = ["snapshot", "watch", "fit", "unfit"];
const HANDS: Method[] = ["keys", "control", "signal"];
const DESK: Method[] = ["arrange", "openPane", "restore", "answer", "changeGrant"];

/** Inside an origin or a task nobody is a person, whatever they claim. */
export const isPerson = ({ person, within }: Caller): boolean => person === true && !within;

export class Access {
  constructor(private readonly origins: Origins) {}

  /**
   * An origin has the ordinary terminals that it started, and those that an origin left at its normal end, so that an
   * agent finds its server again. Its tasks it has only through `termcue terminal`, where the grant is checked.
   */
  mayReach(caller: Caller, terminal: Terminal): boolean {
    const { within } = caller;
    const { about } = terminal;
    if (about.personal) return isPerson(caller);
    if (!within) return true;
    // A terminal of the origin's has its credential, which a task must not get.
    if (!about.within || about.task || (within.task && !about.within.task)) return false;
    const { inheritance } = this.origins;
    const holder = inheritance.holderOf(terminal) as string;
    const left = inheritance.hasLeft(holder);
    // Not even for what still runs inside the ended origin: that may be a shell in which a later agent types.
    if (left && terminal.exclusive) return false;
    const hosted = this.origins.all().filter((origin) => origin.terminal === about.id);
    if (holder === within.origin) return hosted.every(({ id }) => id !== within.origin);
    // An exec session belongs to one process, which stays when a host such as Pi begins a new session.
    if (about.exec && about.tiedTo !== (caller.link ?? caller.pid)) return false;
    return left && hosted.length === 0 && this.mayInherit(within.origin);
  }

  private mayInherit(id: string): boolean {
    const origin = this.origins.get(id);
    return origin !== undefined && (origin.grant === "granted" || !isDistrusted(origin));
  }

  /** Whether a new terminal may take the name of one that the caller cannot reach: nothing runs there, or waits on it. */
  mayReplace(terminal: Terminal): boolean {
    const holder = this.origins.inheritance.holderOf(terminal);
    return terminal.progress.closed && terminal.watchers.size === 0 && !this.origins.get(holder ?? "");
  }

  /** The person is at an origin's own process too, if that is a host such as Pi: but only for its exec sessions. */
  isPersonAt(caller: Caller, { about }: Terminal): boolean {
    if (!caller.person || !caller.within) return isPerson(caller);
    const { origin } = caller.within;
    return about.exec === true && about.within?.origin === origin && this.origins.get(origin)?.host?.pid === caller.pid;
  }

  check(caller: Caller, method: Method, terminal: Terminal | undefined): void {
    if (terminal) this.requireReach(caller, terminal);
    if (terminal?.about.within && INPUT.includes(method)) this.beforeInput(caller, method, terminal);
    if (!LOOKING.includes(method) && !HANDS.includes(method) && !DESK.includes(method)) return;
    if (!caller.person) throw denied(`Only a person's front end may call ${method}`);
    if (DESK.includes(method)) requireOutside(caller, "open the workspace or answer for the person");
    if (HANDS.includes(method) && !this.isPersonAt(caller, terminal as Terminal))
      requireOutside(caller, "type as the person, or take or return control");
  }

  /** The first agent to use a terminal that was left takes it over, so that what a person types for it stays with it. */
  private beforeInput({ within }: Caller, method: Method, terminal: Terminal): void {
    const { inheritance } = this.origins;
    // From outside every origin, `termcue send` is a way for the person to type.
    if (!within && method !== "handOver") this.origins.makeExclusive(terminal);
    if (within && !terminal.ended && inheritance.holderOf(terminal) !== within.origin)
      inheritance.takeOver(terminal, within.origin);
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
