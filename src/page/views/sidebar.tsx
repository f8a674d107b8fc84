// Every workspace, tab and pane, with its state.
import { FolderOpen, Keyboard, Moon, Plug, Plus, Sun } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import type { Tab, Workspace } from "../../protocol/workspace.js";
import { listPanes, type PaneInfo } from "../../viewer/panes.js";
import { openShell } from "../actions.js";
import { switchTheme } from "../appearance.js";
import { choose } from "../focus.js";
import { nameOf, pathLabel, stateOf, whole } from "../format.js";
import { KEYS } from "../keys.js";
import { type Dialog, update, usePage } from "../state.js";
import { Agents } from "./agents.js";
import { dragsPane, takesPaneAsTab } from "./moving.js";
import { IconButton, PaneStatus } from "./parts.js";

const show = (dialog: Dialog) => () => update({ dialog, drawer: false });

export function Sidebar(): ReactNode {
  const workspaces = usePage((state) => state.snapshot.workspaces);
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
  const panes = listPanes(usePage((state) => state.snapshot));
  const name = whole(workspace.name);
  return (
    <section aria-label={name} {...takesPaneAsTab(workspace)}>
      <header>
        <h2 title={pathLabel(workspace.space)}>{name}</h2>
        <IconButton icon={Plus} label={`New shell in ${name}`} onClick={() => openShell({ workspace: workspace.id })} />
      </header>
      <ul>
        {workspace.tabs.map((tab) => (
          <TabItem key={tab.id} tab={tab} panes={panes.filter((pane) => pane.tab === tab)} />
        ))}
      </ul>
    </section>
  );
}

function TabItem({ tab, panes }: { tab: Tab; panes: PaneInfo[] }): ReactNode {
  const current = usePage((state) => state.current);
  return (
    <li className="tab" data-split={panes.length > 1} data-showing={panes.some(({ id }) => id === current)}>
      {tab.title && <h3>{whole(tab.title)}</h3>}
      {panes.map((pane) => (
        <button
          type="button"
          key={pane.id}
          className="row"
          aria-current={pane.id === current}
          data-tone={stateOf(pane).tone}
          onClick={() => choose(pane.id)}
          onDoubleClick={show({ kind: "rename", tab: tab.id, title: tab.title ?? "" })}
          {...dragsPane(pane)}
        >
          <span className="name">{nameOf(pane)}</span>
          <span className="aside">
            <PaneStatus pane={pane} />
            {pane.terminal?.ports.map((port) => ` :${port}`)}
          </span>
        </button>
      ))}
    </li>
  );
}
