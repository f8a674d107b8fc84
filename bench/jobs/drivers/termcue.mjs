import { startServer } from "./mcp.mjs";

const DEFAULT_WAIT_SECONDS = 30;
const LONGEST_WAIT_MS = 50_000;

/** The default tools of `termcue mcp`. */
export async function termcue(place, folder, job, record) {
  const call = record(await startServer(place, folder));
  let { name } = job;
  const patience = ({ seconds }) => (seconds > DEFAULT_WAIT_SECONDS ? { timeout: LONGEST_WAIT_MS } : {});
  function request({ run, line, keys, until, exits }) {
    if (run && exits !== undefined) return ["run", { command: run, cwd: folder.dir }];
    if (run) return ["open", { name, command: run, cwd: folder.dir }];
    if (line) return ["send", { name, text: line }];
    return keys ? ["press", { name, keys }] : ["wait", { name, until }];
  }
  async function ask(step, tool, args) {
    const text = await call(tool, { ...args, ...patience(step) });
    name = /wait (run-\d+)/.exec(text)?.[1] ?? name;
    return { text, exit: /^\[exit (\d+)/m.exec(text)?.[1] };
  }
  return { act: (step) => ask(step, ...request(step)), again: (step) => ask(step, "wait", { name }) };
}
