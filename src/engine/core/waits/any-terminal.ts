import { setMaxListeners } from "node:events";
import { LIMITS } from "../../../protocol/limits.js";
import type { Call } from "../call.js";
import type { Terminal } from "../terminal/terminal.js";
import { Wait, Waiting } from "./wait.js";

const FIRST_LOOK_MS = 50;

/**
 * Runs one wait for each terminal, until `each` returns something for one of them, all have returned nothing, or the
 * call's time is up. The waits that are still under way are then cancelled.
 */
export async function firstOf<T>(
  terminals: Terminal[],
  call: Call,
  each: (terminal: Terminal, newWait: () => Wait) => Promise<T | undefined>,
): Promise<T | undefined> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const shared: Call = { ...call, signal: stop.signal, waitsOn: terminals.length, report: undefined };
  // Even a call with no time to wait lets each terminal be looked at once.
  const all = new Waiting(call, Math.max(call.startedAt + call.timeoutMs, performance.now() + FIRST_LOOK_MS));
  const results: PromiseSettledResult<T | undefined>[] = [];
  for (const terminal of terminals) {
    const newWait = (): Wait => new Wait(terminal, shared, performance.now() + LIMITS.timeoutMs);
    void Promise.allSettled([terminal.started.then(() => each(terminal, newWait))]).then((settled) => {
      results.push(...settled);
      all.wake();
    });
  }
  try {
    const first = await all.until(() => {
      const found = results.find((result) => result.status === "rejected" || result.value !== undefined);
      return found ?? (results.length === terminals.length ? null : undefined);
    });
    if (first?.status === "rejected") throw first.reason;
    return first?.value;
  } finally {
    stop.abort();
  }
}
