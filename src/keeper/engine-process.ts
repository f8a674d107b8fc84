import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { Channel, type Handler } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import type { EngineBuild, EngineMethods } from "../protocol/keeper.js";
import { isNewer } from "../protocol/version.js";
import type { StateFolder } from "../store/folders.js";

/** A small young generation lowers the engine's peak memory by 3 to 7 MB, and adds about 4 ms to the first call. */
const NODE_OPTIONS = ["--max-semi-space-size=2"];
/** It differs between any two keepers, as a pid need not. */
const BOOT_ID = `${process.pid}-${Date.now()}`;
const STOP_MS = 5000;
/** An engine's link closes a moment before its end is known. */
const RETRY_MS = 10;

interface Waiter {
  build: EngineBuild;
  resolve: () => void;
  reject: (error: TermcueError) => void;
}

/** Keeps one engine running: restarts it when it dies, and replaces it with a newer one. */
export class EngineProcess {
  /** It is set once the engine has asked for the programs. Nothing may be sent before, or it would come twice. */
  channel: Channel | undefined;
  /** The keeper sets these two before the first engine can be heard. */
  handle: Handler | undefined;
  onDrain: (() => void) | undefined;
  private running: { child: ChildProcess; channel: Channel; build: EngineBuild; ready: boolean } | undefined;
  private wanted: EngineBuild | undefined;
  private lastGood: EngineBuild | undefined;
  private waiters: Waiter[] = [];
  private stopping = false;

  constructor(private readonly folder: StateFolder) {}

  get pid(): number | undefined {
    return this.running?.child.pid;
  }

  /** Resolves once an engine at least as new as this one serves. */
  start(build: EngineBuild): Promise<void> {
    if (!this.wanted || isNewer(build.version, this.wanted.version)) {
      this.wanted = build;
      // Replacing is the same as a crash, so it needs no code of its own.
      if (this.running) this.kill();
      else this.launch(build);
    }
    if (this.running?.ready) return Promise.resolve();
    return new Promise((resolve, reject) => this.waiters.push({ build, resolve, reject }));
  }

  attach(): void {
    this.channel = this.running?.channel;
  }

  ready(): void {
    if (!this.running || this.running.build !== this.wanted) return;
    this.running.ready = true;
    this.lastGood = this.running.build;
    for (const { resolve } of this.waiters.splice(0)) resolve();
  }

  /** Fails only on the engine's refusal: a person must be able to stop a termcue whose engine is broken or hangs. */
  async checkStop(caller: EngineMethods["mayStop"][0]): Promise<void> {
    const ask = async (): Promise<void> => {
      while (this.wanted && !this.stopping) {
        const code = await this.start(this.wanted)
          .then(() => this.running?.channel.request("mayStop", caller))
          .catch((error: TermcueError) => (error.code === "accessDenied" ? Promise.reject(error) : error.code));
        if (code !== "connectionClosed") return;
        await delay(RETRY_MS);
      }
    };
    await Promise.race([ask(), delay(STOP_MS)]);
  }

  /** The engine saves its records and exits when its link closes. */
  async stop(): Promise<void> {
    this.stopping = true;
    if (!this.running) return;
    const { child, channel } = this.running;
    channel.stream.end();
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_MS);
    await once(child, "close");
    clearTimeout(timer);
  }

  kill(): void {
    if (!this.running) return;
    this.running.ready = false;
    this.running.child.kill("SIGKILL");
  }

  private launch(build: EngineBuild): void {
    const child = spawn(build.node, [...NODE_OPTIONS, build.script, this.folder.path, BOOT_ID], {
      stdio: ["ignore", "ignore", "inherit", "pipe", "pipe"],
    });
    const link = (child.stdio[3] as Duplex).on("drain", () => this.onDrain?.());
    const channel = new Channel(link, {
      input: child.stdio[4] as Duplex,
      handle: (method, params, body) => this.handle?.(method, params, body),
    });
    const running = { child, channel, build, ready: false };
    this.running = running;
    child.on("error", (error) => console.error(error));
    // "close" comes after the last of its requests has been read, so its successor sees their effects.
    child.on("close", (_code, signal) => {
      this.running = undefined;
      this.channel = undefined;
      if (!running.ready && signal !== "SIGKILL" && signal !== "SIGTERM") this.fail(build);
      if (this.wanted && !this.stopping) this.launch(this.wanted);
    });
  }

  /** Goes back to the last engine that worked. With none, it tries that of a caller who waits, or of the next. */
  private fail(build: EngineBuild): void {
    if (this.lastGood === build) this.lastGood = undefined;
    if (this.wanted !== build) return;
    const named = this.waiters.filter((waiter) => waiter.build.script === build.script);
    this.waiters = this.waiters.filter((waiter) => !named.includes(waiter));
    this.wanted = this.lastGood ?? this.waiters[0]?.build;
    const message = `termcue's engine ${build.version} did not start; running programs are unharmed. See ${this.folder.serviceLog}.`;
    for (const { reject } of named) reject(new TermcueError("engineUnavailable", message));
  }
}
