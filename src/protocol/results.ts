// What the engine answers to each request.
import type { Size } from "./keeper.js";
import type { AllEnded, AnyReply, TerminalCue, TerminalEvent } from "./news.js";
import type { TaskResponse } from "./tasks.js";
import type {
  CommandInfo,
  CommandOutput,
  Killed,
  LogLines,
  LogText,
  Reply,
  ScreenView,
  Status,
  TerminalInfo,
} from "./types.js";
import type { Frame, State } from "./viewing.js";
import type { WorkspaceSnapshot } from "./workspace.js";

/** Colours as `#rrggbb`, after any inversion. The marks are letters: bold, italic, dim, underline, strike, overline. */
export type CellStyle = [text: string, ground: string, marks: string];

/** For each cell, its characters ("" in the second half of a wide one) and its place in the table of looks. */
export interface StyledScreen {
  looks: CellStyle[];
  lines: { chars: string[]; looks: number[] }[];
}

/** Its `output` is the newest that fits, with the prompt and the last line end. */
export interface ExecReply extends Reply {
  /** While the command runs. */
  session?: number;
  /** The size of the output before any cut. */
  originalChars: number;
}

export interface Results {
  /** `existing`: it was running under that name already. */
  open: TerminalInfo & { existing?: boolean };
  /** `existing` describes the terminal that was running under that name already. */
  start: { reply: Reply; existing?: { command: string; differs: boolean } };
  exec: ExecReply;
  execWrite: ExecReply;
  execEnd: Killed[];
  list: TerminalInfo[];
  restart: Reply;
  /** `lastExitCode` is that of a shell's last command. `unreadLines` are those that the caller has had from no reply or read. */
  listStates: (TerminalInfo & { state: State; endedAt?: number; lastExitCode?: number; unreadLines: number })[];
  /** The caller's space, and those that have a terminal of that name. */
  locate: { space: string; spaces: string[] };
  killAll: Killed[];
  status: Status;
  info: TerminalInfo;
  screen: ScreenView;
  picture: StyledScreen & { view: ScreenView };
  /** A log's edition changes when it is trimmed, and pages of different editions do not fit together. */
  recording: {
    info: TerminalInfo;
    firstSize: Size;
    pipe: boolean;
    timingBytes: number;
    editions: Record<"raw" | "timing", string>;
  };
  recordingPage: { edition: string; base64: string };
  click: Reply;
  read: LogText & { more: boolean };
  digest: LogText;
  search: LogLines;
  history: CommandInfo[];
  readCommand: CommandOutput;
  type: { screen: string };
  send: Reply;
  run: Reply;
  wait: Reply;
  waitAny: AnyReply;
  waitAll: AllEnded;
  cues: { stamp: string; terminals: TerminalCue[] };
  /** Null if the caller has been told in passing that the program or its command has ended. */
  nextCue: TerminalEvent | null;
  expect: { index: number; match: string; screen: string };
  waitFor: { screen: string; exitCode: number | null };
  resize: TerminalInfo;
  kill: Killed;
  handOver: { name: string; space: string; watched: boolean };
  snapshot: WorkspaceSnapshot;
  fit: null;
  unfit: null;
  /** A null row is as in the frame that `after` named. */
  watch: Omit<Frame, "rows"> & { rows: (string | null)[] };
  keys: null;
  control: null;
  signal: null;
  arrange: null;
  openPane: { pane: string };
  restore: null;
  answer: null;
  changeGrant: null;
  /** The agent's terminal, or the credential's path and the program with which the caller is to start it. */
  agent: { terminal: TerminalInfo } | { credential: string; file: string };
  /** The credential's path, unless the caller runs in no pane. */
  register: { credential?: string };
  leave: null;
  task: TaskResponse;
}
