// Every workspace, tab and pane, with its state.
import { FolderOpen, Keyboard, Moon, Plug, Plus, Sun } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import type { Tab, Workspace } from "../../protocol/workspace.js";
import { type Seat, seatsOf } from "../../viewer/seats.js";
import { openShell } from "../actions.js";
import { switchTheme } from "../appearance.js";
import { KEYS } from "../commands.js";
import { choose } from "../focus.js";
import { nameOf, pathLabel, stateOf, whole } from "../labels.js";
import { type Dialog, update, usePage } from "../state.js";
import { Agents } from "./agents.js";
import { dragsPane, takesPaneAsTab } from "./moving.js";
import { IconButton, PaneStatus } from "./parts.js";

const show = (dialog: Dialog) => () => update({ dialog, drawer: false });

export function Sidebar(): ReactNode {
  const workspaces = usePage((state) => state.desk.workspaces);
  const dark = usePage((state) => state.dark);
  return (
    <aside className="sidebar">
      <header>
        <span className="brand">termcue</span>
        <IconButton icon={FolderOpen} label="Open a directory" onClick={show({ kind: "directory" })} />
        <IconButton icon={dark ? Sun : Moon} label={dark ? "Light theme" : "Dark theme"} onClick={switchTheme} />
      </header>
      <nav aria-label="Panes" onKeyDown={moveWithArrows}>
        {workspaces.map((workspace) => (
          <WorkspaceList key={workspace.id} workspace={workspace} />
        ))}
      </nav>
      <Agents />
      <footer>
        <button type="button" onClick={show({ kind: "integrations" })}>
          <Plug /> Agent Integrations
        </button>
        <button type="button" onClick={show({ kind: "commands" })}>
          <Keyboard /> Commands <kbd>{KEYS.commands}</kbd>
        </button>
      </footer>
    </aside>
  );
}

function moveWithArrows(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>(".row")];
  rows[rows.indexOf(event.target as HTMLElement) + step]?.focus();
  event.preventDefault();
}

function WorkspaceList({ workspace }: { workspace: Workspace }): ReactNode {
  const seats = seatsOf(usePage((state) => state.desk));
  const name = whole(workspace.name);
  return (
    <section aria-label={name} {...takesPaneAsTab(workspace)}>
      <header>
        <h2 title={pathLabel(workspace.space)}>{name}</h2>
        <IconButton icon={Plus} label={`New shell in ${name}`} onClick={() => openShell({ workspace: workspace.id })} />
      </header>
      <ul>
        {workspace.tabs.map((tab) => (
          <TabItem key={tab.id} tab={tab} seats={seats.filter((seat) => seat.tab === tab)} />
        ))}
      </ul>
    </section>
  );
}

function TabItem({ tab, seats }: { tab: Tab; seats: Seat[] }): ReactNode {
  const current = usePage((state) => state.current);
  return (
    <li className="tab" data-split={seats.length > 1} data-showing={seats.some(({ id }) => id === current)}>
      {tab.title && <h3>{whole(tab.title)}</h3>}
      {seats.map((seat) => (
        <button
          type="button"
          key={seat.id}
          className="row"
          aria-current={seat.id === current}
          data-tone={stateOf(seat).tone}
          onClick={() => choose(seat.id)}
          onDoubleClick={show({ kind: "rename", tab: tab.id, title: tab.title ?? "" })}
          {...dragsPane(seat)}
        >
          <span className="name">{nameOf(seat)}</span>
          <span className="aside">
            <PaneStatus seat={seat} />
            {seat.terminal?.ports.map((port) => ` :${port}`)}
          </span>
        </button>
      ))}
    </li>
  );
}
