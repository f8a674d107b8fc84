// What the hub needs from the program that shows it: Pi, or `termcue hub`.
import type { TerminalRef } from "../protocol/requests.js";
import type { Summary } from "../protocol/viewing.js";
import type { Colour } from "../viewer/labels.js";
import type { ViewerApi } from "../viewer/viewer.js";

/** A part of Pi's `Theme`, so Pi passes its own. */
export interface HubTheme {
  fg(colour: Colour, text: string): string;
  bg(colour: "selectedBg", text: string): string;
  bold(text: string): string;
}

export interface HubOptions {
  /** It stays the host's to close. Make it passive, or the hub starts termcue again whenever that stops. */
  viewer: ViewerApi;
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
  /** Which terminals the host may not type into, so that the hub does not offer it. */
  viewOnly?(terminal: Summary): boolean;
  /** The host itself runs in a pane, whose viewer may keep ctrl+]. Then ctrl+\ leaves a terminal too. */
  nested?: boolean;
  /** A terminal to show at once, in place of the list. */
  open?: TerminalRef;
  /** Whether it shows the workspaces too: tabs, the person's own shells, questions and grants. No origin may. */
  workspaces?: boolean;
}
