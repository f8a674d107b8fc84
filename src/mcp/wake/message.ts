// The words of a wake. A host gives them to the model as its user's or its own, so they hold nothing of a program's.
import type { ErrorCode } from "../../protocol/errors.js";
import type { TerminalEvent } from "../../protocol/news.js";
import { eventText } from "../../tools/text/news.js";

export const cueMessage = (event: TerminalEvent): string =>
  `termcue: the terminal ${quoted(event.name)} has a new cue: ${eventText({ ...event, name: "" }).trim()}. Call wait for its output.`;

export const failureMessage = (name: string, code: ErrorCode): string =>
  `termcue: the terminal ${quoted(name)} can no longer be followed [${code}]. Call wait to learn why.`;

/** A JSON string in which no character can close a host's tag, or mention a file or a skill. */
function quoted(name: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${name.replace(/[^\p{L}\p{N} ._:/-]/gu, (char) => char.split("").map(escaped).join(""))}"`;
}
