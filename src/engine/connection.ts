import type { Socket } from "node:net";
import { platform } from "../platform/index.js";
import { Channel } from "../protocol/channel.js";
import { checked } from "../protocol/check.js";
import { quote, TermcueError } from "../protocol/errors.js";
import { DEFAULTS, LIMITS } from "../protocol/limits.js";
import { ENVELOPE, HELLO, type Method, PARAMS, type TerminalRef } from "../protocol/requests.js";
import type { PartialReply } from "../protocol/types.js";
import { type Call, type Caller, Cancellation } from "./call.js";
import * as conditions from "./operations/conditions.js";
import * as exec from "./operations/exec.js";
import { history, readCommand } from "./operations/history.js";
import * as lifecycle from "./operations/lifecycle.js";
import * as looking from "./operations/looking.js";
import * as origins from "./operations/origins.js";
import * as people from "./operations/people.js";
import * as pointing from "./operations/pointing.js";
import * as showing from "./operations/showing.js";
import * as tasks from "./operations/tasks.js";
import * as turns from "./operations/turns.js";
import * as workspace from "./operations/workspace.js";
import type { Operation, Services } from "./services.js";
import { dropReceipt, undoAnswer } from "./terminal/receipts.js";
import type { Terminal } from "./terminal/terminal.js";

const OPERATIONS: { [M in Method]: Operation<M> } = {
  ...lifecycle,
  ...turns,
  ...conditions,
  ...looking,
  ...pointing,
  ...showing,
  ...exec,
  ...people,
  ...workspace,
  ...origins,
  ...tasks,
  history,
  readCommand,
};

/** Answers that a client has left unread. One that lets this much pile up is stuck, and is dropped. */
const UNREAD_BYTES = 4 * LIMITS.readBytes;

/** One client: its identity, and its calls that are under way. */
export class Connection {
  private readonly channel: Channel;
  private caller: Caller | undefined;
  private readonly calls = new Map<string, Cancellation>();

  constructor(
    private readonly socket: Socket,
    private readonly services: Services,
    private readonly onCall: (change: 1 | -1) => void,
  ) {
    this.channel = new Channel(socket, {
      handle: (method, params) => this.handle(method, params),
      onClose: () => {
        if (!this.caller) return;
        this.caller.cutOff = this.caller.link !== undefined;
        for (const call of this.calls.values()) call.abort();
        // A link that drops may have lost only the confirmation. Its caller cancels or retries what it did not get.
        const gone = this.caller.left || !this.caller.cutOff;
        for (const [key, terminal] of gone ? this.caller.unconfirmed : []) this.undo(key, [terminal]);
        services.ties.onDisconnect(this.caller);
        services.viewers.leave(this.caller);
      },
      maxIncomingBytes: LIMITS.requestBytes,
    });
  }

  private handle(method: string, message: unknown): unknown {
    if (this.socket.writableLength > UNREAD_BYTES) return void this.socket.destroy();
    if (method === "hello" && !this.caller) {
      this.caller = { ...checked(HELLO, message), pid: platform.sockets.peerPid(this.socket), unconfirmed: new Map() };
      return this.services.ties.onConnect(this.caller, () => this.socket.destroy());
    }
    if (method === "farewell" && this.caller) {
      this.caller.left = true;
      return undefined;
    }
    if (method === "confirm" && this.caller) return this.confirm(this.caller, message);
    if (method === "cancel") return this.cancel(String(message));
    if (!Object.hasOwn(PARAMS, method) || !this.caller) {
      const cause = this.caller
        ? `${quote(method)} is not a request that this termcue knows`
        : "The caller has no valid owner";
      throw new TermcueError("invalidRequest", `${cause}. Check the call against the library's documentation.`);
    }
    const {
      key,
      scope,
      timeoutMs = DEFAULTS.timeoutMs,
      retry = false,
      progress,
      confirms,
      params,
    } = checked(ENVELOPE, message);
    this.caller.within = this.services.standing.of(this.caller);
    const call: Call = {
      key,
      scope,
      timeoutMs,
      retry,
      confirms,
      caller: this.caller,
      startedAt: performance.now(),
      signal: new Cancellation(),
      report: progress ? (partial) => this.report(key, partial) : undefined,
    };
    return this.perform(method as Method, checked(PARAMS[method as Method], params), call);
  }

  /** Every request passes here, and reaches a terminal only through here. */
  private async perform(method: Method, params: object, call: Call): Promise<unknown> {
    const named = "terminal" in params ? (params.terminal as TerminalRef) : undefined;
    let terminal: Terminal | undefined;
    this.calls.set(call.key, call.signal);
    if (!call.caller.standby) this.onCall(1);
    try {
      const { registry, access, repair } = this.services;
      // An earlier try may have got as far as an answer.
      if (call.retry) this.undo(call.key, registry.all());
      terminal = named && registry.find(named, call.scope, (each) => access.mayReach(call.caller, each));
      access.check(call.caller, method, terminal);
      if (terminal?.pid === 0) await terminal.started;
      const repairing = repair.check(terminal);
      if (repairing) await repairing;
      if (terminal && call.report && call.caller.within) {
        const { report } = call;
        call.report = (partial) => access.mayReach(call.caller, terminal as Terminal) && report(partial);
      }
      // In Node 20, an object that begins with a spread and then gains a field has a shape of its own each time, which
      // slows all code that reads it. So on a turn's path the spread comes last, or is not used.
      const result = await OPERATIONS[method](
        Object.assign(params, { terminal }) as never,
        Object.assign({ call }, this.services),
      );
      // While the call waited, another agent may have taken the terminal over, or a person may have typed in it.
      if (terminal && !terminal.removed && !access.mayReach(call.caller, terminal)) {
        this.undo(call.key, [terminal]);
        access.requireReach(call.caller, terminal);
      }
      return result;
    } catch (error) {
      // The first try did it.
      if (method === "kill" && call.retry && !terminal) return { name: named?.name, detached: [] };
      throw error;
    } finally {
      // An ended terminal's log was opened just for this.
      if (terminal?.progress.closed) terminal.log.close();
      this.calls.delete(call.key);
      if (!call.caller.standby) this.onCall(-1);
    }
  }

  /** A client that is behind gets the next one instead. */
  private report(key: string, partial: PartialReply): void {
    if (this.socket.writableLength === 0) this.channel.notify("partial", { key, partial });
  }

  private confirm(caller: Caller, key: unknown): void {
    const terminal = caller.unconfirmed.get(String(key));
    if (terminal) dropReceipt(terminal, String(key));
    caller.unconfirmed.delete(String(key));
  }

  /** A call that was answered just as its caller gave up has delivered nothing. */
  private cancel(key: string): void {
    this.calls.get(key)?.abort();
    this.caller?.unconfirmed.delete(key);
    this.undo(key, this.services.registry.all());
  }

  /** Gives back what the call's answer had used up. */
  private undo(key: string, terminals: Terminal[]): void {
    const { registry, saver } = this.services;
    const changed = terminals.filter((terminal) => undoAnswer(terminal, key));
    for (const terminal of changed) saver.noteChanged(terminal);
    if (changed.length > 0) registry.announce();
  }
}
