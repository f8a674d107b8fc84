import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { spawn } from "@lydell/node-pty";
import { alternate, median, timed } from "./harness/figures.mjs";
import { startTmux } from "./harness/tmux.mjs";

const BIN = fileURLToPath(new URL("../dist/bin.cjs", import.meta.url));
const ROUNDS = 5;
const TARGET_MS = 2;
/** Between keys, as for a very quick typist. */
const PAUSE_MS = 25;
/** A screen full of coloured text, so that each frame has real work in it. */
const PROGRAM = [
  "sh",
  "-c",
  `for i in $(seq 50); do printf '\\033[3%dm%0100d\\033[0m\\n' $((i % 8)) $i; done; printf READY; cat`,
];

/** A person's terminal. Resolves with a function that types and resolves once something shows. */
async function sitAt(place, [file, ...args]) {
  const env = { ...process.env, TERMCUE_HOME: place.stateDir, TERM: "xterm-256color", TMUX: "" };
  const pty = spawn(file, args, { cols: 120, rows: 40, cwd: place.dir, env });
  place.defer(() => pty.kill());
  const shows = (text) =>
    new Promise((resolve, reject) => {
      let seen = "";
      const timer = setTimeout(() => reject(new Error(`${file} never showed ${text}`)), 30_000);
      const listener = pty.onData((data) => {
        seen += data;
        if (!seen.includes(text)) return;
        listener.dispose();
        clearTimeout(timer);
        resolve();
      });
    });
  await shows("READY");
  return (keys, text) => {
    const shown = text && shows(text);
    pty.write(keys);
    return shown;
  };
}

/** From a key on the person's terminal to its echo there. */
export async function attachEcho(place, scaled) {
  await (await (await place.connect()).open("app", PROGRAM)).wait();
  const tmux = await startTmux(place);
  await tmux.open("app", PROGRAM, "READY");
  const typing = (type) => async () => {
    const times = [];
    for (let key = 0; key < scaled(60); key++) {
      // Each is in no sequence and on no screen so far, so only its echo can bring it.
      const letter = "αβγδεζηθ"[key % 8];
      times.push((await timed(() => type(letter, letter))).ms);
      await delay(PAUSE_MS);
      type("\x7f");
      await delay(PAUSE_MS);
    }
    return median(times);
  };
  const ms = await alternate(ROUNDS, {
    termcue: typing(await sitAt(place, [process.execPath, BIN, "attach", "app"])),
    tmux: typing(await sitAt(place, [...tmux.command, "attach", "-t", "app"])),
  });
  const more = ms.termcue - ms.tmux;
  return [
    {
      ...{
        what: "A key's echo through attach",
        termcue: `${ms.termcue.toFixed(2)} ms`,
        tmux: `${ms.tmux.toFixed(2)} ms`,
      },
      ...{
        ratio: `${more.toFixed(2)} ms more`,
        target: `under ${TARGET_MS} ms more`,
        met: more < TARGET_MS,
        note: tmux.note,
      },
    },
  ];
}
