import { TermcueError } from "../protocol/errors.js";
import { DEFAULTS } from "../protocol/limits.js";
import type { Condition, Input, Mouse, Params, Results, TerminalRef } from "../protocol/requests.js";
import type {
  CommandInfo,
  CommandOutput,
  Exported,
  Killed,
  LogLines,
  Logs,
  LogText,
  Reply,
  ScreenView,
  TerminalInfo,
} from "../protocol/types.js";
import { askPerson } from "./ask.js";
import type { CallOptions, Client, Delivery } from "./client.js";
import type {
  ClickOptions,
  ClickTarget,
  ExpectPattern,
  ExpectResult,
  ReplyOptions,
  ScrollOptions,
  SearchOptions,
  SendOptions,
  TerminalIdleOptions,
  TerminalWaitOptions,
} from "./options.js";
import { patternOf } from "./requests.js";

/** @internal */
export function replying({ until, settled, gone, maxTokens, digest }: ReplyOptions): Omit<Params<"wait">, "terminal"> {
  return {
    condition: {
      until: until === undefined ? undefined : patternOf(until),
      settled,
      gone: gone === undefined ? undefined : patternOf(gone),
    },
    maxTokens,
    digest: digest ? "always" : undefined,
  };
}

function placeOf(target?: ClickTarget): Mouse {
  const { text, row, col }: Mouse = typeof target === "string" ? { text: target } : (target ?? {});
  return { text, row, col };
}

/** A handle on one terminal. It holds no state, so it keeps working when the engine restarts. */
export class Terminal {
  readonly name: string;
  readonly paneId: string;
  readonly logs: Logs;
  readonly #client: Client;
  readonly #terminal: TerminalRef;

  /** @internal */
  constructor(client: Client, { name, paneId, logs }: TerminalInfo) {
    this.name = name;
    this.paneId = paneId;
    this.logs = logs;
    this.#client = client;
    this.#terminal = { name, id: paneId };
  }

  info(): Promise<TerminalInfo> {
    return this.#client.call("info", { terminal: this.#terminal });
  }

  /** The visible rows as text. */
  async screen(): Promise<string> {
    return (await this.view()).screen;
  }

  /** The same with the cursor and the rows that stand out. */
  view(): Promise<ScreenView> {
    return this.#client.call("screen", { terminal: this.#terminal });
  }

  /** A picture of the screen. */
  async png(): Promise<Buffer> {
    const picture = await this.#client.call("picture", { terminal: this.#terminal });
    return (await import("../render/png.js")).renderPng(picture);
  }

  /** Saves the output so far, with its timing, as an asciicast. Default: `NAME.cast`, unless that exists. */
  async export(file?: string, options: Pick<TerminalWaitOptions, "signal"> = {}): Promise<Exported> {
    const { exportCast } = await import("../render/export.js");
    const client = this.#client;
    return exportCast(
      (method, params) => client.call(method, params, options),
      this.#terminal,
      client.localDirectory(),
      file,
    );
  }

  /** All that is new in the plain log since anyone last called this. */
  async read({ signal }: Pick<TerminalWaitOptions, "signal"> = {}): Promise<string> {
    const pages: Delivery[] = [];
    const options: CallOptions = { signal, defer: (page) => pages.push(page) };
    try {
      let text = "";
      for (let more = true; more; ) {
        const page = await this.#client.call("read", { terminal: this.#terminal }, options);
        text += page.output;
        more = page.more;
      }
      for (const page of pages) page.confirm();
      return text;
    } catch (error) {
      for (const page of pages) page.cancel();
      throw error;
    }
  }

  /** The commands of a termcue shell, oldest first. */
  commands(): Promise<CommandInfo[]> {
    return this.#client.call("history", { terminal: this.#terminal });
  }

  /** One of those, with its output so far. Moves no cursor. */
  readCommand(number: number, { maxTokens }: Pick<ReplyOptions, "maxTokens"> = {}): Promise<CommandOutput> {
    return this.#client.call("readCommand", { terminal: this.#terminal, command: number, maxTokens });
  }

  /** The lines of the whole plain log, or of a part, that show trouble or stand out. Moves no cursor. */
  digest({
    from,
    to,
    command,
    maxTokens,
  }: Pick<SearchOptions, "from" | "to" | "command" | "maxTokens"> = {}): Promise<LogText> {
    return this.#client.call("digest", { terminal: this.#terminal, from, to, command, maxTokens });
  }

  /** Numbered lines of the whole plain log, by range or by pattern. Moves no cursor. */
  async search({ pattern, ...range }: SearchOptions): Promise<LogLines> {
    const query = { ...range, pattern: pattern === undefined ? undefined : patternOf(pattern) };
    return this.#client.call("search", { terminal: this.#terminal, ...query });
  }

  /** Returns at the next cue; at once if the program has ended or is certainly waiting for input. */
  async wait(options: ReplyOptions = {}): Promise<Reply> {
    return this.#client.call("wait", { terminal: this.#terminal, ...replying(options) }, options);
  }

  /** Types text and Enter, and returns at the next cue. */
  send(text: string, options: SendOptions = {}): Promise<Reply> {
    return this.#send({ text, enter: options.enter ?? true }, options);
  }

  /** Presses keys one after another, and returns at the next cue. */
  sendKeys(keys: string | string[], options: ReplyOptions = {}): Promise<Reply> {
    return this.#send({ keys: [keys].flat() }, options);
  }

  /** Clicks with the mouse, if the program asked for it, and returns at the next cue. */
  click(target: ClickTarget, options: ClickOptions = {}): Promise<Reply> {
    return this.#click({ ...placeOf(target), button: options.button, count: options.count }, options);
  }

  /** The same with the mouse's wheel. */
  scroll(direction: "up" | "down", options: ScrollOptions = {}): Promise<Reply> {
    return this.#click({ ...placeOf(options.at), scroll: direction, count: options.count }, options);
  }

  /** Runs a command in a termcue shell. Fails with `busy` unless the shell is at an empty prompt. */
  async run(command: string, options: ReplyOptions = {}): Promise<Reply> {
    return this.#client.call("run", { terminal: this.#terminal, command, ...replying(options) }, options);
  }

  /**
   * Hands the terminal to the person, and returns at the next cue after they hand it back. With nobody watching it
   * returns the `user` cue at once, with the `attach` line to pass on; `wait` then waits for the hand-back.
   */
  ask(message?: string, options: Omit<ReplyOptions, "until"> = {}): Promise<Reply> {
    return askPerson(this.#client, { terminal: this.#terminal, message, ...replying(options) }, options);
  }

  /** Types text as it is, a line end as Enter. Gives the screen at the next cue, or after a second of quiet. */
  type(text: string, options: Pick<TerminalWaitOptions, "signal"> = {}): Promise<string> {
    return this.#type({ text }, options);
  }

  /** The same for one key, such as "Enter", "Control+C" or "ArrowUp". */
  press(combo: string, options: Pick<TerminalWaitOptions, "signal"> = {}): Promise<string> {
    return this.#type({ keys: [combo] }, options);
  }

  /** Waits for a pattern in what the program wrote since the last input, or on a full-screen program's screen. */
  async expect(patterns: ExpectPattern | ExpectPattern[], options: TerminalWaitOptions = {}): Promise<ExpectResult> {
    const list = [patterns].flat();
    const found = await this.#client.call(
      "expect",
      { terminal: this.#terminal, patterns: list.map(patternOf) },
      options,
    );
    return { ...found, pattern: list[found.index] as ExpectPattern };
  }

  /** Gives the screen once the program has been silent for `quietMs`. */
  async waitForIdle(options: TerminalIdleOptions = {}): Promise<string> {
    return (await this.#waitFor({ quietMs: options.quietMs ?? DEFAULTS.quietMs }, options)).screen;
  }

  async waitForExit(options: TerminalWaitOptions = {}): Promise<{ exitCode: number; screen: string }> {
    const { exitCode, screen } = await this.#waitFor({ exit: true }, options);
    return { exitCode: exitCode as number, screen };
  }

  /** Waits until the port accepts a connection: on `host`, or else on either loopback address. */
  async waitForPort(port: number, options: TerminalWaitOptions & { host?: string } = {}): Promise<void> {
    await this.#waitFor({ port, host: options.host }, options);
  }

  /** Waits until the URL gives an HTTP response, whatever its status. */
  async waitForUrl(url: string, options: TerminalWaitOptions = {}): Promise<void> {
    await this.#waitFor({ url }, options);
  }

  async resize(cols: number, rows: number): Promise<void> {
    await this.#client.call("resize", { terminal: this.#terminal, cols, rows });
  }

  /** Ends all of its processes and frees its name. The logs stay. Killing it again does nothing. */
  async kill(): Promise<void> {
    await this.end();
  }

  /** The same as `kill`, and names the detached processes that it ended. */
  async end(): Promise<Killed> {
    try {
      return await this.#client.call("kill", { terminal: this.#terminal });
    } catch (error) {
      if (error instanceof TermcueError && error.code === "terminalNotFound") return { name: this.name, detached: [] };
      throw error;
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.kill();
  }

  async #send(input: Input, options: ReplyOptions): Promise<Reply> {
    return this.#client.call("send", { terminal: this.#terminal, input, ...replying(options) }, options);
  }

  async #click(mouse: Mouse, options: ReplyOptions): Promise<Reply> {
    return this.#client.call("click", { terminal: this.#terminal, mouse, ...replying(options) }, options);
  }

  async #type(input: Input, options: CallOptions): Promise<string> {
    return (await this.#client.call("type", { terminal: this.#terminal, input }, options)).screen;
  }

  #waitFor(condition: Condition, options: CallOptions): Promise<Results["waitFor"]> {
    return this.#client.call("waitFor", { terminal: this.#terminal, condition }, options);
  }
}
