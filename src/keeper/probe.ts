// Learns whether a program waits for input.
import type { ProbeResult } from "../protocol/keeper.js";
import { KiB } from "../protocol/limits.js";
import type { Input } from "./input.js";
import { foregroundGroup, lineDiscipline } from "./libc.js";
import type { Output } from "./output.js";
import type { Family, System } from "./system/system.js";

/** More than a terminal can hold, so that a drain gets all earlier output even if others write on. */
export const TERMINAL_BYTES = 128 * KiB;

export const BUSY: ProbeResult = {
  ...{ reading: "no", polling: false, runnable: true },
  ...{ pending: false, canonical: true, echo: true, rootInForeground: true },
};

export interface Probed {
  master: number;
  input: Input;
  output: Output;
  family: Family;
  system: System;
}

/** The order is what makes the answer true: input read, then a reader asleep, then all of its output passed on. */
export function factsOf({ master, input, output, family, system }: Probed, onlyIfAsleep: boolean): ProbeResult {
  for (let round = 0; ; round++) {
    const { pending } = input;
    if (onlyIfAsleep && pending) return BUSY;
    output.collect();
    const group = foregroundGroup(master);
    const activity = system.activity(family, group);
    if (onlyIfAsleep && activity.runnable) return BUSY;
    const { canonical, echo, readTimeoutMs } = lineDiscipline(master);
    const listening = !pending && activity.reading !== "no";
    const wrote = output.drain(TERMINAL_BYTES);
    if (wrote && !pending && !activity.runnable && round === 0) continue;
    // Unless a reader is certainly asleep, whatever wrote that has moved on since the look.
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
      rootInForeground: group === family.rootPid,
    };
  }
}
