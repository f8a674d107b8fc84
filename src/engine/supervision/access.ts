// Who may do what. Every request is checked here.

import { quote, TermcueError } from "../../protocol/errors.js";
import type { Access } from "../../protocol/requests.js";
import { type Caller, clientIdOf } from "../core/call.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { isDistrusted, type Origins } from "./origins.js";

/** People's own shells have a space apart, so that no agent's name can meet one. */
export const PERSONAL_SPACE = "personal";

/** Inside an origin or a task nobody is a person, whatever they claim. */
export const isPerson = ({ person, principal }: Caller): boolean => person === true && !principal;

export class AccessControl {
  constructor(private readonly origins: Origins) {}

  /**
   * An origin has the ordinary terminals that it started, and those that an origin left at its normal end, so that an
   * agent finds its server again. Its tasks it has only through `termcue terminal`, where the grant is checked.
   */
  mayReach(caller: Caller, terminal: Terminal): boolean {
    const { principal } = caller;
    const { kind, principal: opener } = terminal;
    if (terminal.isPersonal) return isPerson(caller);
    if (!principal) return true;
    // A terminal of the origin's has its credential, which a task must not get.
    if (!opener || kind.type === "task" || (principal.task && !opener.task)) return false;
    const { inheritance } = this.origins;
    const holder = inheritance.holderOf(terminal) as string;
    const left = inheritance.hasLeft(holder);
    // Not even for what still runs inside the ended origin: that may be a shell in which a later agent types.
    if (left && terminal.exclusive) return false;
    const hosted = this.origins.all().filter((origin) => origin.terminal === terminal.id);
    if (holder === principal.origin) return hosted.every(({ id }) => id !== principal.origin);
    // An exec session belongs to one process, which stays when a host such as Pi begins a new session.
    if (kind.type === "exec" && kind.endsWith !== clientIdOf(caller)) return false;
    return left && hosted.length === 0 && this.mayInherit(principal.origin);
  }

  private mayInherit(id: string): boolean {
    const origin = this.origins.get(id);
    return origin !== undefined && (origin.grant === "granted" || !isDistrusted(origin));
  }

  /** Whether a new terminal may take the name of one that the caller cannot reach: nothing runs there, or waits on it. */
  mayReplace(terminal: Terminal): boolean {
    const holder = this.origins.inheritance.holderOf(terminal);
    return terminal.closed && !terminal.hasWaits && !this.origins.get(holder ?? "");
  }

  /** The person is at an origin's own process too, if that is a host such as Pi: but only for its exec sessions. */
  isPersonAt(caller: Caller, { kind, principal }: Terminal): boolean {
    if (!caller.person || !caller.principal) return isPerson(caller);
    const { origin } = caller.principal;
    return kind.type === "exec" && principal?.origin === origin && this.origins.get(origin)?.host?.pid === caller.pid;
  }

  /** Throws unless the caller may make a request that is declared with this access. */
  check(caller: Caller, access: Access, terminal: Terminal | undefined): void {
    if (terminal) this.requireReach(caller, terminal);
    if (access === "anyone") return;
    if (access === "input" || access === "handOver") {
      if (terminal?.principal) this.beforeInput(caller, access === "input", terminal);
      return;
    }
    if (!caller.person) throw denied("Only a person's front end may make this request");
    if (access === "viewer") return;
    if (access === "workspace") requireOutside(caller, "open the workspace or answer for the person");
    else if (!(terminal && this.isPersonAt(caller, terminal)))
      requireOutside(caller, "type as the person, or take or return control");
  }

  /** The first agent to use a terminal that was left takes it over, so that what a person types for it stays with it. */
  private beforeInput({ principal }: Caller, types: boolean, terminal: Terminal): void {
    const { inheritance } = this.origins;
    // From outside every origin, `termcue send` is a way for the person to type.
    if (!principal && types) terminal.makeExclusive();
    if (principal && !terminal.ended && inheritance.holderOf(terminal) !== principal.origin)
      inheritance.takeOver(terminal, principal.origin);
  }

  requireReach(caller: Caller, terminal: Terminal): void {
    if (this.mayReach(caller, terminal)) return;
    const { kind, isPersonal } = terminal;
    const { name } = terminal.spec;
    if (kind.type === "task" && kind.origin === caller.principal?.origin && !caller.principal?.task)
      throw new TermcueError("accessDenied", `${quote(name)} is a managed task. Use \`termcue terminal\` for it.`);
    throw denied(`${quote(name)} is ${isPersonal ? "a person's own" : "not this agent's"}`);
  }
}

export function checkStart(space: string): void {
  if (space === PERSONAL_SPACE) throw denied(`The space ${quote(space)} is for people's own shells`);
}

export function requireOutside({ principal }: Pick<Caller, "principal">, action: string): void {
  if (!principal) return;
  const where = principal.task ? "a managed task" : "a supervised agent";
  const remedy = "The person can, from a terminal of their own.";
  throw new TermcueError("accessDenied", `This process runs inside ${where}, and so may not ${action}. ${remedy}`);
}

function denied(cause: string): TermcueError {
  return new TermcueError("accessDenied", `${cause}. Open a terminal of your own instead.`);
}
