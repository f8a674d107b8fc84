// With `--via`, the client runs `termcue bridge` on the other machine to forward its requests. The bridge is that
// engine's caller, so programs get the bridge's directory, environment and umask.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { localHost } from "../../platform/shells.js";
import { type BridgeControl, joined, keepWatch, type Machine } from "../../protocol/bridge.js";
import { Channel } from "../../protocol/channel.js";
import { TermcueError } from "../../protocol/errors.js";
import { greet } from "../../protocol/greeting.js";
import type { Marks } from "../../protocol/keeper.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Envelope, LaunchRequest } from "../../protocol/requests.js";
import { ENGINE_PROTOCOL } from "../../protocol/version.js";
import type { Client } from "../client.js";
import { dialEngine, inOwnSandbox } from "../dial.js";
import { launchOf, ownMarks } from "../requests.js";
import { PATIENCE_MS } from "../sockets.js";

const USUAL_SHELLS = ["/bin/bash", "/bin/zsh"];

/**
 * Serves one caller on the standard streams, and ends when its connection to the caller or to the engine does. The
 * caller then starts another bridge, so one retry mechanism serves both a dead engine and a dead link. The caller names
 * itself on each new link and the engine hangs up on the last one, so a late request cannot run twice.
 */
export class Bridge {
  private readonly caller: Channel;
  private engine: Channel | undefined;
  private readonly handshakeTimer = setTimeout(() => this.end(), PATIENCE_MS);

  private readonly control: {
    [M in keyof BridgeControl]: (params: BridgeControl[M][0]) => Promise<BridgeControl[M][1]>;
  } = {
    dial: (params) => this.dial(params),
    look: async () => ({ machine: this.machine, running: await this.client.isRunning() }),
    stop: ({ force, marks }) => this.client.stop(force, withOwn(marks)),
    examine: () => this.examine(),
  };

  constructor(
    private readonly client: Client,
    private readonly examine: () => Promise<unknown>,
  ) {
    const stream = joined(process.stdin, process.stdout);
    // A banner may lack its last line end.
    stream.write("\n");
    greet(stream, ENGINE_PROTOCOL);
    this.caller = new Channel(stream, {
      handle: (method, params) => this.handle(method, params),
      onClose: () => this.end(),
      maxIncomingBytes: LIMITS.requestBytes,
    });
  }

  private get machine(): Machine {
    const { platform, env } = localHost();
    return { stateDir: this.client.stateDir, platform, shell: env.SHELL, shells: USUAL_SHELLS.filter(existsSync) };
  }

  private handle(method: string, params: unknown): unknown {
    if (method === "beat") return undefined;
    if (method === "begin") {
      clearTimeout(this.handshakeTimer);
      return keepWatch(this.caller, params as number);
    }
    if (["cancel", "confirm", "farewell"].includes(method)) return this.engine?.notify(method, params);
    if (Object.hasOwn(this.control, method)) return this.control[method as keyof BridgeControl](params as never);
    if (!this.engine) throw new TermcueError("invalidRequest", "The bridge has no engine yet. Send dial first.");
    return this.engine.request(method, this.fromHere(params as Envelope));
  }

  private async dial({ hello, passive }: BridgeControl["dial"][0]): Promise<Machine> {
    const { socket } = await inOwnSandbox(this.client.stateDir, (folder) => dialEngine(folder, passive));
    this.engine = new Channel(socket, {
      handle: (method, notice) => this.caller.notify(method, notice),
      onClose: () => this.end(),
      maxOutgoingBytes: LIMITS.requestBytes,
    });
    this.engine.notify("hello", { ...hello, marks: withOwn(hello.marks) });
    return this.machine;
  }

  private fromHere({ scope, params, ...rest }: Envelope): Envelope {
    const { launch } = params as { launch?: LaunchRequest };
    return {
      ...rest,
      scope: { ...scope, cwd: resolve(this.client.scope.cwd, scope.cwd) },
      params: launch ? { ...(params as object), launch: launchOf(launch) } : params,
    };
  }

  /** Answers that are on their way out go first. The process then has nothing left to wait for. */
  private end(): void {
    clearTimeout(this.handshakeTimer);
    this.engine?.stream.end();
    setImmediate(() => process.stdout.write("", () => process.exit(0)));
    // Nobody reads them on a dead link.
    setTimeout(() => process.exit(0), PATIENCE_MS);
  }
}

/** The caller's marks keep it inside its origin when a login, such as ssh to this same machine, hides its process. */
function withOwn(marks: Marks | undefined): Marks {
  const { terminal = marks?.terminal, origin = marks?.origin } = ownMarks();
  return { terminal, origin };
}
