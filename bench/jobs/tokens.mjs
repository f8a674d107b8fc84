import { appendFileSync } from "node:fs";
import { against, count } from "../harness/figures.mjs";
import { codex, termcueExec } from "./drivers/exec-pair.mjs";
import { termcue } from "./drivers/termcue.mjs";
import { tmux } from "./drivers/tmux.mjs";
import { play } from "./play.mjs";
import { tenJobs } from "./steps.mjs";

const DRIVERS = { termcue, termcueExec, tmux, codex };
const BUILD_SECONDS = 45;
const TARGET = 2;

/** The calls and tokens of ten jobs under each driver. docs/tokens.md has the method. */
export async function tokens(place, scaled) {
  // Starts the termcue that the servers share, and has it stopped at the end.
  await place.connect();
  const rows = [];
  const totals = Object.fromEntries(Object.keys(DRIVERS).map((name) => [name, { steps: 0, calls: 0, tokens: 0 }]));
  for (const [what, job] of Object.entries(tenJobs(scaled(BUILD_SECONDS)))) {
    const results = {};
    // The drivers mostly wait, so they play side by side. All finish before a failure starts the clean-up.
    const plays = Object.entries(DRIVERS).map(([name, driver]) => [name, play(place, job, driver)]);
    await Promise.allSettled(plays.map(([, playing]) => playing));
    for (const [name, playing] of plays) {
      results[name] = await playing;
      for (const key of Object.keys(totals[name])) totals[name][key] += results[name][key];
      if (process.env.BENCH_TRANSCRIPT)
        appendFileSync(process.env.BENCH_TRANSCRIPT, `# ${what}, ${name}\n${results[name].transcript.join("\n")}\n\n`);
    }
    rows.push(row(what, results));
  }
  const { calls, steps } = totals.termcue;
  return [
    ...rows,
    row("All ten jobs", totals, TARGET),
    { what: "All ten jobs: calls", termcue: String(calls), target: String(steps), met: calls === steps },
  ];
}

function row(what, { termcue, termcueExec, tmux, codex }, target) {
  const cell = ({ tokens, calls }) => `${count(tokens)} (${calls})`;
  return {
    what: `${what}: tokens (calls) for ${termcue.steps} step${termcue.steps === 1 ? "" : "s"}`,
    termcue: `${cell(termcue)}; exec tools ${cell(termcueExec)}`,
    tmux: cell(tmux),
    bare: cell(codex),
    ...against(Math.min(tmux.tokens, codex.tokens) / termcue.tokens, target),
    note: "For the ten jobs, the bare PTY is read after fixed waits, as Codex does.",
  };
}
