// When a program is made as large as its pane.
import { useEffect, useEffectEvent, useRef } from "react";
import type { Summary } from "../../protocol/viewing.js";
import { isHeld, isOwnShell, type PaneInfo, refOf, takesInput } from "../../viewer/panes.js";
import { isSameSize } from "../../viewer/sizes.js";
import { tell } from "../socket.js";
import { usePage } from "../state.js";
import type { Screen } from "./screen.js";

/** While a split is dragged, the program is resized only when the pointer rests. */
const SETTLE_MS = 80;

/** Any other has the size that its agent chose, or that of a person's window, and looking leaves that alone. */
export const alwaysFits = (pane: PaneInfo, terminal: Summary): boolean =>
  takesInput(terminal) && Boolean(isOwnShell(pane) || pane.task || pane.released);

export function useFit(screen: Screen | undefined, pane: PaneInfo, terminal: Summary): void {
  const live = usePage((state) => state.connection === "live");
  const mayFit = alwaysFits(pane, terminal) || terminal.personal || isHeld(terminal);
  // The engine gives the size back when the page's connection ends, and the last frame does not show that.
  const wasDisconnected = useRef(false);

  const fit = useEffectEvent(({ room, size, hasKeyboard }: Screen) => {
    if (!room || !(hasKeyboard || alwaysFits(pane, terminal))) return;
    if (wasDisconnected.current || !isSameSize(room, size)) tell("fit", { terminal: refOf(terminal), ...room });
    wasDisconnected.current = false;
  });

  useEffect(() => {
    if (!live) wasDisconnected.current = true;
    if (!screen || !live) return;
    let timer: number | undefined;
    const onChange = (): void => {
      clearTimeout(timer);
      if (mayFit) timer = window.setTimeout(() => fit(screen), timer === undefined ? 0 : SETTLE_MS);
    };
    const observer = new ResizeObserver(() => {
      screen.showAnchor();
      onChange();
    });
    observer.observe(screen.box);
    // Of several windows, the one that the person turns to decides the size.
    screen.box.addEventListener("focusin", onChange);
    return () => {
      clearTimeout(timer);
      observer.disconnect();
      screen.box.removeEventListener("focusin", onChange);
    };
  }, [screen, live, mayFit]);
}
