// The results of waits on several terminals, as text.
import type { AllEnded, NoCue } from "../../protocol/news.js";
import type { Context, Result } from "../verb.js";
import { eventText } from "./news.js";
import { count, lines, note, oneLine } from "./plain.js";
import { EXIT } from "./reply.js";

const MOST_NAMED = 10;

const nameList = (names: string[]): string =>
  names
    .slice(0, MOST_NAMED)
    .map((name) => oneLine(name))
    .join(", ") + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");

export function noCueResult(reply: NoCue): Result {
  return {
    data: reply,
    text: `[timeout: nothing new from ${nameList(reply.names)}. Next: wait again]`,
    status: EXIT.unfinished,
  };
}

export function allEndedResult(data: AllEnded, { phrase }: Context): Result {
  const { ended, blocked, running } = data;
  const failed = ended.filter(({ exitCode }) => exitCode !== 0);
  const unfinished = blocked.length + running.length > 0;
  const next = failed[0] ?? blocked[0];
  const last = note(
    unfinished
      ? `${blocked.length > 0 ? "stopped waiting" : "timeout"}: ${ended.length} ended`
      : ended.length > 0
        ? `all ${ended.length} ended`
        : "no job to wait for",
    running.length > 0 && `still running: ${nameList(running)}`,
    failed.length > 0 && count(failed.length, "failure"),
    next && `${phrase("wait", next.name)} gives its output`,
  );
  const status = failed[0] ? (failed[0].exitCode ?? EXIT.failure) : unfinished ? EXIT.unfinished : 0;
  return { data, text: lines(...[...ended, ...blocked].map(eventText), last), status };
}
