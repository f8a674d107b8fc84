// The one table of commands, from which both the shortcuts and their list come.

import { findPane, isHeld, isShared, listPanes, type PaneInfo, refOf } from "../viewer/panes.js";
import * as actions from "./actions.js";
import { switchTheme } from "./appearance.js";
import { choose, isTyping } from "./focus.js";
import { addressOf, nameOf, stateOf, whole } from "./format.js";
import { chordOf, KEYS } from "./keys.js";
import { act } from "./socket.js";
import { page, update } from "./state.js";

export interface Command {
  label: string;
  detail?: string;
  keys?: string;
  /** There is none while it does not apply. Its keys then go to the terminal. */
  run?: false | (() => unknown);
}

function paneCommands(pane: PaneInfo): Command[] {
  const { id, terminal, tab } = pane;
  const shared = isShared(pane) && terminal;
  const inSplit = tab.layout !== id;
  const scrollback = (searching: boolean) => terminal && (() => update({ scrollback: { pane: id, searching } }));
  return [
    { label: "Split right", keys: KEYS.right, run: () => actions.openShell({ beside: id, side: "right" }) },
    { label: "Split down", keys: KEYS.down, run: () => actions.openShell({ beside: id, side: "down" }) },
    { label: "Close pane", keys: KEYS.close, run: () => actions.closePane(pane) },
    { label: "Next pane", keys: KEYS.next, run: () => actions.stepPane(1) },
    { label: "Previous pane", keys: KEYS.previous, run: () => actions.stepPane(-1) },
    { label: "Search scrollback", keys: KEYS.search, run: scrollback(true) },
    { label: "Scroll back", keys: KEYS.scroll, run: page().scrollback?.pane !== id && scrollback(false) },
    { label: "Take Control", run: shared && !isHeld(shared) && (() => actions.takeControl(id, shared)) },
    {
      label: "Return Control",
      keys: KEYS.handBack,
      run: shared && isHeld(shared) && (() => actions.returnControl(pane, shared)),
    },
    {
      label: "Interrupt",
      run: terminal?.status === "running" && (() => act("interrupt", { terminal: refOf(terminal) })),
    },
    ...(terminal?.ports ?? []).map((port) => ({
      label: `Open port ${port}`,
      run: () => window.open(addressOf(port), "_blank", "noopener"),
    })),
    { label: "Rename tab…", run: () => update({ dialog: { kind: "rename", tab: tab.id, title: tab.title ?? "" } }) },
    { label: "Grow pane", run: inSplit && (() => actions.resizePane(pane, 0.1)) },
    { label: "Shrink pane", run: inSplit && (() => actions.resizePane(pane, -0.1)) },
    { label: "Move pane to its own tab", run: inSplit && (() => actions.movePane(pane, {})) },
  ];
}

function fixedCommands(): Command[] {
  const { snapshot, current, dark } = page();
  const pane = findPane(snapshot, current);
  return [
    { label: "Go to what needs you", keys: KEYS.attend, run: actions.attend },
    { label: "New shell", keys: KEYS.tab, run: actions.newTab },
    ...(pane ? paneCommands(pane) : []),
    { label: "Leave the terminal for the list", keys: KEYS.list, run: actions.goToList },
    { label: "Open a directory…", run: () => update({ dialog: { kind: "directory" } }) },
    { label: "Agent Integrations…", run: () => update({ dialog: { kind: "integrations" } }) },
    { label: `Switch to the ${dark ? "light" : "dark"} theme`, run: switchTheme },
  ];
}

export function allCommands(): Command[] {
  const { snapshot, current } = page();
  const here = findPane(snapshot, current);
  const others = listPanes(snapshot).filter((pane) => pane !== here);
  const beside = (pane: PaneInfo): Command => ({
    label: `Move pane beside ${nameOf(pane)}`,
    run: here && (() => actions.movePane(here, { beside: pane.id, side: "right" })),
  });
  return [
    ...fixedCommands(),
    ...others.map((pane) => ({
      label: `Go to ${nameOf(pane)}`,
      detail: `${whole(pane.workspace.name)} · ${stateOf(pane).text}`,
      run: () => choose(pane.id),
    })),
    ...snapshot.origins.flatMap((origin) =>
      actions.grantActions(origin).map(({ label, run }) => ({ label: `${label} ${whole(origin.name)}`, run })),
    ),
    ...others.filter(({ workspace }) => workspace === here?.workspace).map(beside),
  ].filter(({ run }) => run);
}

export function listenForShortcuts(): void {
  const showAll: Command = { label: "", keys: KEYS.commands, run: () => update({ dialog: { kind: "commands" } }) };
  const onKey = (event: KeyboardEvent): void => {
    const chord = chordOf(event);
    if (page().dialog || !Object.values(KEYS).includes(chord)) return;
    const run = [showAll, ...fixedCommands()].find(({ keys }) => keys === chord)?.run;
    if (!run) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down must not open or close one pane after another.
    if (!event.repeat) run();
  };
  window.addEventListener("keydown", onKey, { capture: true });
  // Ctrl+W deletes a word in a shell. No page can have that key, but it can have the browser ask before it closes.
  window.addEventListener("beforeunload", (event) => isTyping() && event.preventDefault());
}
