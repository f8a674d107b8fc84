import type { TerminalEvent } from "../../protocol/news.js";
import type { Context, Result, Verb } from "../verb.js";
import { lines, oneLine } from "./plain.js";

/** More would make the line long, and `ls` has them all. */
const MOST_NAMED = 8;

export function eventText({ name, cue, exitCode }: TerminalEvent): string {
  const status = exitCode === undefined ? "" : ` ${exitCode}`;
  const words: Partial<Record<typeof cue, string>> = {
    exit: exitCode === undefined ? "ended" : `exit${status}`,
    done: `done, exit${status}`,
    input: "waits for input",
    secret: "wants a password",
    user: "is in a person's control",
  };
  return `${oneLine(name)} ${words[cue] ?? cue}`;
}

/** Runs a verb, and adds to its last line which of the caller's other terminals have ended or begun to ask. */
export async function runWithNews(verb: Verb, values: Parameters<Verb["run"]>[0], context: Context): Promise<Result> {
  if (context.json || verb.usage) return verb.run(values, context);
  const news: TerminalEvent[] = [];
  const options = { ...context.options, onNews: (events: TerminalEvent[]) => news.push(...events) };
  const result = await verb.run(values, { ...context, options });
  if (news.length === 0) return result;
  // Failures come first, so that they are never among the unnamed.
  const named = news
    .sort((a, b) => Number(!a.exitCode) - Number(!b.exitCode))
    .slice(0, MOST_NAMED)
    .map(eventText);
  const more = news.length > MOST_NAMED ? ` and ${news.length - MOST_NAMED} more, see ${context.phrase("ls")}` : "";
  const remark = `meanwhile: ${named.join(", ")}${more}`;
  const { text, data } = result;
  // A reply always ends in termcue's own line. Other text may end in a program's line that only looks like one.
  const endsInNote = typeof data === "object" && data !== null && "cue" in data;
  return { ...result, text: endsInNote ? `${text.slice(0, -1)}; ${remark}]` : lines(text, `[${remark}]`) };
}
