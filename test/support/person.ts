import { BIN } from "./fixture.js";

/** A person's terminal, itself driven by termcue, in which `termcue ARGS` runs. `script` may wrap the command, "$@". */
export async function personAt(terminals, args, { name = "person", script, ...options } = {}) {
  const command = [process.execPath, BIN, ...args];
  const terminal = await terminals.open(name, script ? ["bash", "-c", script, "bash", ...command] : command, {
    cols: 80,
    rows: 24,
    ...options,
  });
  await terminal.expect(/ctrl\+\]/);
  return terminal;
}
