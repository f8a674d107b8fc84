// Learns whether a program waits for input.
import type { MasterPty, ProcessTree } from "../platform/types/keeper.js";
import type { ProbeResult } from "../protocol/keeper.js";
import { KiB } from "../protocol/limits.js";
import type { Input } from "./input.js";
import type { Output } from "./output.js";

/** This is more than a terminal can hold, so that a drain gets all earlier output even if others write on. */
export const TERMINAL_BYTES = 128 * KiB;

export const BUSY: ProbeResult = {
  reading: "no",
  polling: false,
  runnable: true,
  pending: false,
  canonical: true,
  echo: true,
  rootInForeground: true,
};

export interface ProbeTarget {
  rootPid: number;
  pty: MasterPty;
  processes: ProcessTree;
  input: Input;
  output: Output;
}

/**
 * The order is what makes the result true: the input has been read, then a reader is asleep, and then all of its output
 * has been passed on. With `onlyIfAsleep`, it returns `BUSY` at the first sign of work.
 */
export function probeTerminal(target: ProbeTarget, onlyIfAsleep: boolean): ProbeResult {
  const { rootPid, pty, processes, input, output } = target;
  for (let round = 0; ; round++) {
    const { pending } = input;
    if (onlyIfAsleep && pending) return BUSY;
    output.collect();
    const group = processes.foregroundGroup();
    const activity = processes.activity(group);
    if (onlyIfAsleep && activity.runnable) return BUSY;
    const { canonical, echo, readTimeoutMs } = pty.lineDiscipline();
    const listening = !pending && activity.reading !== "no";
    const wrote = output.drain(TERMINAL_BYTES);
    if (wrote && !pending && !activity.runnable && round === 0) continue;
    // Unless a reader is certainly asleep, whatever wrote that has moved on since it was inspected.
    if (wrote && activity.reading !== "alone") activity.runnable = true;
    if (listening && activity.reading === "alone" && !activity.runnable) output.release();
    else if (listening) output.releaseIfStale();
    const timeoutMs = activity.timeoutMs ?? readTimeoutMs;
    const { reading, polling, runnable } = activity;
    return {
      reading,
      polling,
      runnable,
      timeoutMs,
      pending,
      canonical,
      echo,
      rootInForeground: group === rootPid,
    };
  }
}
