// The parts of which requests' parameters are made.
import type { TObject, TProperties } from "typebox";
import * as T from "typebox/type";
import { LIMITS } from "./limits.js";
import { POLICIES, TASK_KEYS, TASK_LIMITS } from "./tasks.js";
import { SIDES } from "./workspace.js";

// Destructuring `T` would bundle all of it.
export const Optional = T.Optional;
const strict = { additionalProperties: false };
export const text = T.String();
export const flag = Optional(T.Boolean());
export const millis = T.Number({ minimum: 0, maximum: LIMITS.timeoutMs });
export const lineNumber = Optional(T.Integer({ minimum: 1 }));
export const commandNumber = T.Integer({ minimum: 0 });
export const maxTokens = Optional(T.Integer({ minimum: 1 }));
const variables = T.Record(text, text);

/** Literal text, or a regular expression when it has flags (even none). */
export const pattern = T.Object({ source: text, flags: Optional(text) }, strict);

/** Where the caller is. Its space follows from `cwd` unless given. */
export const scope = T.Object({ cwd: text, space: Optional(text) }, strict);

/** A handle names its terminal by id; anything else by name. `previous` means the run before that one. */
export const terminal = T.Object({ name: text, id: Optional(text), previous: flag }, strict);

export const launch = T.Object(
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
export const condition = T.Object(
  {
    until: Optional(pattern),
    port: Optional(T.Integer({ minimum: 1, maximum: 65535 })),
    host: Optional(text),
    url: Optional(text),
    quietMs: Optional(millis),
    exit: flag,
    settled: flag,
    gone: Optional(pattern),
  },
  strict,
);

export const input = T.Object(
  { text: Optional(text), keys: Optional(T.Array(text, { maxItems: 10_000 })), enter: flag },
  strict,
);
export const mouse = T.Object(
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
export const replying = { condition: Optional(condition), maxTokens, digest };

export const side = T.Enum([...SIDES]);
const ratio = T.Number(TASK_LIMITS.ratio);
export const shape = <Fields extends TProperties>(fields: Fields): TObject<Fields> => T.Object(fields, strict);

export const change = T.Union([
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
export const taskRequest = T.Union([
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
