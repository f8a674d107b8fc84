export const MB = 1e6;

/** The nearest-rank percentile. */
export function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

export const median = (values) => percentile(values, 50);

export const count = (number) => Math.round(number).toLocaleString("en-US");

/** The milliseconds that an action takes, and its result. */
export async function timed(action) {
  const start = performance.now();
  const result = await action();
  return { ms: performance.now() - start, result };
}

/**
 * The median of each side's figures. The sides take turns, and another goes first in each round, so that a change in
 * the machine's load meets them alike. One more round at the start warms them up and does not count.
 */
export async function alternate(rounds, sides) {
  const names = Object.keys(sides);
  const figures = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of names) figures[name].push(await sides[name](round));
    names.push(names.shift());
  }
  return Object.fromEntries(names.map((name) => [name, median(figures[name].slice(1))]));
}

/** The cells of a row for how many times as fast termcue was. */
export function against(ratio, target) {
  return { ratio: `${ratio.toFixed(2)}x`, ...(target && { target: `${target}x`, met: ratio >= target }) };
}
