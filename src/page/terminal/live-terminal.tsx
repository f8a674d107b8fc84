import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Summary } from "../../protocol/viewing.js";
import { type PaneInfo, refOf, takesInput } from "../../viewer/panes.js";
import { noteTyping } from "../focus.js";
import { act, watch } from "../socket.js";
import { page, update, usePage } from "../state.js";
import { alwaysFits, useFit } from "./fit.js";
import { Screen } from "./screen.js";
import { lookOf } from "./themes.js";

export function LiveTerminal({ pane, terminal }: { pane: PaneInfo; terminal: Summary }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<Screen>();
  const dark = usePage((state) => state.dark);
  const live = usePage((state) => state.connection === "live");
  const wantsKeyboard = usePage((state) => state.keyboardFor === pane.id);
  const { name, terminalId: id } = terminal;
  const theirs = terminal.personal || terminal.state === "person";
  useFit(screen, pane, terminal);

  const send = useEffectEvent((data: string, binary: boolean) => {
    if (takesInput(terminal)) void act("type", { terminal: refOf(terminal), data, binary });
  });

  const onTyping = useEffectEvent(() => {
    noteTyping();
    if (page().scrollback?.pane === pane.id) update({ scrollback: undefined });
  });

  const onWheel = useEffectEvent((event: WheelEvent) => {
    if (theirs && (screen?.reportsMouse || screen?.fullScreen)) return;
    // xterm would send arrow keys, which take control.
    event.stopPropagation();
    const up = event.deltaY < -Math.abs(event.deltaX) && !event.ctrlKey;
    if (up && box.current?.scrollTop === 0) update({ scrollback: { pane: pane.id, searching: false } });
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
    if (!screen || !wantsKeyboard) return;
    screen.xterm.focus();
    update({ keyboardFor: undefined });
  }, [screen, wantsKeyboard]);

  return <div ref={box} className="screen" data-fits={alwaysFits(pane, terminal)} />;
}
