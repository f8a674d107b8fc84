export const KiB = 1024;
export const MiB = 1024 * KiB;

/** Stated for users in docs/reliability.md. */
export const LIMITS = {
  terminals: 1000,
  nameLength: 100,
  cols: 1000,
  rows: 500,
  inputBytes: 4 * MiB,
  requestBytes: 32 * MiB,
  /** The most log text in one answer. */
  readBytes: 16 * MiB,
  logBytes: 128 * MiB,
  allLogsBytes: 4096 * MiB,
  logAgeMs: 7 * 24 * 3600_000,
  endedOneShots: 32,
  /** How many of a terminal's last inputs are known again when a call is retried. */
  retryableInputs: 64,
  /** The records that a shell keeps of its commands, and the length of the text in each. */
  commands: 1000,
  commandChars: 1000,
  /** For each owner. */
  execSessions: { live: 64, ended: 32, replayBytes: 64 * KiB },
  /** Node's timers overflow past this. */
  timeoutMs: 2 ** 31 - 1,
};

export const DEFAULTS = {
  cols: 120,
  rows: 40,
  timeoutMs: 30_000,
  quietMs: 500,
  maxTokens: 5000,
  idleMs: 60_000,
  /** A link that is silent for this long is dead. It outlasts a change of network, and leaves a call time for another. */
  linkMs: 15_000,
  /** How long commands without a name wait for a caller whose link dropped: a closed laptop over lunch. */
  returnMs: 3600_000,
};

export const CHARS_PER_TOKEN = 4;

/** The variables that tune a keeper. It takes them from the caller that starts it. */
export const SETTINGS = [
  "TERMCUE_PROBE",
  "TERMCUE_IDLE_MS",
  "TERMCUE_LOG_BYTES",
  "TERMCUE_ALL_LOGS_BYTES",
  "TERMCUE_RETURN_MS",
] as const;

export function setting(name: (typeof SETTINGS)[number] | "TERMCUE_LINK_MS", fallback: number): number {
  const value = Number(process.env[name]);
  return value > 0 ? value : fallback;
}
