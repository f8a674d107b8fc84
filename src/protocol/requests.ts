// What a client may ask of the engine. Clients import only the types, so the schema library stays off their start-up path.
import type { Static, TObject } from "typebox";
import * as T from "typebox/type";
import { LIMITS } from "./limits.js";
import type { Results } from "./results.js";
import {
  change,
  commandNumber,
  condition,
  flag,
  input,
  launch,
  lineNumber,
  maxTokens,
  millis,
  mouse,
  Optional,
  pattern,
  replying,
  scope,
  shape,
  side,
  taskRequest,
  terminal,
  text,
} from "./schemas.js";

export type { CellStyle, ExecReply, Results, StyledScreen } from "./results.js";

/** Who may make a request. In every case, the caller must also be allowed to reach the terminal that it names. */
export type Access =
  | "anyone"
  /** Anyone, but it types, which can pass the terminal from one supervised agent to another. */
  | "input"
  /** The same, though it is the person who will type. */
  | "handOver"
  /** A front end that a person is at. */
  | "viewer"
  /** The person at that terminal. Inside a supervised agent, that is only a host such as Pi, for its own exec sessions. */
  | "personAtTerminal"
  /** A person's front end outside every supervised agent. */
  | "workspace";

/** What must not happen twice when a client repeats a request, after a lost connection or a new engine. */
export type Retry =
  /** Nothing: it can simply run again. */
  | "repeat"
  /** The answer uses up output, which is given back first. That is done under every rule. */
  | "reply"
  | "start"
  | "input"
  | "handOver"
  /** The terminal may be gone already. */
  | "kill"
  /** It makes an origin, perhaps with a terminal. */
  | "register"
  /** The caller gives an id of its own, which stands in for the call's key. */
  | "requestId";

export interface Declaration {
  access: Access | ((params: never) => Access);
  retry: Retry;
  /** A name that is free stands for the last terminal that had it, for as long as its log is kept. */
  findsKilled?: boolean;
  params: TObject;
}

const names = T.Array(text, { minItems: 1, maxItems: LIMITS.terminals });

export const REQUESTS = {
  open: { access: "anyone", retry: "start", params: shape({ launch }) },
  start: { access: "anyone", retry: "start", params: shape({ launch, oneShot: T.Boolean(), ...replying }) },
  exec: { access: "anyone", retry: "start", params: shape({ launch, maxTokens }) },
  execWrite: {
    access: "anyone",
    retry: "input",
    params: shape({ session: T.Integer(), chars: text, blindMs: Optional(millis), maxTokens }),
  },
  execEnd: { access: "anyone", retry: "repeat", params: shape({}) },
  list: { access: "anyone", retry: "repeat", params: shape({ all: flag }) },
  listStates: { access: "anyone", retry: "repeat", params: shape({ all: flag }) },
  locate: { access: "anyone", retry: "repeat", params: shape({ name: text }) },
  killAll: { access: "anyone", retry: "repeat", params: shape({ own: flag }) },
  status: { access: "anyone", retry: "repeat", params: shape({}) },
  info: { access: "anyone", retry: "repeat", params: shape({ terminal }) },
  screen: { access: "anyone", retry: "repeat", params: shape({ terminal }) },
  picture: { access: "anyone", retry: "repeat", params: shape({ terminal }) },
  recording: { access: "anyone", retry: "repeat", params: shape({ terminal }) },
  recordingPage: {
    access: "anyone",
    retry: "repeat",
    params: shape({ terminal, log: T.Enum(["raw", "timing"]), at: T.Integer({ minimum: 0, maximum: 2 ** 48 }) }),
  },
  click: { access: "input", retry: "input", params: shape({ terminal, mouse, ...replying }) },
  read: {
    access: "anyone",
    retry: "reply",
    findsKilled: true,
    params: shape({ terminal, maxTokens, countTrouble: flag }),
  },
  search: {
    access: "anyone",
    retry: "repeat",
    findsKilled: true,
    params: shape({
      terminal,
      pattern: Optional(pattern),
      from: lineNumber,
      to: lineNumber,
      command: Optional(commandNumber),
      context: Optional(T.Integer({ minimum: 0, maximum: 1000 })),
      tail: lineNumber,
      maxTokens,
    }),
  },
  history: { access: "anyone", retry: "repeat", findsKilled: true, params: shape({ terminal }) },
  readCommand: {
    access: "anyone",
    retry: "repeat",
    findsKilled: true,
    params: shape({ terminal, command: commandNumber, maxTokens, countTrouble: flag }),
  },
  digest: {
    access: "anyone",
    retry: "repeat",
    findsKilled: true,
    params: shape({ terminal, from: lineNumber, to: lineNumber, command: Optional(commandNumber), maxTokens }),
  },
  type: { access: "input", retry: "input", params: shape({ terminal, input }) },
  send: { access: "input", retry: "input", params: shape({ terminal, input, ...replying }) },
  run: { access: "input", retry: "input", params: shape({ terminal, command: text, ...replying }) },
  wait: { access: "anyone", retry: "reply", params: shape({ terminal, ...replying }) },
  /** Without names, these two mean the caller's own terminals. */
  waitAny: { access: "anyone", retry: "reply", params: shape({ names: Optional(names), ...replying }) },
  waitAll: { access: "anyone", retry: "reply", params: shape({ names: Optional(names) }) },
  /** Answers at once without `after`, and otherwise when some terminal of the space is at another cue. */
  cues: { access: "anyone", retry: "repeat", params: shape({ after: Optional(text) }) },
  /** Waits as `wait` does, for a cue that is new to the caller, and uses nothing up. */
  nextCue: { access: "anyone", retry: "repeat", params: shape({ terminal, condition: Optional(condition) }) },
  restart: { access: "input", retry: "start", findsKilled: true, params: shape({ terminal, launch, ...replying }) },
  expect: {
    access: "anyone",
    retry: "repeat",
    params: shape({ terminal, patterns: T.Array(pattern, { minItems: 1 }) }),
  },
  waitFor: { access: "anyone", retry: "repeat", params: shape({ terminal, condition }) },
  resize: { access: "anyone", retry: "repeat", params: shape({ terminal, cols: T.Number(), rows: T.Number() }) },
  kill: { access: "anyone", retry: "kill", params: shape({ terminal }) },
  handOver: {
    access: "handOver",
    retry: "handOver",
    params: shape({ terminal, message: Optional(T.String({ maxLength: 2000 })) }),
  },
  /** `unseen`: no person is shown it, so it does not count as watching. `layout` asks for more than the terminals. */
  snapshot: {
    access: (params: { layout?: boolean }): Access => (params.layout ? "workspace" : "viewer"),
    retry: "repeat",
    params: shape({ after: Optional(text), unseen: flag, layout: flag }),
  },
  fit: { access: "viewer", retry: "repeat", params: shape({ terminal, cols: T.Number(), rows: T.Number() }) },
  unfit: { access: "viewer", retry: "repeat", params: shape({ terminal }) },
  /** `cols` and `rows` crop the frame, and `logChars` asks for the end of the log too. */
  watch: {
    access: "viewer",
    retry: "repeat",
    params: shape({ terminal, after: Optional(text), cols: lineNumber, rows: lineNumber, logChars: lineNumber }),
  },
  /** `bytes` holds one byte a character. */
  keys: {
    access: "personAtTerminal",
    retry: "input",
    params: shape({ terminal, bytes: T.String({ maxLength: LIMITS.inputBytes }) }),
  },
  control: { access: "personAtTerminal", retry: "repeat", params: shape({ terminal, take: T.Boolean() }) },
  signal: { access: "personAtTerminal", retry: "repeat", params: shape({ terminal, terminate: T.Boolean() }) },
  arrange: { access: "workspace", retry: "repeat", params: shape({ change }) },
  openPane: {
    access: "workspace",
    retry: "start",
    params: shape({ launch, workspace: Optional(text), beside: Optional(text), side: Optional(side) }),
  },
  /** Gives each dormant pane a shell. */
  restore: { access: "workspace", retry: "repeat", params: shape({ launch }) },
  answer: { access: "workspace", retry: "repeat", params: shape({ question: text, allow: T.Boolean() }) },
  changeGrant: {
    access: "workspace",
    retry: "repeat",
    params: shape({ origin: text, action: T.Enum(["revoke", "forget", "retry"]) }),
  },
  /** `atTerminal`: the caller could show a pane. */
  agent: {
    access: "anyone",
    retry: "register",
    params: shape({ launch, allow: T.Boolean(), atTerminal: T.Boolean() }),
  },
  register: {
    access: "anyone",
    retry: "repeat",
    params: shape({ name: T.String({ maxLength: 1000 }), conversation: T.String({ maxLength: 1000 }) }),
  },
  /** Ends the origin whose process the caller is. */
  leave: { access: "anyone", retry: "repeat", params: shape({}) },
  task: {
    access: "anyone",
    retry: "requestId",
    params: shape({ secret: Optional(text), request: taskRequest, launch: Optional(launch) }),
  },
} satisfies Record<Method, Declaration>;

/**
 * Comes with every request. A retry after a lost connection repeats `key`, so that nothing is done twice.
 * With `confirms`, the caller will say when the answer has arrived; if it goes before that, the answer is given back.
 * With `news`, a notice before the answer names the caller's other terminals that have ended or begun to ask.
 */
export const ENVELOPE = shape({
  key: text,
  scope,
  timeoutMs: Optional(millis),
  retry: flag,
  progress: flag,
  confirms: flag,
  news: flag,
  params: T.Unknown(),
});

/** The first message on a connection. */
export const HELLO = shape({
  owner: T.String({ minLength: 1, maxLength: 256 }),
  durable: T.Boolean(),
  tied: flag,
  person: flag,
  /** It only looks on, and its calls do not keep termcue from going idle. */
  standby: flag,
  /** It is on another machine, and gives this id on each new link. */
  link: Optional(T.String({ maxLength: 64 })),
  marks: Optional(shape({ terminal: Optional(text), origin: Optional(text) })),
});

export type Method = keyof Results;
export type Params<M extends Method> = Static<(typeof REQUESTS)[M]["params"]>;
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
