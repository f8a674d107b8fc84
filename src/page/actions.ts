// What a person can do, whether by a button, a shortcut or the list of commands.

import type { Summary } from "../protocol/viewing.js";
import type { OriginSummary, Side } from "../protocol/workspace.js";
import { allowedRatio, splitsAround } from "../viewer/dividers.js";
import { findPane, listPanes, needsPerson, type PaneInfo, refOf } from "../viewer/panes.js";
import type { AskParams } from "../web/messages.js";
import { choose, isInTerminal, noteClosing, releaseKeyboard } from "./focus.js";
import { nameOf, whole } from "./format.js";
import { act, tell } from "./socket.js";
import { page, update } from "./state.js";
import { alwaysFits } from "./terminal/fit.js";

export async function openShell(where: AskParams<"openPane">): Promise<void> {
  // What is typed next is meant for the new shell.
  releaseKeyboard();
  const opened = await act("openPane", where);
  if (opened) choose(opened.pane);
}

export function newTab(): void {
  const { snapshot, current, cwd } = page();
  const workspace = findPane(snapshot, current)?.workspace.id;
  void openShell(workspace ? { workspace } : { cwd });
}

export function closePane(pane: PaneInfo): void {
  const run = (): void => {
    noteClosing(pane.id);
    void act("arrange", { close: pane.id });
  };
  const { terminal, origin } = pane;
  // Even a shell at its prompt may have jobs, such as a suspended editor.
  if (terminal?.status !== "running" && !origin) run();
  else {
    const text = terminal ? "This ends all that runs in it." : "This ends the agent's grant.";
    update({ dialog: { kind: "confirm", title: `Close ${nameOf(pane)}?`, text, action: "Close", run } });
  }
}

export async function movePane({ id }: PaneInfo, to: { beside?: string; side?: Side }): Promise<void> {
  update({ dragging: undefined });
  await act("arrange", { move: id, ...to });
  choose(id);
}

/** Gives a pane more of the split that it is in, or less. */
export function resizePane({ id, tab }: PaneInfo, by: number): void {
  const [split] = splitsAround(tab.layout, id);
  if (split) setRatio(split.id, split.ratio + (split.first === id ? by : -by));
}

export function setRatio(split: string, ratio: number): void {
  void act("arrange", { split, ratio: allowedRatio(ratio) });
}

export function takeControl(paneId: string, terminal: Summary): void {
  void act("takeControl", { terminal: refOf(terminal) });
  choose(paneId);
}

export function returnControl(pane: PaneInfo, terminal: Summary): void {
  // One more key would take it again.
  releaseKeyboard();
  if (!alwaysFits(pane, terminal)) tell("unfit", { terminal: refOf(terminal) });
  void act("handBack", { terminal: refOf(terminal) });
}

/** What can be done about an agent's grant now. */
export function grantActions({ id, name, grant }: OriginSummary): { label: string; hint: string; run(): void }[] {
  const change = (action: AskParams<"changeGrant">["action"]) => () => void act("changeGrant", { origin: id, action });
  const text = "Its requests fail until it is started again. Its tasks keep running, and become yours.";
  const dialog = { kind: "confirm", title: `Forget ${whole(name)}?`, text, action: "Forget" } as const;
  const revoke = { label: "Revoke", hint: "Refuse its requests from now on", run: change("revoke") };
  const retry = { label: "Retry", hint: "Give it a new credential, and let it ask again", run: change("retry") };
  const forget = {
    label: "Forget",
    hint: "End its registration",
    run: () => update({ dialog: { ...dialog, run: change("forget") } }),
  };
  return [...(grant === "granted" ? [revoke] : []), ...(grant === "unasked" ? [] : [retry]), forget];
}

/** Goes to a question, or else to the next pane that needs the person, or else into the chosen pane. */
export function attend(): void {
  const { snapshot, current, notice } = page();
  const question = document.querySelector<HTMLElement>(".question");
  if (question && !question.contains(document.activeElement)) question.focus();
  else {
    const waiting = listPanes(snapshot).filter(needsPerson);
    const at = waiting.findIndex(({ id }) => id === current);
    const next = at >= 0 && !isInTerminal() ? at : (at + 1) % waiting.length;
    const paneId = notice?.pane ?? waiting[next]?.id ?? current;
    if (paneId) choose(paneId);
  }
}

export function stepPane(by: 1 | -1): void {
  const { snapshot, current } = page();
  const panes = listPanes(snapshot);
  const next = panes.at((panes.findIndex(({ id }) => id === current) + by) % panes.length);
  if (next) choose(next.id);
}

/** Leaves the terminal, where Tab belongs to the program. */
export function goToList(): void {
  update({ drawer: page().narrow });
  requestAnimationFrame(() => {
    const list = document.querySelector(".sidebar");
    (list?.querySelector<HTMLElement>("[aria-current=true]") ?? list?.querySelector("button"))?.focus();
  });
}
