// A person's keys and signals, and the passing of control between agents and people.

import { setImmediate } from "node:timers/promises";
import { offerControl, returnControl, takeControl } from "../../core/input/control.js";
import type { InputTag } from "../../core/terminal/last-input.js";
import type { Operation } from "../operation.js";

/** What a person's terminal sends with no key pressed: changes of focus, and the mouse moving or scrolling. */
const IN_PASSING = [
  /[IO]/,
  // The mouse in SGR's encoding, in urxvt's, and in the old one, whose numbers may be in UTF-8.
  /<(3[2-9]|[4-9]\d|\d{3});\d+;\d+M|<\d+;\d+;\d+m/,
  /(35|6[4-9]|[7-9]\d|\d{3});\d+;\d+M/,
  /M[#@-\x7f]([\xc2-\xdf][\x80-\xbf]|[^\x1b]){2}/,
];
const NO_KEYSTROKE = new RegExp(`^(\\x1b\\[(${IN_PASSING.map(({ source }) => source).join("|")}))+$`);

export const keys: Operation<"keys"> = async ({ terminal, bytes }, call) => {
  const inControl = terminal.isPersonal || terminal.control?.asked === false;
  if (call.earlier.typed || (!inControl && NO_KEYSTROKE.test(bytes))) return null;
  terminal.makeExclusive();
  const taking = takeControl(terminal, call);
  const tag: InputTag = { key: call.key, owner: call.caller.owner, asked: false, byPerson: true };
  await Promise.all([taking, terminal.program.write({ parts: [{ text: bytes, binary: true }], tag, until: "echo" })]);
  // The frame with the echo goes first.
  await setImmediate();
  return null;
};

export const control: Operation<"control"> = async ({ terminal, take }, call) => {
  if (take) await takeControl(terminal, call);
  else returnControl(terminal);
  return null;
};

/** Unlike `kill`, it leaves the terminal there, so that its agent learns how it ended. */
export const signal: Operation<"signal", "origins"> = async ({ terminal, terminate }, _call, { origins }) => {
  const { id, shell, program } = terminal;
  if (terminate) for (const origin of origins.all()) if (origin.terminal === id) origins.distrust(origin);
  if (!terminate) await program.interrupt();
  else if (!terminal.closed) await program.kill(shell !== undefined || terminal.isPersonal);
  return null;
};

/** The caller's next wait gives the `user` cue at once if nobody is watching, and otherwise lasts until the hand-back. */
export const handOver: Operation<"handOver", "viewers"> = ({ terminal, message }, call, { viewers }) => {
  const watched = viewers.sees(terminal);
  offerControl(terminal, call, { message, told: watched ? [call.caller.owner] : [] });
  return { name: terminal.spec.name, space: terminal.spec.space, watched };
};
