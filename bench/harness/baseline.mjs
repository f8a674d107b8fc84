// For measurements whose other side is Node itself, or termcue with less to do.
import { timed } from "./figures.mjs";
import { BIN, execute } from "./place.mjs";

export const duration = (ms) => `${Number(ms.toPrecision(3)).toLocaleString("en-US")} ms`;

/** A row for how many times as long a thing took as its baseline. */
export function beside(what, ms, baseline, baselineMs, limit) {
  const ratio = ms / baselineMs;
  return {
    what,
    termcue: duration(ms),
    tmux: `${duration(baselineMs)} (${baseline})`,
    ratio: `${ratio.toFixed(2)}x the time`,
    ...(limit && { target: `at most ${limit}x`, met: ratio <= limit }),
  };
}

/** A side for `alternate`: the time of one action, out of so many in a row. */
export const each = (times, action) => async (round) => {
  const { ms } = await timed(async () => {
    for (let done = 0; done < times; done++) await action(round * times + done);
  });
  return ms / times;
};

/** Runs Node and termcue's command line alike. Extra certificates would add much to each start, and so hide the rest. */
export function commandLine({ dir, stateDir }, variables = {}) {
  const { NODE_EXTRA_CA_CERTS, ...inherited } = process.env;
  const env = { ...inherited, TERMCUE_HOME: stateDir, ...variables };
  const node = async (...args) => (await execute(process.execPath, args, { cwd: dir, env })).stdout;
  return { env, node, cli: (...args) => node(BIN, ...args), bareNode: each(1, () => node("-e", "0")) };
}
