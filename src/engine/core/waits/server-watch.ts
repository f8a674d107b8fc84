import { connect } from "node:net";
import { quote, TermcueError } from "../../../protocol/errors.js";
import type { Condition } from "../../../protocol/requests.js";
import { IDLE_MS } from "./port-watch.js";
import type { StatsWatch } from "./stats-watch.js";
import type { Wait } from "./wait.js";

const RETRY_MS = 25;
const SLOWEST_RETRY_MS = 250;
/** How long a busy program gets to fail on a port that something else holds, before that counts as its server. */
const FOREIGN_MS = 3000;
const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1?\]?)$/;

export interface Target {
  port: number;
  local: boolean;
  /** Calls back when something answers or the attempt fails. Returns a way to give it up. */
  attempts: ((done: (answered: boolean) => void) => () => void)[];
}

export function targetOf({ port, host, url }: Condition): Target | undefined {
  if (url !== undefined) return urlTarget(url);
  if (port === undefined) return undefined;
  const attempts = (host && host !== "localhost" ? [host] : ["127.0.0.1", "::1"]).map(
    (address): Target["attempts"][0] =>
      (done) => {
        const socket = connect({ host: address, port });
        // With no listener, the kernel now and then connects a socket to itself.
        socket.on("connect", () => done(socket.localPort !== port)).on("error", () => done(false));
        return () => socket.destroy();
      },
  );
  return { port, local: LOOPBACK.test(host ?? "localhost"), attempts };
}

function urlTarget(text: string): Target {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new TermcueError(
      "invalidRequest",
      `${quote(text)} is not an HTTP URL. Write it like http://localhost:3000/.`,
    );
  }
  const secure = url.protocol === "https:";
  const { request } = secure ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  const attempts = (url.hostname === "localhost" ? ["127.0.0.1", "::1"] : [undefined]).map(
    (address): Target["attempts"][0] =>
      (done) => {
        // Only an answer is wanted, and nothing in it is read, so a development certificate will do.
        const options = { agent: false, rejectUnauthorized: false, headers: { host: url.host } };
        const asking = request(url, { ...options, ...(address && { hostname: address }) }, () => done(true));
        asking.on("error", () => done(false)).end();
        return () => asking.destroy();
      },
  );
  return { port: Number(url.port || (secure ? 443 : 80)), local: LOOPBACK.test(url.hostname), attempts };
}

/** Tries a port or a URL during one wait. */
export class ServerWatch {
  private readonly underWay = new Set<() => void>();
  private triedAt = Number.NEGATIVE_INFINITY;
  private failedAt = Number.NEGATIVE_INFINITY;
  private answeredAt: number | undefined;

  constructor(
    private readonly wait: Wait,
    private readonly stats: StatsWatch,
    private readonly target: Target,
  ) {}

  /**
   * Tells whose the server is, once one answers. Another process's may be the program's work, as with a container, or
   * the very reason that the program is about to fail, so the program gets time to show which.
   */
  async check(): Promise<"own" | "other" | undefined> {
    const { wait, answeredAt, target } = this;
    if (answeredAt === undefined) return this.retry();
    if (!target.local) return "other";
    const sample = await this.stats.sample();
    if (sample?.ports.includes(target.port)) return "own";
    wait.checkIn(SLOWEST_RETRY_MS);
    const settled = !sample?.runnable && wait.hasLasted(wait.terminal.activeAt, IDLE_MS);
    return settled || wait.hasLasted(answeredAt, FOREIGN_MS) ? "other" : undefined;
  }

  /** Something answers, or no attempt has failed since the program's last output. */
  get undecided(): boolean {
    return this.answeredAt !== undefined || this.underWay.size > 0 || this.failedAt < this.wait.terminal.activeAt;
  }

  stop(): void {
    for (const giveUp of this.underWay) giveUp();
    this.underWay.clear();
  }

  private retry(): undefined {
    const { wait } = this;
    const interval = Math.min(RETRY_MS + wait.terminal.quietMs / 8, SLOWEST_RETRY_MS);
    if (this.underWay.size > 0 || !wait.hasLasted(this.triedAt, interval)) return;
    this.triedAt = performance.now();
    for (const attempt of this.target.attempts) {
      const giveUp = attempt((answered) => {
        if (!this.underWay.delete(giveUp)) return;
        if (answered) this.answeredAt ??= performance.now();
        else this.failedAt = this.triedAt;
        giveUp();
        wait.wake();
      });
      this.underWay.add(giveUp);
    }
  }
}
