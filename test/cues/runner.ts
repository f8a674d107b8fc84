// Plays one program of the corpus, and says how each of its states was told.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * A program is `{ name, command, steps }`, with `needs` (programs), `files`, `env`, and `alone` if it waits on the
 * terminal and nothing else. Its first step is its start. Each later one types (`send`, `keys`) or only waits.
 *
 * A step names the state that follows: `cue` (default "input"), `prompt`, `output`, `screen`, `selected`. A string
 * is the exact text. A cue that comes before all of these show is early. `alone` overrides the program's, and
 * `blind` lists the tiers on which nothing can tell the state.
 */

/** Well above the longest quiet that a guess needs. A wait is repeated for as long as the program is at work. */
const LOOK_MS = 2000;
const GIVE_UP_MS = 60_000;
const SECRET_STAND_IN = "(secret)";

/** Only the evidence "screen" is a guess. A caller acts on the others without a second look. */
const isCertain = ({ evidence }) => evidence === "kernel" || evidence === "shell";

const holds = (text = "", wanted = "") => (wanted instanceof RegExp ? wanted.test(text) : text.includes(wanted));
const equals = (text, wanted) =>
  wanted === undefined || (wanted instanceof RegExp ? wanted.test(text) : text === wanted);

function act(terminal, { send, keys, enter }, options) {
  if (send !== undefined) return terminal.send(send, { ...options, enter });
  return keys ? terminal.sendKeys(keys, options) : terminal.wait(options);
}

/** Waits until the step's state shows, and returns every cue that came on the way. */
async function reach(terminal, step) {
  const options = { timeoutMs: LOOK_MS };
  const deadline = Date.now() + GIVE_UP_MS;
  const early = [];
  let [output, everything, silences] = ["", "", 0];
  for (let reply = await act(terminal, step, options); ; reply = await terminal.wait(options)) {
    const timedOut = reply.cue === "timeout";
    output += reply.output;
    everything += `${reply.output}\n${reply.prompt ?? ""}`;
    const whole = everything === `${reply.output}\n${reply.prompt ?? ""}`;
    const shows =
      (holds(output, step.output) || (!whole && holds(everything, step.output))) &&
      holds(reply.screen, step.screen) &&
      (timedOut || holds(reply.prompt, step.prompt)) &&
      (timedOut || step.cue !== "exit" || reply.cue === "exit");
    if (shows && !timedOut) return { reply, early, whole };
    if (!timedOut) early.push(reply);
    // One whole look in silence with nothing running: there was time for a cue, however loaded the machine is.
    const idle = timedOut && reply.doing.quietMs >= LOOK_MS && reply.doing.cpuPercent === 0;
    silences = idle ? silences + 1 : 0;
    if (shows && silences >= (step.blind ? 1 : 2) && step.cue !== "exit") return { reply, early, whole: false };
    if (reply.cue === "exit" || isCertain(reply) || Date.now() > deadline) return { reply, early, whole, lost: true };
  }
}

/** What is wrong whatever the share of right guesses. */
function faultsOf(step, { reply, early, whole, lost }, kernelKnows) {
  const fromKernel = [...early, reply].some(({ evidence }) => evidence === "kernel");
  const told = reply.cue === (step.cue ?? "input");
  const faults = {
    "the state was not reached": lost,
    "a kernel cue was early": early.some(({ evidence }) => evidence === "kernel"),
    "a shell cue was early": early.some(({ evidence }) => evidence === "shell"),
    "a wait on the terminal alone was not told by the kernel": kernelKnows && !(told && reply.evidence === "kernel"),
    "a guess passed for the kernel's word": !kernelKnows && step.alone !== "either" && fromKernel,
    "the prompt differs": told && !equals(reply.prompt, step.prompt),
    "the output differs": whole && !equals(reply.output, step.output),
    "the selection differs": told && step.selected && !reply.selected?.some((row) => holds(row, step.selected)),
  };
  return Object.keys(faults).filter((fault) => faults[fault]);
}

export async function play(terminals, tier, folder, { name, command, files = {}, env, alone, steps }) {
  const id = name.replace(/\W+/g, "-");
  const cwd = join(folder, id);
  mkdirSync(cwd);
  for (const [file, text] of Object.entries(files)) writeFileSync(join(cwd, file), text);
  const terminal = await terminals.open(id, command, { cwd, env });
  const states = [];
  for (const step of steps.map((step) => ({ alone, ...step }))) {
    const cue = step.cue ?? "input";
    const asks = cue === "input" || cue === "secret";
    const seen = await reach(terminal, step);
    const { reply, early } = seen;
    const verdict =
      early.length > 0 ? "early" : reply.cue === cue ? "right" : reply.cue === "timeout" ? "missed" : "wrong";
    const typed = states.at(-1)?.cue === "secret" ? SECRET_STAND_IN : (step.send ?? step.keys ?? "(wait)");
    states.push({
      name: `${name}: ${typed}`,
      cue,
      verdict,
      blind: step.blind?.includes(tier) ?? false,
      guessed: verdict !== "right" || reply.evidence === "screen",
      evidence: reply.evidence,
      faults: faultsOf(step, seen, tier === "kernel" && asks && step.alone === true),
      replies: [...early.slice(0, 2), ...(early.includes(reply) ? [] : [reply])].map(({ log, name, ...rest }) => rest),
    });
    if (seen.lost) break;
  }
  await terminal.kill();
  return states;
}
