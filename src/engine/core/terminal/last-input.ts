// What an input means for the replies and waits that follow it.

import type { Display } from "../../../screen/display.js";
import type { Position } from "../../../screen/transcript.js";
import { textOf } from "../../../screen/view.js";
import type { Typed } from "./echo-match.js";
import type { ScreenBefore } from "./fresh-rows.js";
import type { Shell } from "./shell.js";

const PASTE_MARKS = /\x1b\[20[01]~/g;
const KEYS = /\x1b(\[[\d;<]*|O)?.|[\0-\x08\x0b\x0c\x0e-\x1f\x7f]/gs;

/** Goes to the keeper with an input and comes back with its event, so that a replay sees it too. */
export interface InputTag {
  key: string;
  /** The caller that sent it. */
  owner: string;
  asked: boolean;
  /** The kernel said so. */
  certain?: boolean;
  /** An agent has not seen what a person typed, so its echo stays in replies. */
  byPerson?: boolean;
}

export interface LastInput {
  /** What the program writes from here on is new. */
  end: Position;
  line: number;
  /** The prompt that it answered, if it answered one. */
  prompt?: string;
  /** The last prompt that any input answered. */
  usualPrompt?: string;
  /** What a full-screen program showed. */
  screen?: ScreenBefore;
  /** It was one line and Enter. */
  oneLine: boolean;
  endsInEscape: boolean;
  entered: boolean;
  jumps: number;
}

export interface InputEvent {
  tag: InputTag;
  typed: string;
  /** The terminal echoed it. */
  byTerminal: boolean;
}

/** `echo` is absent where there is none to leave out of the plain log. */
export function describeInput(
  { tag, typed, byTerminal }: InputEvent,
  display: Display,
  previous: LastInput | undefined,
  shell: Shell | undefined,
): { last: LastInput; echo?: Typed } {
  const { transcript, alternate, controls } = display;
  const { offset: from, line } = transcript.cursorLineStart;
  const prompt = transcript.beforeCursor();
  const text = typed.replace(PASTE_MARKS, "");
  const pasted = text !== typed;
  const printable = text.replace(KEYS, "");
  const lines = printable.replace(/[\r\n]$/, "").split(/[\r\n]/);
  const entered = /[\r\n]$/.test(text);
  const usualPrompt = tag.asked ? prompt : previous?.usualPrompt;
  const last: LastInput = {
    end: transcript.end,
    line,
    prompt: tag.asked ? prompt : undefined,
    usualPrompt,
    entered,
    oneLine: entered && lines.length === 1,
    endsInEscape: text.endsWith("\x1b"),
    jumps: controls.state.jumps,
    screen: alternate && !tag.byPerson ? screenBefore(display, lines) : undefined,
  };

  const hasKeys = printable !== text;
  const edited = !byTerminal && (hasKeys || (!pasted && text.includes("\t")));
  // What reads the terminal itself, with no prompt, echo or paste mode, is no line editor: that text back is its answer.
  const silent = tag.certain && !byTerminal && !display.screen.modes.bracketedPaste && prompt.trim() === "";
  if (alternate || tag.byPerson || silent || (hasKeys && !(edited && entered && lines[0]))) return { last };
  const asked = tag.asked && !shell?.hasOutputOnLine(prompt);
  const nextPrompt = (!tag.asked && usualPrompt?.trim() && usualPrompt) || undefined;
  return {
    last,
    echo: { from, prompt, asked, byTerminal, pasted, lines, edited: edited && lines.length === 1, nextPrompt },
  };
}

function screenBefore(display: Display, typed: string[]): ScreenBefore {
  const emulator = display.screen.current();
  const prompt = display.beforeCursor;
  const { cursorY } = emulator.terminal.buffer.active;
  return {
    rows: textOf(emulator)
      .split("\n")
      .filter((_, row) => row !== cursorY),
    prompt,
    typed,
  };
}
