// Watching terminals, and passing their control between agents and people.
import { setImmediate } from "node:timers/promises";
import { LIMITS } from "../../protocol/limits.js";
import type { Frame } from "../../protocol/viewing.js";
import { frameOf } from "../../screen/frame.js";
import { requireControl } from "../input.js";
import { checkSize } from "../launch/checks.js";
import { giveBack, offer, take } from "../people/control.js";
import { summaryOf } from "../people/summary.js";
import type { Operation } from "../services.js";
import { newest } from "../terminal/excerpt.js";
import type { InputTag } from "../terminal/last-input.js";
import type { Terminal } from "../terminal/terminal.js";
import { Wait } from "../waits/wait.js";

/** What a person's terminal sends with no key pressed: changes of focus, and the mouse moving or scrolling. */
const IN_PASSING = [
  /[IO]/,
  // The mouse in SGR's encoding, in urxvt's, and in the old one, whose numbers may be in UTF-8.
  /<(3[2-9]|[4-9]\d|\d{3});\d+;\d+M|<\d+;\d+;\d+m/,
  /(35|6[4-9]|[7-9]\d|\d{3});\d+;\d+M/,
  /M[#@-\x7f]([\xc2-\xdf][\x80-\xbf]|[^\x1b]){2}/,
];
const NO_KEYSTROKE = new RegExp(`^(\\x1b\\[(${IN_PASSING.map(({ source }) => source).join("|")}))+$`);

export const fit: Operation<"fit"> = async ({ terminal, cols, rows }, context) => {
  requireControl(terminal, context);
  await context.viewers.fit(context.call.caller, terminal, checkSize({ cols, rows }));
  return null;
};

export const unfit: Operation<"unfit"> = async ({ terminal }, { call, viewers }) => {
  await viewers.unfit(call.caller, terminal);
  return null;
};

const lastFrames = new WeakMap<Terminal, Pick<Frame, "stamp" | "rows">>();

/** A viewer asks for each frame when it is ready for it, so a slow or stopped one holds up nothing and misses nothing. */
export const watch: Operation<"watch"> = async ({ terminal, after, cols, rows, logChars }, { call, viewers }) => {
  const { progress, display, log } = terminal;
  viewers.join(call.caller, terminal);
  const stamp = (): string =>
    `${process.pid} ${cols} ${rows} ${progress.revision} ${terminal.control?.key} ${terminal.control?.asked}`;
  const wait = new Wait(terminal, call);
  await wait.until(() => (stamp() !== after && !wait.midFrame) || undefined);
  const text = logChars && newest(log, 0, terminal.end.offset, [], Math.min(logChars, LIMITS.readBytes)).text;
  const picture = frameOf(display.screen.current(), cols, rows);
  const last = lastFrames.get(terminal);
  lastFrames.set(terminal, { stamp: stamp(), rows: picture.rows });
  return {
    stamp: stamp(),
    terminal: summaryOf(terminal),
    ...picture,
    rows: picture.rows.map((row, index) => (last?.stamp === after && last?.rows[index] === row ? null : row)),
    fullScreen: display.alternate,
    text: text || undefined,
  };
};

export const keys: Operation<"keys"> = async ({ terminal, bytes }, context) => {
  const { call, keeper, origins } = context;
  const inControl = terminal.about.personal || terminal.control?.asked === false;
  if (terminal.progress.inputKeys.includes(call.key) || (!inControl && NO_KEYSTROKE.test(bytes))) return null;
  origins.makeExclusive(terminal);
  const taking = take(terminal, context);
  const tag: InputTag = { key: call.key, owner: call.caller.owner, asked: false, byPerson: true };
  terminal.sent++;
  const parts = [{ text: bytes, binary: true }];
  await Promise.all([taking, keeper.ask("write", { id: terminal.id, parts, tag, until: "echo" })]);
  // The frame with the echo goes first.
  await setImmediate();
  return null;
};

export const control: Operation<"control"> = async ({ terminal, take: taking }, context) => {
  await (taking ? take : giveBack)(terminal, context);
  return null;
};

/** Unlike `kill`, it leaves the terminal there, so that its agent learns how it ended. */
export const signal: Operation<"signal"> = async ({ terminal, terminate }, { keeper, origins }) => {
  const { id, shell, about, progress } = terminal;
  if (terminate) for (const origin of origins.all()) if (origin.terminal === id) origins.distrust(origin);
  if (!terminate) await keeper.ask("interrupt", { id });
  else if (!progress.closed) await keeper.ask("kill", { id, shell: shell !== undefined || about.personal === true });
  return null;
};

/** The caller's next wait gives the `user` cue at once if nobody is watching, and otherwise lasts until the hand-back. */
export const handOver: Operation<"handOver"> = ({ terminal, message }, context) => {
  const watched = context.viewers.sees(terminal);
  offer(terminal, { message, told: watched ? [context.call.caller.owner] : [] }, context);
  return { name: terminal.about.name, space: terminal.about.space, watched };
};
