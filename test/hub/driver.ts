import { expect } from "vitest";
import { BIN, eventually } from "../support/fixture.js";

const NOW = { timeoutMs: 0 };

/** `termcue hub` in a terminal that termcue drives, in a space of its own. `script` may wrap the command, "$@". */
export async function hubIn(place, { script, ...options } = {}) {
  const terminals = await place.connect({ space: "the person's" });
  const command = [process.execPath, BIN, "hub"];
  const wrapped = script ? ["bash", "-c", script, "bash", ...command] : command;
  const terminal = await terminals.open("hub", wrapped, { cols: 80, rows: 24, ...options });
  const hub = {
    terminal,
    rows: async () => (await terminal.screen()).split("\n"),
    shows: (pattern) => eventually(async () => expect(await terminal.screen()).toMatch(pattern)),
    lacks: (pattern) => eventually(async () => expect(await terminal.screen()).not.toMatch(pattern)),
    selects: (name) => hub.shows(new RegExp(`^▌.*  ${name} `, "m")),
    async press(...keys) {
      for (const key of keys) await terminal.sendKeys(key, NOW);
    },
    type: (text) => terminal.send(text, { enter: false, ...NOW }),
    /** Opens the selected terminal, and waits until this shows in it. */
    async enter(pattern) {
      await hub.press("Enter");
      await hub.shows(/(ctrl\+\] (hand )?|esc )back/);
      await hub.shows(pattern);
    },
    /** Waits until a dialog takes keys, and picks the answer with this label. */
    async choose(label) {
      await hub.shows("enter confirm");
      const labels = (await hub.rows()).at(-3).replace(/[[\]]/g, " ").trim().split(/ {2,}/);
      await hub.press(...Array(labels.indexOf(label)).fill("Right"));
      await hub.shows(`[ ${label} ]`);
      await hub.press("Enter");
      // The next dialog must not be mistaken for this one.
      await hub.lacks(`[ ${label} ]`);
    },
  };
  await hub.shows(/▌|No terminals yet|An agent asks/);
  return hub;
}

/** Shows each byte that it reads, after setting the given modes. */
export const echoing = (modes = "") => `printf '${modes}'; stty raw -echo; printf 'ready\\r\\n'; cat -v`;
