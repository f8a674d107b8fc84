// Which pane shows, and where the keys go. Only the person ever moves the keyboard into a terminal.
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { isOwnShell, type Seat, seatOf, seatsOf } from "../viewer/seats.js";
import { nameOf } from "./labels.js";
import { tell } from "./link.js";
import { page, update } from "./state.js";

/** Someone who pressed a key this recently may be in the middle of a line, or looking up a password. */
const TYPING_MS = 15_000;

let typedAt = Number.NEGATIVE_INFINITY;
/** This page's own choices, which the engine will report back. */
let echoes: string[] = [];
/** A pane that the person has opened, and no desk has shown yet. */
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
export function choose(pane: string, withKeyboard = true): void {
  const seat = seatOf(page().desk, pane);
  expected = seat ? undefined : pane;
  if (!seat) return;
  if (withKeyboard && !seat.terminal) releaseKeyboard();
  if (pane !== page().current) {
    echoes.push(pane);
    tell("arrange", { focus: pane });
  }
  update(({ desk, notice, scrollback }) => ({
    ...{ current: pane, keyboardFor: withKeyboard && seat.terminal ? pane : undefined, drawer: false },
    notice: notice?.pane === pane ? undefined : notice,
    scrollback: seatOf(desk, scrollback?.pane)?.tab === seat.tab ? scrollback : undefined,
  }));
}

export function noteClosing(pane: string): void {
  closing = pane;
}

/** Keys go nowhere until the person chooses a pane. */
export function releaseKeyboard(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

export function receiveDesk(desk: WorkspaceSnapshot): void {
  const { desk: before, current } = page();
  const was = seatOf(before, current);
  update({ desk });
  if (!seatOf(desk, current)) replaceCurrent(desk, was);
  if (before.stamp && desk.focus && desk.focus.count !== before.focus?.count) follow(desk, desk.focus);
  if (expected) choose(expected);
  const offered = page().notice?.pane;
  if (offered && (offered === page().current || !seatOf(desk, offered))) update({ notice: undefined });
}

/** The chosen pane has gone, or there was none. */
function replaceCurrent(desk: WorkspaceSnapshot, was: Seat | undefined): void {
  const seats = seatsOf(desk);
  const active = seats.filter(({ id, tab }) => id === tab.activePane);
  const inFront = active.filter(({ tab, workspace }) => tab.id === workspace.activeTab);
  const next =
    active.find(({ tab }) => tab.id === was?.tab.id) ??
    inFront.find(({ workspace }) => workspace.id === was?.workspace.id) ??
    seatOf(desk, desk.focus?.pane) ??
    inFront[0] ??
    seats[0];
  // When a task ends under the person's hands, the rest of what they type must not reach its neighbour.
  const theirDoing = !was || was.id === closing || isOwnShell(was);
  const takesKeys = theirDoing && next && isOwnShell(next) && !page().dialog;
  update({ current: next?.id, keyboardFor: takesKeys ? next.id : undefined, scrollback: undefined });
}

/** An agent, or a person in another window, has brought a pane forward. */
function follow(desk: WorkspaceSnapshot, { pane, byAgent }: NonNullable<WorkspaceSnapshot["focus"]>): void {
  const echo = byAgent ? -1 : echoes.indexOf(pane);
  echoes = echo < 0 ? [] : echoes.slice(echo + 1);
  const { current, narrow, dialog, scrollback } = page();
  const seat = seatOf(desk, pane);
  if (!seat || echo >= 0 || pane === current) return;

  const inView = !narrow && seat.tab.id === seatOf(desk, current)?.tab.id;
  if (inView && isInTerminal()) return;
  const busy = dialog || seatOf(desk, scrollback?.pane) || isTyping();
  if (!busy) update({ current: pane, keyboardFor: undefined });
  else if (byAgent && !inView) update({ notice: { text: `An agent wants you to see ${nameOf(seat)}`, pane } });
}
