// npm run bench -- [--scale 0.1] [NAME...] [FOLDER]. docs/performance.md has the method.
import { afterFlood } from "./after-flood.mjs";
import { attachEcho } from "./attach-echo.mjs";
import { cliCall, firstCall } from "./cli-call.mjs";
import { digestFacts, digestSpeed } from "./digest.mjs";
import { earlyCues } from "./early-cues.mjs";
import { grep } from "./grep.mjs";
import { runSuite } from "./harness/suite.mjs";
import { idleHub } from "./idle-hub.mjs";
import { idleTerminals } from "./idle-terminals.mjs";
import { tokens } from "./jobs/tokens.mjs";
import { largeReply } from "./large-reply.mjs";
import { oneShot } from "./one-shot.mjs";
import { OUTPUTS } from "./outputs.mjs";
import { webPage } from "./page.mjs";
import { pictures } from "./pictures.mjs";
import { RECORDINGS, UNSEEN } from "./recordings.mjs";
import { replTurn } from "./repl-turn.mjs";
import { taskCalls } from "./task-calls.mjs";
import { tenTimesOutput, tenTimesTerminals } from "./ten-times.mjs";
import { throughput } from "./throughput.mjs";
import { viaTurn } from "./via-turn.mjs";
import { waitMany } from "./wait-many.mjs";
import { watchers } from "./watchers/main.mjs";

const jobs = {
  "early-cues": earlyCues,
  "repl-turn": replTurn,
  "via-turn": viaTurn,
  "idle-hub": idleHub,
  "attach-echo": attachEcho,
  page: webPage,
  ...Object.fromEntries(
    Object.entries({ ...OUTPUTS, ...RECORDINGS, ...UNSEEN }).map(([name, output]) => [name, throughput(output)]),
  ),
  "one-shot": oneShot,
  "cli-call": cliCall,
  "first-call": firstCall,
  "idle-terminals": idleTerminals,
  "wait-many": waitMany,
  "ten-times-output": tenTimesOutput,
  "ten-times-terminals": tenTimesTerminals,
  "after-flood": afterFlood,
  grep,
  digest: digestFacts,
  "digest-speed": digestSpeed,
  "large-reply": largeReply,
  "task-calls": taskCalls,
  pictures,
  tokens,
  watchers,
};

const { wrong } = await runSuite({
  command: "npm run bench",
  jobs,
  columns: { what: "Work", termcue: "termcue", tmux: "Peer", bare: "Bare PTY read", ratio: "Ratio", target: "Target" },
});
// A missed ratio may be the machine's doing, and shows in the table. A wrong result never is.
process.exitCode = wrong ? 1 : 0;
