import type { Socket } from "node:net";
import { platform } from "../../platform/index.js";
import { Channel } from "../../protocol/channel.js";
import { checked } from "../../protocol/check.js";
import { quote, TermcueError } from "../../protocol/errors.js";
import { DEFAULTS, LIMITS } from "../../protocol/limits.js";
import { ENVELOPE, type Envelope, HELLO, type Method, REQUESTS } from "../../protocol/requests.js";
import type { PartialReply } from "../../protocol/types.js";
import type { Call, Caller } from "../core/call.js";
import { undoAnswer } from "../core/replies/receipts.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { dispatch } from "./dispatch.js";
import { FIRST_TRY } from "./retries.js";
import type { Services } from "./services.js";

/** Answers that a client has left unread. One that lets this much pile up is stuck, and is dropped. */
const UNREAD_BYTES = 4 * LIMITS.readBytes;

const cancelled = (): TermcueError =>
  new TermcueError("cancelled", "The wait was cancelled. The program keeps running.");

/** One client: its identity, and its calls that are under way. */
export class Connection {
  private readonly channel: Channel;
  private caller: Caller | undefined;
  private readonly calls = new Map<string, AbortController>();
  /** The keys of the answers that it has yet to confirm, with the terminals that hold their receipts. */
  private readonly unconfirmed = new Map<string, Terminal[]>();

  constructor(
    private readonly socket: Socket,
    private readonly services: Services,
    private readonly onCall: (change: 1 | -1) => void,
  ) {
    this.channel = new Channel(socket, {
      handle: (method, params) => this.handle(method, params),
      onClose: () => this.onClose(),
      maxIncomingBytes: LIMITS.requestBytes,
    });
  }

  private handle(method: string, message: unknown): unknown {
    if (this.socket.writableLength > UNREAD_BYTES) return void this.socket.destroy();
    if (method === "hello" && !this.caller) {
      this.caller = { ...checked(HELLO, message), pid: platform.sockets.peerPid(this.socket) };
      return this.services.disconnects.onConnect(this.caller, () => this.socket.destroy());
    }
    if (method === "farewell" && this.caller) {
      this.caller.left = true;
      return undefined;
    }
    if (method === "confirm") return this.confirm(String(message));
    if (method === "cancel") return this.cancel(String(message));
    if (!Object.hasOwn(REQUESTS, method) || !this.caller) {
      const cause = this.caller
        ? `${quote(method)} is not a request that this termcue knows`
        : "The caller has no valid owner";
      throw new TermcueError("invalidRequest", `${cause}. Check the call against the library's documentation.`);
    }
    return this.perform(method as Method, checked(ENVELOPE, message), this.caller);
  }

  private async perform(method: Method, envelope: Envelope, caller: Caller): Promise<unknown> {
    const { key, scope, timeoutMs = DEFAULTS.timeoutMs, retry = false, progress, confirms, news } = envelope;
    const { services } = this;
    const params = checked(REQUESTS[method].params, envelope.params);
    caller.principal = services.principals.of(caller);
    const cancel = new AbortController();
    const call: Call = {
      key,
      earlier: FIRST_TRY,
      caller,
      scope,
      timeoutMs,
      startedAt: performance.now(),
      signal: cancel.signal,
      isPersonAt: (terminal) => services.access.isPersonAt(caller, terminal),
      awaitConfirmation: confirms
        ? (terminal) => this.unconfirmed.set(key, [...(this.unconfirmed.get(key) ?? []), terminal])
        : undefined,
      tellNews: news ? (events) => events.length > 0 && this.channel.notify("news", { key, events }) : undefined,
      report: progress ? (partial) => this.report(key, partial) : undefined,
    };
    this.calls.set(key, cancel);
    if (!caller.standby) this.onCall(1);
    try {
      return await dispatch(method, params, call, retry, services);
    } finally {
      this.calls.delete(key);
      if (!caller.standby) this.onCall(-1);
    }
  }

  /** A client that is behind gets the next one instead. */
  private report(key: string, partial: PartialReply): void {
    if (this.socket.writableLength === 0) this.channel.notify("partial", { key, partial });
  }

  private confirm(key: string): void {
    for (const terminal of this.unconfirmed.get(key) ?? []) terminal.cursors.takeReceipt(key);
    this.unconfirmed.delete(key);
  }

  /** A call that was answered just as its caller gave up has delivered nothing. */
  private cancel(key: string): void {
    this.calls.get(key)?.abort(cancelled());
    this.unconfirmed.delete(key);
    for (const terminal of this.services.registry.all()) undoAnswer(terminal, key);
  }

  private onClose(): void {
    const { caller, services } = this;
    if (!caller) return;
    caller.cutOff = caller.link !== undefined;
    for (const call of this.calls.values()) call.abort(cancelled());
    // A link that drops may have lost only the confirmation. Its caller cancels or retries what it did not get.
    if (caller.left || !caller.cutOff)
      for (const [key, terminals] of this.unconfirmed) for (const terminal of terminals) undoAnswer(terminal, key);
    services.disconnects.onDisconnect(caller);
    services.viewers.leave(caller);
  }
}
