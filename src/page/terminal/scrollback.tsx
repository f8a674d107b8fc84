// A terminal's past as plain text, over its live screen.
import { ArrowDownToLine, Search } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { choose } from "../focus.js";
import { withoutBidi } from "../format.js";
import { chordOf, KEYS } from "../keys.js";
import { act, type TerminalRef } from "../socket.js";
import { type State, update } from "../state.js";
import { Matches } from "./matches.js";

/** More of the log is fetched at the top, up to what a browser still lays out without a long pause. */
const [FIRST_CHARS, MOST_CHARS] = [64_000, 1_024_000];
/** It opens a little above its end, as if the wheel had scrolled it. */
const NOTCH_PX = 60;

interface Props {
  /** A new one each time the person asks for it. */
  shown: NonNullable<State["scrollback"]>;
  terminal: TerminalRef;
}

export function Scrollback({ shown, terminal }: Props): ReactNode {
  const { pane } = shown;
  const [query, setQuery] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const box = useRef<HTMLDivElement>(null);

  const leave = (): void => {
    // The keyboard goes back to the terminal only if it was here, or nowhere after a click on the text.
    if (box.current?.contains(document.activeElement) || box.current?.contains(getSelection()?.anchorNode ?? null))
      choose(pane);
    update({ scrollback: undefined });
  };

  // The terminal may still have the keyboard, so that typing goes back to it as in any terminal.
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!box.current?.closest(".pane")?.contains(event.target as Node) && event.target !== document.body) return;
    const log = box.current?.querySelector(".log");
    const pages = { PageUp: -1, PageDown: 1 }[event.key];
    if (event.key === "Escape" || (pages === 1 && !query && log && isAtEnd(log))) leave();
    else if (pages) log?.scrollBy({ top: pages * 0.9 * log.clientHeight });
    else if (chordOf(event) === KEYS.copy) void navigator.clipboard.writeText(`${getSelection()}`);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener, { capture: true });
    return () => window.removeEventListener("keydown", listener, { capture: true });
  }, []);

  useEffect(() => {
    if (shown.searching) field.current?.focus();
  }, [shown]);

  return (
    <div className="scrollback" ref={box}>
      <search>
        <Search />
        <input
          ref={field}
          aria-label="Search scrollback"
          placeholder="Search all of this terminal's output"
          maxLength={500}
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        <button type="button" onClick={leave}>
          <ArrowDownToLine /> Live <kbd>Esc</kbd>
        </button>
      </search>
      {query ? <Matches terminal={terminal} query={query} /> : <Tail terminal={terminal} onEnd={leave} />}
    </div>
  );
}

const isAtEnd = (log: Element): boolean => log.scrollHeight - log.scrollTop - log.clientHeight < 2;

function Tail({ terminal: { name, id }, onEnd }: { terminal: TerminalRef; onEnd(): void }): ReactNode {
  const [chars, setChars] = useState(FIRST_CHARS);
  const [tail, setTail] = useState<{ text: string; chars: number }>();
  const log = useRef<HTMLDivElement>(null);
  const fromEnd = useRef(0);
  // The engine cuts at a line's end, so a text that was cut may be as short as half of what was asked for.
  const cut = tail?.chars === chars && tail.text.length >= chars / 2;

  useEffect(() => {
    void act("tail", { terminal: { name, id }, chars }).then((answer) => {
      if (answer) setTail({ text: withoutBidi(answer.text), chars });
    });
  }, [name, id, chars]);

  useLayoutEffect(() => {
    const { current } = log;
    if (current && tail)
      current.scrollTop = current.scrollHeight - (fromEnd.current || current.clientHeight + NOTCH_PX);
  }, [tail]);

  const onScroll = ({ currentTarget: { scrollTop, scrollHeight } }: { currentTarget: HTMLElement }): void => {
    fromEnd.current = scrollHeight - scrollTop;
    if (scrollTop === 0 && cut) setChars(Math.min(4 * chars, MOST_CHARS));
  };

  return (
    <div
      className="log"
      ref={log}
      onScroll={onScroll}
      onWheel={({ deltaY, currentTarget }) => deltaY > 0 && isAtEnd(currentTarget) && onEnd()}
    >
      {cut && chars === MOST_CHARS && <p className="aside">Search finds what is older than this.</p>}
      {tail?.text === "" && <p className="aside">It has printed no lines yet.</p>}
      <pre>{tail?.text}</pre>
    </div>
  );
}
