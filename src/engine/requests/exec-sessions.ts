import { TermcueError } from "../../protocol/errors.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Caller } from "../core/call.js";
import type { Registry } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { AccessControl } from "../supervision/access.js";

const { live: MAX_LIVE, ended: MAX_ENDED } = LIMITS.execSessions;

const numberOf = ({ cursors }: Terminal): number => cursors.state.session ?? 0;

/** Anyone can name any owner, so inside an origin it is another. */
const keyOf = ({ owner, principal }: Caller): string => `${principal?.origin ?? ""} ${owner}`;

/** The numbers and limits of each owner's exec sessions. */
export class ExecSessions {
  /** So that a number is not given again once its session is gone. */
  private readonly last = new Map<string, number>();

  constructor(
    private readonly registry: Registry,
    private readonly access: AccessControl,
  ) {}

  of(caller: Caller): Terminal[] {
    return this.registry
      .all()
      .filter(
        (each) => each.kind.type === "exec" && each.spec.owner === caller.owner && this.access.mayReach(caller, each),
      );
  }

  requireRoom(caller: Caller): void {
    if (this.of(caller).filter(({ ended }) => !ended).length < MAX_LIVE) return;
    const message = `${MAX_LIVE} sessions are running, which is the limit. End one by writing "\\u0003" to it.`;
    throw new TermcueError("resourceLimit", message);
  }

  find(caller: Caller, session: number): Terminal {
    const own = this.prune(caller);
    const terminal = own.find((each) => each.cursors.state.session === session);
    if (terminal) return terminal;
    const running = own.filter((each) => !each.ended && numberOf(each) > 0).map(numberOf);
    const next =
      running.length > 0 ? `The running ones are ${running.join(", ")}.` : "None is running; start a command.";
    throw new TermcueError("sessionNotFound", `Unknown session ID ${session}. ${next}`);
  }

  /** The terminal's number, which it gets the first time that a call leaves it running. */
  number(terminal: Terminal, caller: Caller): number {
    const { cursors } = terminal;
    if (cursors.state.session !== undefined) return cursors.state.session;
    const session = Math.max(this.last.get(keyOf(caller)) ?? 0, ...this.prune(caller).map(numberOf)) + 1;
    this.last.set(keyOf(caller), session);
    cursors.edit((state) => {
      state.session = session;
    });
    return session;
  }

  reset(caller: Caller): void {
    this.last.delete(keyOf(caller));
  }

  /** Forgets the sessions that ended first, and returns the rest. */
  private prune(caller: Caller): Terminal[] {
    const own = this.of(caller);
    const over = own.filter((each) => each.closed && numberOf(each) > 0);
    over.sort((a, b) => a.activeAt - b.activeAt);
    for (const terminal of over.slice(0, -MAX_ENDED)) terminal.remove();
    return own.filter(({ lifecycle }) => lifecycle !== "removed");
  }
}
