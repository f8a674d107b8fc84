import assert from "node:assert/strict";

/** Without the user's own start-up file, and with the same line editor in every version. */
export const PYTHON = ["env", "-u", "PYTHONSTARTUP", "PYTHON_BASIC_REPL=1", "HOME=.", "python3", "-q"];

export async function openPython(terminals) {
  const python = await terminals.open("python", PYTHON);
  assert.equal((await python.wait()).prompt, ">>>", "python3 must be on the PATH");
  return python;
}

/** One turn, with an answer that no other turn has. */
export async function multiply(python, number) {
  const { cue, output } = await python.send(`${number}*7`);
  assert.deepEqual({ cue, output }, { cue: "input", output: String(number * 7) });
}
