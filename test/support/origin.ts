import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { BIN } from "./fixture.js";

/** An agent that runs each program that a line of its input names, and prints how that went. */
export const PUPPET = `
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, argv: [file, ...args] } = JSON.parse(line);
  require("child_process").execFile(file, args, { maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
    console.log(JSON.stringify({ id, status: error ? (error.code ?? error.signal) : 0, stdout, stderr }))).stdin.end();
}).on("close", () => process.exit(0));
console.log(JSON.stringify({ id: 0, credential: process.env.TERMCUE_ORIGIN }));`;

/**
 * Starts an origin with no terminal. `terminal("read", { task })` runs `termcue terminal` inside it and parses the line;
 * an operation that needs a request id gets a new one unless it is given, and a launch has defaults.
 */
export async function startOrigin(place, { allow = false, cwd = place.dir } = {}) {
  const args = [BIN, "agent", ...(allow ? ["--allow"] : []), "--", "node", "-e", PUPPET];
  const child = spawn(process.execPath, args, { cwd, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const waiting = new Map();
  const answerTo = (id) => new Promise((resolve) => waiting.set(id, resolve));
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, ...result } = JSON.parse(line);
    waiting.get(id)(result);
  });
  const end = () => {
    child.stdin.end();
    return exited;
  };
  onTestFinished(end);
  const { credential } = await answerTo(0);

  const exec = (argv) => {
    child.stdin.write(`${JSON.stringify({ id: waiting.size, argv })}\n`);
    return answerTo(waiting.size);
  };
  const cli = (words) => exec([process.execPath, BIN, ...words]);
  const terminal = async (op, flags = {}, argv = undefined) => {
    const all = {
      ...(!["list", "read", "wait"].includes(op) && { "request-id": randomUUID() }),
      ...(argv && { cwd, policy: "keep" }),
      ...(op === "split" && { direction: "right", ratio: 0.5 }),
      ...(op === "wait" && { "timeout-ms": 30000 }),
      ...flags,
    };
    const words = Object.entries(all).flatMap(([flag, value]) =>
      value === true ? `--${flag}` : [`--${flag}`, `${value}`],
    );
    const { status, stdout, stderr } = await cli(["terminal", op, ...words, ...(argv ? ["--", ...argv] : [])]);
    const response = JSON.parse(stdout || JSON.stringify({ stderr }));
    if (status !== (response.response === "error" ? 1 : 0)) throw new Error(`Status ${status}: ${stdout}${stderr}`);
    return response;
  };
  /** Waits until the task's snapshot passes the test, and returns it. */
  const until = async (task, passes) => {
    for (;;) {
      const { snapshot } = await terminal("read", { task });
      if (passes(snapshot)) return snapshot;
      if (snapshot.task.owner === "finished") throw new Error(`It ended as ${JSON.stringify(snapshot)}`);
      await terminal("wait", { task, revision: snapshot.task.revision, "timeout-ms": 1000 });
    }
  };
  return { pid: child.pid, credential, exited, exec, cli, terminal, until, end };
}
