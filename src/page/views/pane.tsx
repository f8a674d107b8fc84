import { ArrowUpRight, Bot, Columns2, Hand, Rows2, Search, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Summary } from "../../protocol/viewing.js";
import { isHeld, isShared, needsPerson, type PaneInfo, refOf } from "../../viewer/panes.js";
import { closePane, openShell, returnControl, takeControl } from "../actions.js";
import { choose } from "../focus.js";
import { addressOf, controlOf, detailOf, nameOf, stateOf } from "../format.js";
import { KEYS } from "../keys.js";
import { update, usePage } from "../state.js";
import { LiveTerminal } from "../terminal/live-terminal.js";
import { Scrollback } from "../terminal/scrollback.js";
import { DropZone, dragsPane } from "./moving.js";
import { IconButton, PaneStatus } from "./parts.js";
import { OutsideAgent } from "./placeholders.js";

export function PaneView({ pane }: { pane: PaneInfo }): ReactNode {
  const { id, terminal, origin } = pane;
  const chosen = usePage((state) => state.current === id);
  const scrollback = usePage((state) => (state.scrollback?.pane === id ? state.scrollback : undefined));
  return (
    <section
      className="pane"
      aria-label={nameOf(pane)}
      data-needs={needsPerson(pane)}
      onFocus={() => chosen || choose(id, false)}
    >
      <Heading pane={pane} />
      <div className="content">
        {terminal && <LiveTerminal key={terminal.terminalId} pane={pane} terminal={terminal} />}
        {terminal && scrollback && <Scrollback shown={scrollback} terminal={refOf(terminal)} />}
        {!terminal && origin && <OutsideAgent origin={origin} />}
      </div>
      {terminal && !terminal.personal && <Control pane={pane} terminal={terminal} />}
      <DropZone pane={pane} />
    </section>
  );
}

function Heading({ pane }: { pane: PaneInfo }): ReactNode {
  const { id, terminal } = pane;
  const search = (): void => update({ scrollback: { pane: id, searching: true } });
  return (
    <header {...dragsPane(pane)}>
      <button
        type="button"
        className="title"
        tabIndex={-1}
        title={`${nameOf(pane)}\n${detailOf(pane)}`}
        onClick={() => choose(id)}
      >
        <span className="name">{nameOf(pane)}</span>
        <span className="detail">{detailOf(pane)}</span>
      </button>
      {terminal?.ports.map((port) => (
        <a key={port} className="port" href={addressOf(port)} target="_blank" rel="noreferrer">
          :{port} <ArrowUpRight />
        </a>
      ))}
      <PaneStatus pane={pane} />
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
      <IconButton icon={X} label="Close pane" keys={KEYS.close} onClick={() => closePane(pane)} />
    </header>
  );
}

/** It is there in every state, so that a change of control does not resize the program. */
function Control({ pane, terminal }: { pane: PaneInfo; terminal: Summary }): ReactNode {
  const held = isShared(pane) && isHeld(terminal);
  return (
    <footer data-tone={held || needsPerson(pane) ? stateOf(pane).tone : undefined}>
      {held || pane.released ? <Hand /> : <Bot />}
      <span className={held && terminal.message ? "message" : "name"}>
        {controlOf(pane)}
        {terminal.masked && " · secrets masked"}
      </span>
      {held && (
        <button type="button" className="primary" onClick={() => returnControl(pane, terminal)}>
          Return Control <kbd>{KEYS.handBack}</kbd>
        </button>
      )}
      {isShared(pane) && !held && (
        <button type="button" onClick={({ detail }) => detail < 2 && takeControl(pane.id, terminal)}>
          Take Control
        </button>
      )}
    </footer>
  );
}
