// What a client may ask of the engine. Clients import only the types, so the schema library stays off their start-up path.
import type { Static, TObject, TProperties } from "typebox";
import * as T from "typebox/type";
import type { Size } from "./keeper.js";
import { LIMITS } from "./limits.js";
import { POLICIES, TASK_KEYS, TASK_LIMITS, type TaskResponse } from "./tasks.js";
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
import { SIDES, type WorkspaceSnapshot } from "./workspace.js";

// Destructuring `T` would bundle all of it.
const Optional = T.Optional;
const strict = { additionalProperties: false };
const text = T.String();
const flag = Optional(T.Boolean());
const millis = T.Number({ minimum: 0, maximum: LIMITS.timeoutMs });
const lineNumber = Optional(T.Integer({ minimum: 1 }));
const commandNumber = T.Integer({ minimum: 0 });
const maxTokens = Optional(T.Integer({ minimum: 1 }));
const variables = T.Record(text, text);

/** Literal text, or a regular expression when it has flags (even none). */
const pattern = T.Object({ source: text, flags: Optional(text) }, strict);

/** Where the caller is. Its space follows from `cwd` unless given. */
const scope = T.Object({ cwd: text, space: Optional(text) }, strict);

/** A handle names its terminal by id; anything else by name. */
const terminal = T.Object({ name: text, id: Optional(text) }, strict);

const launch = T.Object(
  {
    name: Optional(text),
    /** Shell text, or a literal argument vector. Neither: a termcue shell. */
    command: Optional(text),
    argv: Optional(T.Array(text, { minItems: 1 })),
    shell: Optional(text),
    /** What to show in place of `argv`. */
    label: Optional(text),
    cwd: Optional(text),
    callerEnv: variables,
    env: Optional(variables),
    umask: T.Integer({ minimum: 0, maximum: 0o777 }),
    cols: Optional(T.Number()),
    rows: Optional(T.Number()),
    pipe: flag,
    mask: flag,
  },
  strict,
);

/** At most one of these. */
const condition = T.Object(
  {
    until: Optional(pattern),
    port: Optional(T.Integer({ minimum: 1, maximum: 65535 })),
    host: Optional(text),
    url: Optional(text),
    quietMs: Optional(millis),
    exit: flag,
  },
  strict,
);

const input = T.Object(
  { text: Optional(text), keys: Optional(T.Array(text, { maxItems: 10_000 })), enter: flag },
  strict,
);
const mouse = T.Object(
  {
    text: Optional(text),
    row: Optional(T.Integer({ minimum: 0 })),
    col: Optional(T.Integer({ minimum: 0 })),
    button: Optional(T.Enum(["left", "middle", "right"])),
    scroll: Optional(T.Enum(["up", "down"])),
    count: Optional(T.Integer({ minimum: 1, maximum: 1000 })),
  },
  strict,
);
/** Whether long output becomes a digest: always, or where the command failed or is a build, an install or a test run. */
const digest = Optional(T.Enum(["always", "auto"]));
const replying = { condition: Optional(condition), maxTokens, digest };

const side = T.Enum([...SIDES]);
const ratio = T.Number(TASK_LIMITS.ratio);
export const shape = <Fields extends TProperties>(fields: Fields): TObject<Fields> => T.Object(fields, strict);

const change = T.Union([
  shape({ focus: text }),
  shape({ split: text, ratio }),
  shape({ close: text }),
  /** With nothing to go beside, it gets a tab of its own. */
  shape({ move: text, beside: Optional(text), side: Optional(side) }),
  shape({ tab: text, title: T.String({ maxLength: LIMITS.nameLength }) }),
]);

const requestId = T.String({ maxLength: 36 });
/** In decimal, since it may be past what a number holds. */
const revision = text;
const creating = {
  requestId,
  cwd: text,
  policy: T.Enum([...POLICIES]),
  focus: flag,
  argv: T.Array(text, { minItems: 1 }),
};
const changing = { requestId, task: text };
const taskRequest = T.Union([
  shape({ op: T.Literal("list") }),
  shape({ op: T.Literal("create-tab"), ...creating }),
  shape({ op: T.Literal("split"), ...creating, anchorPane: Optional(text), direction: side, ratio }),
  shape({ op: T.Literal("read"), task: text }),
  shape({ op: T.Literal("wait"), task: text, revision, timeoutMs: T.Integer(TASK_LIMITS.waitMs) }),
  shape({ op: T.Literal("send-text"), ...changing, revision, text }),
  shape({ op: T.Literal("send-key"), ...changing, revision, key: T.Enum(Object.keys(TASK_KEYS)) }),
  shape({ op: T.Literal("request-user-input"), ...changing }),
  shape({ op: T.Literal("focus"), ...changing }),
  shape({ op: T.Literal("resize"), ...changing, ratio }),
  shape({ op: T.Literal("interrupt"), ...changing, revision }),
  shape({ op: T.Literal("close"), ...changing }),
]);

export const PARAMS = {
  open: T.Object({ launch }, strict),
  start: T.Object({ launch, oneShot: T.Boolean(), ...replying }, strict),
  exec: T.Object({ launch, maxTokens }, strict),
  execWrite: T.Object({ session: T.Integer(), chars: text, blindMs: Optional(millis), maxTokens }, strict),
  execEnd: T.Object({}, strict),
  list: T.Object({ all: flag }, strict),
  listStates: T.Object({ all: flag }, strict),
  locate: T.Object({ name: text }, strict),
  killAll: T.Object({ own: flag }, strict),
  status: T.Object({}, strict),
  info: T.Object({ terminal }, strict),
  screen: T.Object({ terminal }, strict),
  picture: T.Object({ terminal }, strict),
  recording: T.Object({ terminal }, strict),
  recordingPage: T.Object(
    { terminal, log: T.Enum(["raw", "timing"]), at: T.Integer({ minimum: 0, maximum: 2 ** 48 }) },
    strict,
  ),
  click: T.Object({ terminal, mouse, ...replying }, strict),
  read: T.Object({ terminal, maxTokens, countTrouble: flag }, strict),
  search: T.Object(
    {
      terminal,
      pattern: Optional(pattern),
      from: lineNumber,
      to: lineNumber,
      command: Optional(commandNumber),
      context: Optional(T.Integer({ minimum: 0, maximum: 1000 })),
      tail: lineNumber,
      maxTokens,
    },
    strict,
  ),
  history: T.Object({ terminal }, strict),
  readCommand: T.Object({ terminal, command: commandNumber, maxTokens, countTrouble: flag }, strict),
  digest: T.Object({ terminal, from: lineNumber, to: lineNumber, command: Optional(commandNumber), maxTokens }, strict),
  type: T.Object({ terminal, input }, strict),
  send: T.Object({ terminal, input, ...replying }, strict),
  run: T.Object({ terminal, command: text, ...replying }, strict),
  wait: T.Object({ terminal, ...replying }, strict),
  expect: T.Object({ terminal, patterns: T.Array(pattern, { minItems: 1 }) }, strict),
  waitFor: T.Object({ terminal, condition }, strict),
  resize: T.Object({ terminal, cols: T.Number(), rows: T.Number() }, strict),
  kill: T.Object({ terminal }, strict),
  handOver: T.Object({ terminal, message: Optional(T.String({ maxLength: 2000 })) }, strict),
  snapshot: shape({ after: Optional(text), unseen: flag, layout: flag }),
  fit: shape({ terminal, cols: T.Number(), rows: T.Number() }),
  unfit: shape({ terminal }),
  /** `cols` and `rows` crop the frame, and `logChars` asks for the end of the log too. */
  watch: T.Object(
    { terminal, after: Optional(text), cols: lineNumber, rows: lineNumber, logChars: lineNumber },
    strict,
  ),
  /** `bytes` holds one byte a character. */
  keys: T.Object({ terminal, bytes: T.String({ maxLength: LIMITS.inputBytes }) }, strict),
  control: T.Object({ terminal, take: T.Boolean() }, strict),
  signal: T.Object({ terminal, terminate: T.Boolean() }, strict),
  arrange: shape({ change }),
  openPane: shape({ launch, workspace: Optional(text), beside: Optional(text), side: Optional(side) }),
  /** Gives each dormant pane a shell. */
  restore: shape({ launch }),
  answer: shape({ question: text, allow: T.Boolean() }),
  changeGrant: shape({ origin: text, action: T.Enum(["revoke", "forget", "retry"]) }),
  /** `atTerminal`: the caller could show a pane. */
  agent: shape({ launch, allow: T.Boolean(), atTerminal: T.Boolean() }),
  register: shape({ name: T.String({ maxLength: 1000 }), session: T.String({ maxLength: 1000 }) }),
  /** Ends the origin whose process the caller is. */
  leave: shape({}),
  task: shape({ secret: Optional(text), request: taskRequest, launch: Optional(launch) }),
};

/** Colours as `#rrggbb`, after any inversion. The marks are letters: bold, italic, dim, underline, strike, overline. */
export type Look = [text: string, ground: string, marks: string];

/** For each cell, its characters ("" in the second half of a wide one) and its place in the table of looks. */
export interface Styled {
  looks: Look[];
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
  open: TerminalInfo;
  /** `existing` describes the terminal that was running under that name already. */
  start: { reply: Reply; existing?: { command: string; differs: boolean } };
  exec: ExecReply;
  execWrite: ExecReply;
  execEnd: Killed[];
  list: TerminalInfo[];
  listStates: (TerminalInfo & { state: State })[];
  /** The caller's space, and those that have a terminal of that name. */
  locate: { space: string; spaces: string[] };
  killAll: Killed[];
  status: Status;
  info: TerminalInfo;
  screen: ScreenView;
  picture: Styled & { view: ScreenView };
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

/**
 * Comes with every request. A retry after a lost connection repeats `key`, so that nothing is done twice.
 * With `confirms`, the caller will say when the answer has arrived; if it goes before that, the answer is given back.
 */
export const ENVELOPE = T.Object(
  { key: text, scope, timeoutMs: Optional(millis), retry: flag, progress: flag, confirms: flag, params: T.Unknown() },
  strict,
);

/** The first message on a connection. */
export const HELLO = T.Object(
  {
    owner: T.String({ minLength: 1, maxLength: 256 }),
    durable: T.Boolean(),
    tied: flag,
    person: flag,
    /** It only looks on, and its calls do not keep termcue from going idle. */
    standby: flag,
    /** It is on another machine, and gives this id on each new link. */
    link: Optional(T.String({ maxLength: 64 })),
    marks: Optional(shape({ terminal: Optional(text), origin: Optional(text) })),
  },
  strict,
);

export type Method = keyof Results;
export type Params<M extends Method> = Static<(typeof PARAMS)[M]>;
export type Envelope = Static<typeof ENVELOPE>;
export type Hello = Static<typeof HELLO>;
export type Pattern = Static<typeof pattern>;
export type Scope = Static<typeof scope>;
export type TerminalRef = Static<typeof terminal>;
export type LaunchRequest = Static<typeof launch>;
export type Condition = Static<typeof condition>;
export type Change = Static<typeof change>;
export type TaskRequest = Static<typeof taskRequest>;
export type DigestMode = NonNullable<Params<"wait">["digest"]>;
export type Mouse = Static<typeof mouse>;
export type Input = Static<typeof input>;
