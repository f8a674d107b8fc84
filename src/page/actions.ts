// What a person can do, whether by a button, a shortcut or the list of commands.

import type { Summary } from "../protocol/viewing.js";
import type { OriginSummary, Side } from "../protocol/workspace.js";
import { allowedRatio, splitsAround } from "../viewer/dividers.js";
import { needsPerson, refOf, type Seat, seatOf, seatsOf } from "../viewer/seats.js";
import type { AskParams } from "../web/messages.js";
import { choose, isInTerminal, noteClosing, releaseKeyboard } from "./focus.js";
import { nameOf, whole } from "./labels.js";
import { act, tell } from "./link.js";
import { page, update } from "./state.js";
import { alwaysFits } from "./terminal/fit.js";

export async function openShell(where: AskParams<"openPane">): Promise<void> {
  // What is typed next is meant for the new shell.
  releaseKeyboard();
  const opened = await act("openPane", where);
  if (opened) choose(opened.pane);
}

export function newTab(): void {
  const { desk, current, cwd } = page();
  const workspace = seatOf(desk, current)?.workspace.id;
  void openShell(workspace ? { workspace } : { cwd });
}

export function closePane(seat: Seat): void {
  const run = (): void => {
    noteClosing(seat.id);
    void act("arrange", { close: seat.id });
  };
  const { terminal, origin } = seat;
  // Even a shell at its prompt may have jobs, such as a suspended editor.
  if (terminal?.status !== "running" && !origin) run();
  else {
    const text = terminal ? "This ends all that runs in it." : "This ends the agent's grant.";
    update({ dialog: { kind: "confirm", title: `Close ${nameOf(seat)}?`, text, action: "Close", run } });
  }
}

export async function movePane({ id }: Seat, to: { beside?: string; side?: Side }): Promise<void> {
  update({ dragging: undefined });
  await act("arrange", { move: id, ...to });
  choose(id);
}

/** Gives a pane more of the split that it is in, or less. */
export function resizePane({ id, tab }: Seat, by: number): void {
  const [split] = splitsAround(tab.layout, id);
  if (split) setRatio(split.id, split.ratio + (split.first === id ? by : -by));
}

export function setRatio(split: string, ratio: number): void {
  void act("arrange", { split, ratio: allowedRatio(ratio) });
}

export function takeControl(pane: string, terminal: Summary): void {
  void act("takeControl", { terminal: refOf(terminal) });
  choose(pane);
}

export function returnControl(seat: Seat, terminal: Summary): void {
  // One more key would take it again.
  releaseKeyboard();
  if (!alwaysFits(seat, terminal)) tell("unfit", { terminal: refOf(terminal) });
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
    ...{ label: "Forget", hint: "End its registration" },
    run: () => update({ dialog: { ...dialog, run: change("forget") } }),
  };
  return [...(grant === "granted" ? [revoke] : []), ...(grant === "unasked" ? [] : [retry]), forget];
}

/** Goes to a question, or else to the next pane that needs the person, or else into the chosen pane. */
export function attend(): void {
  const { desk, current, notice } = page();
  const question = document.querySelector<HTMLElement>(".question");
  if (question && !question.contains(document.activeElement)) question.focus();
  else {
    const needy = seatsOf(desk).filter(needsPerson);
    const at = needy.findIndex(({ id }) => id === current);
    const next = at >= 0 && !isInTerminal() ? at : (at + 1) % needy.length;
    const pane = notice?.pane ?? needy[next]?.id ?? current;
    if (pane) choose(pane);
  }
}

export function stepPane(by: 1 | -1): void {
  const { desk, current } = page();
  const seats = seatsOf(desk);
  const next = seats.at((seats.findIndex(({ id }) => id === current) + by) % seats.length);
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
