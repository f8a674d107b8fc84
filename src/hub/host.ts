// What the hub needs from the program that shows it: Pi, or `termcue hub`.
import type { TerminalRef } from "../protocol/requests.js";
import type { Summary } from "../protocol/viewing.js";
import type { Viewer } from "../viewer/viewer.js";

export type Colour = "accent" | "muted" | "borderMuted" | "success" | "warning" | "error";

/** A part of Pi's `Theme`, so Pi passes its own. */
export interface HubTheme {
  fg(colour: Colour, text: string): string;
  bg(colour: "selectedBg", text: string): string;
  bold(text: string): string;
}

export interface HubOptions {
  /** It stays the host's to close. */
  viewer: Viewer;
  theme: HubTheme;
  /** How many rows to fill. It is asked at each render. */
  height(): number;
  requestRender(): void;
  /** The person asked to close the hub. The host removes it, and calls `dispose`. */
  onClose(): void;
  /** Which terminals to list; all, without it. */
  filter?(terminal: Summary): boolean;
  /** What to call a terminal's owner; its tag, without it. */
  ownerLabel?(terminal: Summary): string;
  /** A terminal to show at once, in place of the list. */
  open?: TerminalRef;
  /** Whether the person's own shells are listed, and `n` opens one. */
  personalShells?: boolean;
}
