// What the page knows, and what it shows.
import { create } from "zustand";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";

export type Dialog =
  | { kind: "commands" | "integrations" | "directory" }
  | { kind: "rename"; tab: string; title: string }
  | { kind: "confirm"; title: string; text: string; action: string; run(): void };

export interface Notice {
  text: string;
  /** Offers to show this pane. Without one, the notice is of a failure. */
  pane?: string;
}

export interface State {
  /** lost: `termcue web` cannot be reached. stopped: it can, but termcue does not run. */
  connection: "connecting" | "live" | "lost" | "stopped";
  /** Why termcue cannot be used, unless it was simply stopped. */
  failure?: string;
  /** Why it did not start when this page last tried. */
  startFailure?: string;
  snapshot: WorkspaceSnapshot;
  home: string;
  /** Where `termcue web` was started. */
  cwd: string;
  /** The chosen pane, whose tab shows. */
  current?: string;
  /** The pane that takes the keyboard as soon as it can. Only an act of the person sets it. */
  keyboardFor?: string;
  scrollback?: { pane: string; searching: boolean };
  dragging?: string;
  dialog?: Dialog;
  notice?: Notice;
  /** A narrow window shows one pane, and the list as a drawer. */
  narrow: boolean;
  drawer: boolean;
  dark: boolean;
}

export const usePage = create<State>(() => ({
  connection: "connecting",
  snapshot: { stamp: "", terminals: [], workspaces: [], panes: {}, origins: [], approvals: [] },
  home: "",
  cwd: "",
  narrow: false,
  drawer: false,
  dark: false,
}));

export const { getState: page, setState: update } = usePage;
