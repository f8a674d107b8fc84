import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { beside, commandLine, each } from "./harness/baseline.mjs";
import { alternate } from "./harness/figures.mjs";
import { BIN } from "./harness/place.mjs";

/** Lends its credential to the benchmark, and stays until its input ends. */
const AGENT = ["sh", "-c", 'printf %s "$TERMCUE_ORIGIN"; exec cat'];

/** `termcue terminal`, typing into `cat` and reading what it showed. */
export async function taskCalls(place, scaled) {
  await place.connect();
  const options = { cwd: place.dir, env: commandLine(place).env, stdio: ["pipe", "pipe", "inherit"] };
  const agent = spawn(process.execPath, [BIN, "agent", "--allow", "--", ...AGENT], options);
  const ended = once(agent, "exit");
  place.defer(() => agent.stdin.end() && ended);
  const [credential] = await Promise.race([once(agent.stdout, "data"), ended]);
  const { cli, bareNode } = commandLine(place, { TERMCUE_ORIGIN: String(credential) });
  const ask = async (...words) => JSON.parse(await cli("terminal", ...words));
  const change = (op, ...words) => ask(op, "--request-id", randomUUID(), ...words);
  const { task } = await change("create-tab", "--cwd", place.dir, "--policy", "keep", "--", "/bin/cat");

  let [typed, revision] = ["", undefined];
  async function read() {
    const { snapshot } = await ask("read", "--task", task.taskID);
    assert(snapshot.text.includes(typed));
    revision = String(snapshot.task.revision);
  }
  async function send(round) {
    typed = `<${round}>`;
    const { response } = await change("send-text", "--task", task.taskID, "--revision", revision, "--text", typed);
    assert.equal(response, "acknowledged");
  }
  const ms = await alternate(scaled(60), {
    node: bareNode,
    read: each(1, read),
    // An input must name the newest revision.
    send: (round) => read().then(() => each(1, send)(round)),
  });
  return [
    beside("`termcue terminal read`", ms.read, "`node -e 0`", ms.node),
    beside("`termcue terminal send-text`", ms.send, "`node -e 0`", ms.node),
  ];
}
