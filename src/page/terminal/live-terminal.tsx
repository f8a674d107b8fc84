import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Summary } from "../../protocol/viewing.js";
import { noteTyping } from "../focus.js";
import { act, tell, watch } from "../link.js";
import { isHeld, refOf, type Seat, takesInput } from "../seats.js";
import { page, update, usePage } from "../state.js";
import { Screen } from "./screen.js";
import { lookOf } from "./themes.js";

/** While a split is dragged, the program is resized only when the pointer rests. */
const SETTLE_MS = 80;

export function LiveTerminal({ seat, terminal }: { seat: Seat; terminal: Summary }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<Screen>();
  const dark = usePage((state) => state.dark);
  const live = usePage((state) => state.link === "live");
  const wantsKeyboard = usePage((state) => state.keyboardFor === seat.id);
  const { name, paneId: id } = terminal;
  const theirs = terminal.personal || terminal.state === "person";
  // An agent chose the size of its own terminal and reads its screen, so merely looking leaves that alone.
  const fits = takesInput(terminal) && (theirs || seat.task !== undefined || isHeld(terminal));

  const fit = useEffectEvent(() => {
    const room = screen?.room;
    if (!fits || !room || (room.cols === screen.xterm.cols && room.rows === screen.xterm.rows && isSized(screen)))
      return;
    tell("fit", { terminal: { name, id }, ...room });
  });
  const isSized = ({ xterm }: Screen): boolean => xterm.cols === terminal.cols && xterm.rows === terminal.rows;

  const send = useEffectEvent((data: string, binary: boolean) => {
    if (takesInput(terminal)) void act("type", { terminal: refOf(terminal), data, binary });
  });

  const onTyping = useEffectEvent(() => {
    noteTyping();
    if (page().scrollback) update({ scrollback: undefined });
  });

  const onWheel = useEffectEvent((event: WheelEvent) => {
    if (theirs && (screen?.reportsMouse || screen?.fullScreen)) return;
    // xterm would send arrow keys, which take control.
    event.stopPropagation();
    const up = event.deltaY < -Math.abs(event.deltaX) && !event.ctrlKey;
    if (up && box.current?.scrollTop === 0) update({ scrollback: { pane: seat.id, searching: false } });
  });

  // The click that chooses an agent's pane is not one for its program, and does not take control.
  const onMouseDown = useEffectEvent((event: MouseEvent) => {
    if (theirs || !screen?.reportsMouse || screen.hasKeyboard || event.shiftKey) return;
    event.stopPropagation();
    event.preventDefault();
    screen.xterm.focus();
  });

  useEffect(() => {
    const element = box.current as HTMLElement;
    const made = new Screen(element, (data, binary) => send(data, binary));
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    element.addEventListener("wheel", (event) => onWheel(event), { ...options, passive: true });
    element.addEventListener("mousedown", (event) => onMouseDown(event), options);
    for (const kind of ["input", "paste"]) element.addEventListener(kind, () => onTyping(), options);
    made.xterm.onKey(() => onTyping());
    // Of several windows, the one that the person turns to decides the size.
    element.addEventListener("focus", () => fit(), options);
    setScreen(made);
    return () => {
      listening.abort();
      made.xterm.dispose();
    };
  }, []);

  useEffect(() => {
    if (screen) screen.xterm.options = lookOf(dark);
  }, [screen, dark]);

  useEffect(() => {
    if (!screen || !live) return;
    return watch({ name, id }, (picture) => screen.draw(picture));
  }, [screen, live, name, id]);

  useEffect(() => {
    if (!screen || !live) return;
    let timer: number | undefined;
    const observer = new ResizeObserver(() => {
      screen.showAnchor();
      clearTimeout(timer);
      if (fits) timer = window.setTimeout(() => fit(), timer === undefined ? 0 : SETTLE_MS);
    });
    observer.observe(box.current as HTMLElement);
    return () => {
      clearTimeout(timer);
      observer.disconnect();
    };
  }, [screen, live, fits]);

  useEffect(() => {
    if (!screen || !wantsKeyboard) return;
    screen.xterm.focus();
    update({ keyboardFor: undefined });
  }, [screen, wantsKeyboard]);

  return <div ref={box} className="screen" data-fits={fits} />;
}
