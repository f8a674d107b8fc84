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

/** Subscribes until `find` gives something for a snapshot, and resolves with that. A lost connection rejects. */
export function untilSnapshot(viewer, find, options = {}) {
  return new Promise((resolve, reject) => {
    const subscription = viewer.subscribe(options, ({ state, snapshot, error }) => {
      const found = snapshot && find(snapshot);
      if (snapshot && !found) return;
      subscription.close();
      if (found) resolve(found);
      else reject(error ?? new Error(`termcue is ${state}`));
    });
  });
}
