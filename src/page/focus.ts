// Which pane shows, and where the keys go. Only the person ever moves the keyboard into a terminal.
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { findPane, isOwnShell, listPanes, type PaneInfo } from "../viewer/panes.js";
import { nameOf } from "./format.js";
import { tell } from "./socket.js";
import { page, update } from "./state.js";

/** Someone who pressed a key this recently may be in the middle of a line, or looking up a password. */
const TYPING_MS = 15_000;

let typedAt = Number.NEGATIVE_INFINITY;
/** This page's own choices, which the engine will report back. */
let echoes: string[] = [];
/** A pane that the person has opened, and no snapshot has shown yet. */
let expected: string | undefined;
/** A pane that the person is closing. */
let closing: string | undefined;

export function noteTyping(): void {
  typedAt = performance.now();
}

export const typedWithin = (ms: number): boolean => performance.now() - typedAt < ms;

export const isInTerminal = (): boolean => Boolean(document.activeElement?.closest(".xterm"));

export const isTyping = (): boolean => isInTerminal() && typedWithin(TYPING_MS);

/** The person chooses a pane. */
export function choose(paneId: string, withKeyboard = true): void {
  const pane = findPane(page().snapshot, paneId);
  expected = pane ? undefined : paneId;
  if (!pane) return;
  if (withKeyboard && !pane.terminal) releaseKeyboard();
  if (paneId !== page().current) {
    echoes.push(paneId);
    tell("arrange", { focus: paneId });
  }
  update(({ snapshot, notice, scrollback }) => ({
    current: paneId,
    keyboardFor: withKeyboard && pane.terminal ? paneId : undefined,
    drawer: false,
    notice: notice?.pane === paneId ? undefined : notice,
    scrollback: findPane(snapshot, scrollback?.pane)?.tab === pane.tab ? scrollback : undefined,
  }));
}

export function noteClosing(paneId: string): void {
  closing = paneId;
}

/** Keys go nowhere until the person chooses a pane. */
export function releaseKeyboard(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

export function receiveSnapshot(snapshot: WorkspaceSnapshot): void {
  const { snapshot: before, current } = page();
  const was = findPane(before, current);
  update({ snapshot });
  if (!findPane(snapshot, current)) replaceCurrent(snapshot, was);
  if (before.stamp && snapshot.focus && snapshot.focus.count !== before.focus?.count) follow(snapshot, snapshot.focus);
  if (expected) choose(expected);
  const offered = page().notice?.pane;
  if (offered && (offered === page().current || !findPane(snapshot, offered))) update({ notice: undefined });
}

/** The chosen pane has gone, or there was none. */
function replaceCurrent(snapshot: WorkspaceSnapshot, was: PaneInfo | undefined): void {
  const panes = listPanes(snapshot);
  const active = panes.filter(({ id, tab }) => id === tab.activePane);
  const inFront = active.filter(({ tab, workspace }) => tab.id === workspace.activeTab);
  const next =
    active.find(({ tab }) => tab.id === was?.tab.id) ??
    inFront.find(({ workspace }) => workspace.id === was?.workspace.id) ??
    findPane(snapshot, snapshot.focus?.pane) ??
    inFront[0] ??
    panes[0];
  // When a task ends under the person's hands, the rest of what they type must not reach its neighbour.
  const theirDoing = !was || was.id === closing || isOwnShell(was);
  const takesKeys = theirDoing && next && isOwnShell(next) && !page().dialog;
  update({ current: next?.id, keyboardFor: takesKeys ? next.id : undefined, scrollback: undefined });
}

/** An agent, or a person in another window, has brought a pane forward. */
function follow(snapshot: WorkspaceSnapshot, { pane: paneId, byAgent }: NonNullable<WorkspaceSnapshot["focus"]>): void {
  const echo = byAgent ? -1 : echoes.indexOf(paneId);
  echoes = echo < 0 ? [] : echoes.slice(echo + 1);
  const { current, narrow, dialog, scrollback } = page();
  const pane = findPane(snapshot, paneId);
  if (!pane || echo >= 0 || paneId === current) return;

  const inView = !narrow && pane.tab.id === findPane(snapshot, current)?.tab.id;
  if (inView && isInTerminal()) return;
  const busy = dialog || findPane(snapshot, scrollback?.pane) || isTyping();
  if (!busy) update({ current: paneId, keyboardFor: undefined });
  else if (byAgent && !inView) update({ notice: { text: `An agent wants you to see ${nameOf(pane)}`, pane: paneId } });
}
