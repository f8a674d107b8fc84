import { Fragment, type ReactNode, useEffect, useState } from "react";
import type { LogLine, LogLines } from "../../protocol/types.js";
import { withoutBidi } from "../format.js";
import { act, type TerminalRef } from "../socket.js";

/** A search reads the whole log, so it waits for a pause in the typing. */
const PAUSE_MS = 150;
const CONTEXT_LINES = 6;

/** The lines of a log that hold a text. Choosing one shows the lines around it. */
export function Matches({ terminal: { name, id }, query }: { terminal: TerminalRef; query: string }): ReactNode {
  const [found, setFound] = useState<LogLines & { query: string }>();
  const [opened, setOpened] = useState<{ number: number; lines: LogLine[] }>();

  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const answer = await act("search", { terminal: { name, id }, text: query });
      if (!wanted || !answer) return;
      setFound({ ...answer, query });
      setOpened(undefined);
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [name, id, query]);

  async function toggle(number: number): Promise<void> {
    if (opened?.number === number) return setOpened(undefined);
    const range = { from: Math.max(1, number - CONTEXT_LINES), to: number + CONTEXT_LINES };
    const answer = await act("lines", { terminal: { name, id }, ...range });
    if (answer) setOpened({ number, lines: answer.lines });
  }

  const context = (match: number, side: number): ReactNode =>
    opened?.number === match &&
    opened.lines
      .filter(({ number }) => Math.sign(number - match) === side)
      .map(({ number, text }) => (
        <div className="line context" key={number}>
          <span className="number">{number}</span>
          <span>{withoutBidi(text)}</span>
        </div>
      ));

  return (
    <div className="log">
      <p className="aside" role="status">
        {found ? countOf(found) : "Searching…"}
      </p>
      {found?.lines.map(({ number, text }) => (
        <Fragment key={number}>
          {context(number, -1)}
          <button
            type="button"
            className="line"
            aria-expanded={opened?.number === number}
            onClick={() => toggle(number)}
          >
            <span className="number">{number}</span>
            <span>{marked(withoutBidi(text), found.query)}</span>
          </button>
          {context(number, 1)}
        </Fragment>
      ))}
    </div>
  );
}

function countOf({ lines: { length }, more }: LogLines): string {
  if (more > 0) return `The first ${length.toLocaleString()} of ${(length + more).toLocaleString()} lines that match`;
  return ["No line matches", "1 line matches"][length] ?? `${length.toLocaleString()} lines match`;
}

function marked(text: string, query: string): ReactNode {
  const at = text.toLowerCase().indexOf(query.toLowerCase());
  if (at < 0) return text;
  return (
    <>
      {text.slice(0, at)}
      <mark>{text.slice(at, at + query.length)}</mark>
      {text.slice(at + query.length)}
    </>
  );
}
