import { ArrowUpRight, Bot, Columns2, Hand, Rows2, Search, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Summary } from "../../protocol/viewing.js";
import { isHeld, isShared, needsPerson, refOf, type Seat } from "../../viewer/seats.js";
import { closePane, openShell, returnControl, takeControl } from "../actions.js";
import { KEYS } from "../commands.js";
import { choose } from "../focus.js";
import { addressOf, controlOf, detailOf, nameOf, stateOf } from "../labels.js";
import { update, usePage } from "../state.js";
import { LiveTerminal } from "../terminal/live-terminal.js";
import { Scrollback } from "../terminal/scrollback.js";
import { DropZone, dragsPane } from "./moving.js";
import { IconButton, PaneStatus } from "./parts.js";
import { OutsideAgent } from "./placeholders.js";

export function PaneView({ seat }: { seat: Seat }): ReactNode {
  const { id, terminal, origin } = seat;
  const chosen = usePage((state) => state.current === id);
  const scrollback = usePage((state) => (state.scrollback?.pane === id ? state.scrollback : undefined));
  return (
    <section
      className="pane"
      aria-label={nameOf(seat)}
      data-needs={needsPerson(seat)}
      onFocus={() => chosen || choose(id, false)}
    >
      <Heading seat={seat} />
      <div className="content">
        {terminal && <LiveTerminal key={terminal.terminalId} seat={seat} terminal={terminal} />}
        {terminal && scrollback && <Scrollback shown={scrollback} terminal={refOf(terminal)} />}
        {!terminal && origin && <OutsideAgent origin={origin} />}
      </div>
      {terminal && !terminal.personal && <Control seat={seat} terminal={terminal} />}
      <DropZone seat={seat} />
    </section>
  );
}

function Heading({ seat }: { seat: Seat }): ReactNode {
  const { id, terminal } = seat;
  const search = (): void => update({ scrollback: { pane: id, searching: true } });
  return (
    <header {...dragsPane(seat)}>
      <button
        type="button"
        className="title"
        tabIndex={-1}
        title={`${nameOf(seat)}\n${detailOf(seat)}`}
        onClick={() => choose(id)}
      >
        <span className="name">{nameOf(seat)}</span>
        <span className="detail">{detailOf(seat)}</span>
      </button>
      {terminal?.ports.map((port) => (
        <a key={port} className="port" href={addressOf(port)} target="_blank" rel="noreferrer">
          :{port} <ArrowUpRight />
        </a>
      ))}
      <PaneStatus seat={seat} />
      <span className="tools">
        {terminal && <IconButton icon={Search} label="Search scrollback" keys={KEYS.search} onClick={search} />}
        <IconButton
          icon={Columns2}
          label="Split right"
          keys={KEYS.right}
          onClick={() => openShell({ beside: id, side: "right" })}
        />
        <IconButton
          icon={Rows2}
          label="Split down"
          keys={KEYS.down}
          onClick={() => openShell({ beside: id, side: "down" })}
        />
      </span>
      <IconButton icon={X} label="Close pane" keys={KEYS.close} onClick={() => closePane(seat)} />
    </header>
  );
}

/** It is there in every state, so that a change of control does not resize the program. */
function Control({ seat, terminal }: { seat: Seat; terminal: Summary }): ReactNode {
  const held = isShared(seat) && isHeld(terminal);
  return (
    <footer data-tone={held || needsPerson(seat) ? stateOf(seat).tone : undefined}>
      {held || seat.released ? <Hand /> : <Bot />}
      <span className={held && terminal.message ? "message" : "name"}>
        {controlOf(seat)}
        {terminal.masked && " · secrets masked"}
      </span>
      {held && (
        <button type="button" className="primary" onClick={() => returnControl(seat, terminal)}>
          Return Control <kbd>{KEYS.handBack}</kbd>
        </button>
      )}
      {isShared(seat) && !held && (
        <button type="button" onClick={({ detail }) => detail < 2 && takeControl(seat.id, terminal)}>
          Take Control
        </button>
      )}
    </footer>
  );
}
