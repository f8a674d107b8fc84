// All that passes between the page and `termcue web`. The page imports only the types.
import type { Static } from "typebox";
import * as T from "typebox/type";
import type { Preview } from "../install/preview.js";
import type { ErrorData } from "../protocol/errors.js";
import type { Size } from "../protocol/keeper.js";
import { LIMITS } from "../protocol/limits.js";
import type { LogLines } from "../protocol/types.js";
import { type Desk, SIDES } from "../protocol/workspace.js";

const { Optional } = T;
const fields = <Fields extends T.TProperties>(each: Fields): T.TObject<Fields> =>
  T.Object(each, { additionalProperties: false });
const text = T.String({ maxLength: 4096 });
const count = T.Integer({ minimum: 1 });
const terminal = fields({ name: text, id: text });
const place = { beside: Optional(text), side: Optional(T.Enum([...SIDES])) };

/** The page can ask for nothing else. */
export const ASKS = {
  /** Starts termcue, if it was stopped. */
  start: fields({}),
  arrange: T.Union([
    fields({ focus: text }),
    fields({ split: text, ratio: T.Number() }),
    fields({ close: text }),
    fields({ move: text, ...place }),
    fields({ tab: text, title: text }),
  ]),
  openPane: fields({ cwd: Optional(text), workspace: Optional(text), ...place }),
  answer: fields({ question: text, allow: T.Boolean() }),
  changeGrant: fields({ origin: text, change: T.Enum(["revoke", "forget", "retry"]) }),
  /** The page numbers its views. A view gets one picture at first, and one more for each `next`. */
  watch: fields({ view: count, terminal }),
  next: fields({ view: count }),
  unwatch: fields({ view: count }),
  /** `binary`: each character is one byte, as in the oldest mouse reports. */
  type: fields({ terminal, data: T.String({ maxLength: LIMITS.inputBytes }), binary: T.Boolean() }),
  fit: fields({ terminal, cols: count, rows: count }),
  takeControl: fields({ terminal }),
  handBack: fields({ terminal }),
  interrupt: fields({ terminal }),
  tail: fields({ terminal, chars: count }),
  search: fields({ terminal, text }),
  lines: fields({ terminal, from: count, to: count }),
  hosts: fields({ project: Optional(text) }),
  preview: fields({ host: text, project: Optional(text), remove: T.Boolean() }),
  apply: fields({ plan: count }),
};

export interface HostStatus {
  id: string;
  name: string;
  status: "absent" | "available" | "installed" | "outdated" | "conflict";
}

export interface Proposal extends Preview {
  /** What to pass to `apply`. */
  plan: number;
  changes: boolean;
}

interface Answers {
  openPane: { pane: string };
  tail: { text: string };
  search: LogLines;
  lines: LogLines;
  hosts: HostStatus[];
  preview: Proposal;
  apply: Proposal;
}

export type Ask = keyof typeof ASKS;
export type AskParams<A extends Ask> = Static<(typeof ASKS)[A]>;
export type Answer<A extends Ask> = A extends keyof Answers ? Answers[A] : unknown;

/** Without an id, it gets no answer. */
export const FROM_PAGE = fields({ id: Optional(count), ask: T.Enum(Object.keys(ASKS) as Ask[]), params: T.Unknown() });

export interface Picture extends Size {
  /** Output that brings the view from its last picture to this one. termcue wrote all of its sequences. */
  paint: string;
  fullScreen: boolean;
  /** The row to keep in view, in a pane too low for them all. */
  anchor: number;
}

export type ToPage =
  | { kind: "answer"; id: number; result?: unknown; error?: ErrorData }
  | { kind: "desk"; desk: Desk; home: string; cwd: string }
  /** Without an error, termcue was only stopped. */
  | { kind: "stopped"; error?: ErrorData }
  | { kind: "picture"; view: number; picture: Picture };
