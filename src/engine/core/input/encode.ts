// Turns text, keys and commands into the writes that make a program take them as meant.

import { TermcueError } from "../../../protocol/errors.js";
import type { InputPart } from "../../../protocol/keeper.js";
import { LIMITS, MiB } from "../../../protocol/limits.js";
import type { Input } from "../../../protocol/requests.js";
import { encodeKey } from "../../../screen/keys.js";
import type { DetectedPrompt, Terminal } from "../terminal/terminal.js";
import { ESCAPE_MS } from "../waits/judge.js";

/**
 * Some programs that never stop listening take keys within about 120 ms of a burst for part of a paste, and Enter then
 * for a line break. Those that do also ask for bracketed paste.
 */
const BURST_MS = 130;

const ENTER: InputPart = { text: "\r" };
const CONTROLS = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f]/;
/** A REPL runs an indented block only when an empty line ends it. */
const INDENTED_END = /\n[ \t]+\S.*$/;
const paste = (text: string): InputPart => ({ text: `\x1b[200~${text.replaceAll("\n", "\r")}\x1b[201~` });
const escapeQuotes = (text: string): string => text.replace(/[\\']/g, "\\$&");
const unixLines = (text: string): string => text.replaceAll("\r\n", "\n");

/** Call it before waiting for the program, so that bad input fails at once. */
export function checkInput({ text = "", keys = [] }: Input): void {
  for (const key of keys) encodeKey(key, false);
  if (Buffer.byteLength(text) > LIMITS.inputBytes) {
    throw new TermcueError("resourceLimit", `The input is over ${LIMITS.inputBytes / MiB} MiB. Put it in a file.`);
  }
}

export function partsOf(input: Input, terminal: Terminal, asKeys: boolean, at?: DetectedPrompt): InputPart[] {
  const { applicationCursor } = terminal.display.screen.modes;
  const keys = (input.keys ?? []).map((key) => ({ text: encodeKey(key, applicationCursor) }));
  const parts: InputPart[] = [...textParts(input, terminal, asKeys, at), ...keys];
  // After Escape, a quick key would be taken for Alt and that key. A program that is certainly reading has decided.
  const afterEscape = terminal.lastInput?.endsInEscape && at?.evidence !== "kernel";
  return parts.map((part, index) => {
    const apart = index === 0 ? afterEscape && !at : parts[index - 1]?.text.endsWith("\x1b");
    return apart ? { ...part, gapMs: ESCAPE_MS } : part;
  });
}

/** With `asKeys`, lines are pasted only where typing them would let a REPL add indents of its own. */
function textParts(
  { text = "", enter = false }: Input,
  { display, shell }: Terminal,
  asKeys: boolean,
  at?: DetectedPrompt,
): InputPart[] {
  const { bracketedPaste } = display.screen.modes;
  const all = unixLines(text);
  // A last line end is the Enter.
  const body = all.replace(/[\r\n]$/, "");
  const burst = bracketedPaste && at?.evidence === "screen" && body.length > 2;
  const ending = enter || body !== all ? [burst ? { ...ENTER, gapMs: BURST_MS } : ENTER] : [];
  const endsBlock = ending.length > 0 && INDENTED_END.test(body);
  const wantsPaste = asKeys ? /\n[ \t]/.test(body) && !display.alternate : body.includes("\n");
  if (bracketedPaste && wantsPaste && !CONTROLS.test(body))
    return [paste(endsBlock && !display.alternate && !shell ? `${body}\n` : body), ...ending];
  // In one write: a REPL has the terminal's echo on for a moment after each line, which would show a later Enter twice.
  if (endsBlock && enter && body !== all) return [{ text: `${all.replaceAll("\n", "\r")}\r` }];
  return body ? [{ text: body.replaceAll("\n", "\r") }, ...ending] : ending;
}

/** Gives a shell's line editor a command so that it neither completes at a tab nor runs a line before the last. */
export function commandParts(command: string, { shell, display }: Terminal): InputPart[] {
  const given = unixLines(command).replace(/\n+$/, "");
  // A comment alone would leave the status of the command before it.
  const text =
    given.includes("#") && given.split("\n").every((line) => /^\s*(#|$)/.test(line)) ? `${given}\ntrue` : given;
  if (CONTROLS.test(text) || text.includes("\r") || text.trim() === "") {
    const message = "The command is empty or holds control characters. Write those as escapes, or press keys instead.";
    throw new TermcueError("invalidRequest", message);
  }
  // fish drops the tabs from a paste.
  if (shell?.kind === "fish" && text.includes("\t"))
    return [paste(`eval ' ${escapeQuotes(text).replaceAll("\t", "'\\t'")}'`), ENTER];
  // Keys go in one at a time, and a paste at once.
  const canPaste = shell?.kind !== "bash" || display.screen.modes.bracketedPaste;
  if (canPaste && (shell?.kind !== "bash" || /[\t\n]/.test(text) || text.length > 200)) return [paste(text), ENTER];
  if (!/[\t\n]/.test(text)) return [{ text: `${text}\r` }];
  const escaped = escapeQuotes(text).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
  return [{ text: `eval $' ${escaped}'\r` }];
}

/** The text that the parts type, without the paste marks and the `eval` that this file wraps it in. */
export function typedText(parts: InputPart[]): string {
  const written = parts.map((part) => part.text).join("");
  const text = written.replace(/\x1b\[20[01]~/g, "").replaceAll("\r", "\n");
  const evaluated = /^eval \$?' (.*)'\n$/s.exec(text)?.[1];
  const unescaped: Record<string, string> = { "'\\t'": "\t", "\\t": "\t", "\\n": "\n" };
  return evaluated?.replace(/'\\t'|\\./g, (code) => unescaped[code] ?? code.slice(1)) ?? text;
}
