import type { Duplex, Readable } from "node:stream";
import { type ErrorData, TermcueError } from "./errors.js";
import { encodeFrame, type Frame, FrameDecoder, tooLong } from "./frames.js";

/** A request has `method` and `id`, a notice only `method`, and an answer only `id`. */
interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: ErrorData;
}

export type Handler = (method: string, params: unknown, body: Buffer) => unknown;

export interface ChannelOptions {
  handle?: Handler;
  /** Read from here, and only write to the stream. A failed write then cannot cost what has yet to be read. */
  input?: Readable;
  onClose?: () => void;
  maxIncomingBytes?: number;
  maxOutgoingBytes?: number;
}

/** A larger body is not worth a copy to save a write. */
const COPIED_BYTES = 4096;

interface Pending {
  resolve: (result: unknown) => void;
  reject: (error: TermcueError) => void;
}

/** Requests, answers and notices in both directions over one stream. A malformed frame closes it. */
export class Channel {
  private readonly pending = new Map<number, Pending>();
  private nextId = 1;
  closed = false;

  constructor(
    readonly stream: Duplex,
    private readonly options: ChannelOptions = {},
  ) {
    const decoder = new FrameDecoder(options.maxIncomingBytes ?? 2 ** 30);
    const { input = stream } = options;
    input.on("data", (chunk: Buffer) => {
      try {
        decoder.push(chunk, (frame) => this.receive(frame));
      } catch {
        input.destroy();
      }
    });
    // "close" follows every error, and says all that a caller can act on.
    for (const each of [stream, input]) each.on("error", () => {}).resume();
    input.on("close", () => this.end());
  }

  request<Result>(method: string, params?: unknown): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw closedError();
      const id = this.nextId++;
      this.send({ id, method, params });
      this.pending.set(id, { resolve: resolve as Pending["resolve"], reject });
    });
  }

  /** The body must stay as it is until the other side has had it. */
  notify(method: string, params?: unknown, body?: Uint8Array): void {
    this.send({ method, params }, body);
  }

  private send(message: Message, body?: Uint8Array): void {
    const large = body !== undefined && body.length > COPIED_BYTES;
    const frame = encodeFrame(message, body, large);
    const max = this.options.maxOutgoingBytes;
    if (max && frame.length > max) throw tooLong(max);
    const { stream } = this;
    if (!stream.writable) return;
    if (large) stream.cork();
    stream.write(frame);
    if (!large) return;
    stream.write(body);
    stream.uncork();
  }

  private receive({ head, body }: Frame): void {
    const { id, method, params, result, error } = head as Message;
    if (typeof method === "string") {
      this.serve(id, method, params, body);
      return;
    }
    const pending = this.pending.get(id ?? 0);
    if (!pending) throw new Error("An answer to no request");
    this.pending.delete(id ?? 0);
    if (error) pending.reject(TermcueError.parse(error));
    else pending.resolve(result);
  }

  /** A handler that returns at once is answered at once, so that its answer keeps its place among notices. */
  private serve(id: number | undefined, method: string, params: unknown, body: Buffer): void {
    const succeed = (result: unknown): void => {
      if (id !== undefined) this.send({ id, result });
    };
    const fail = (error: unknown): void => {
      if (!(error instanceof TermcueError)) console.error(error);
      if (id !== undefined) this.send({ id, error: TermcueError.from(error).toJSON() });
    };
    try {
      const result = this.options.handle?.(method, params, body);
      if (result instanceof Promise) result.then(succeed).catch(fail);
      else succeed(result);
    } catch (error) {
      fail(error);
    }
  }

  private end(): void {
    this.closed = true;
    for (const { reject } of this.pending.values()) reject(closedError());
    this.pending.clear();
    this.options.onClose?.();
  }
}

function closedError(): TermcueError {
  return new TermcueError("connectionClosed", "The connection to termcue closed. Try again.");
}
