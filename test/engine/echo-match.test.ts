import { expect, test } from "vitest";
import { findEcho } from "../../src/engine/core/terminal/echo-match.js";

/** What remains of the log once the echo is taken out. */
function withoutEcho(typed, log) {
  const ranges = findEcho({ from: 0, prompt: "", asked: true, byTerminal: false, pasted: false, ...typed }, log);
  return Buffer.from(
    Buffer.from(log).filter((_, at) => !ranges.some(([from, to]) => at >= from && at < to)),
  ).toString();
}

test.for([
  ["a prompt and its answer go", { prompt: ">>> ", lines: ["6*7"] }, ">>> 6*7\n42\n", "42\n"],
  ["output that equals the input stays", { byTerminal: true, lines: ["hi"] }, "hi\nhi\n", "hi\n"],
  ["offsets count bytes", { prompt: "né› ", lines: ["日本"] }, "né› 日本\nok\n", "ok\n"],
  ["an editor's own spacing does not matter", { prompt: "> ", lines: ["a+b"] }, "> a + b \n3\n", "3\n"],
  ["continuation prompts go", { prompt: ">>> ", lines: ["if x:", "  y"] }, ">>> if x:\n...   y\nout\n", "out\n"],
  ["a password's prompt goes", { prompt: "Password: ", lines: ["hunter2"] }, "Password: \nWelcome\n", "Welcome\n"],
  [
    "a line that confirms the answer stays",
    { prompt: "Name: ", lines: ["Ada"] },
    "Name: Ada\nName: Ada\n",
    "Name: Ada\n",
  ],
  ["a line that says more stays", { prompt: "> ", lines: ["go"] }, "> go: unknown\n", "> go: unknown\n"],
  ["a line that was edited goes whole", { prompt: "$ ", lines: ["ec"], edited: true }, "$ echo\nx\n", "x\n"],
  [
    "output before unasked input stays",
    { prompt: "working", asked: false, byTerminal: true, lines: ["q"] },
    "workingq\n",
    "working\n",
  ],
  [
    "input that was typed ahead goes both times",
    { asked: false, byTerminal: true, lines: ["ls"], nextPrompt: "$ " },
    "ls\nslow\n$ ls\nfile\n",
    "slow\nfile\n",
  ],
])("%s", ([, typed, log, expected]) => {
  expect(withoutEcho(typed, log)).toBe(expected);
});
