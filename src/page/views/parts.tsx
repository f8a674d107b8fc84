// The small things that several views have.
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { PageLabel } from "../../viewer/labels.js";
import type { PaneInfo } from "../../viewer/panes.js";
import { typedWithin } from "../focus.js";
import { stateOf } from "../format.js";

export function Status({ label: { text, tone } }: { label: PageLabel }): ReactNode {
  return (
    <span className="status" data-tone={tone}>
      {text}
    </span>
  );
}

/** A program that waits for input is running for a moment after each key or redraw, and its label must not flicker. */
const STEADY_MS = 1000;

export function PaneStatus({ pane }: { pane: PaneInfo }): ReactNode {
  const label = stateOf(pane);
  const state = pane.terminal?.state;
  const [waiting, setWaiting] = useState<PageLabel>();
  useEffect(() => {
    if (state !== "running") return setWaiting(state === "ready" || state === "input" ? label : undefined);
    const timer = setInterval(() => {
      if (typedWithin(STEADY_MS)) return;
      setWaiting(undefined);
      clearInterval(timer);
    }, STEADY_MS);
    return () => clearInterval(timer);
  }, [state, label]);
  return <Status label={(state === "running" && waiting) || label} />;
}

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  keys?: string;
  onClick(): unknown;
}

export function IconButton({ icon: Icon, label, keys, onClick }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="icon"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      onClick={() => onClick()}
    >
      <Icon />
    </button>
  );
}
