// All that passes between the page and `termcue web`. The page imports only the types.
import type { Static } from "typebox";
import * as T from "typebox/type";
import type { Preview } from "../install/preview.js";
import type { ErrorData } from "../protocol/errors.js";
import type { Size } from "../protocol/keeper.js";
import { LIMITS } from "../protocol/limits.js";
import { REQUESTS } from "../protocol/requests.js";
import { shape } from "../protocol/schemas.js";
import type { LogLines } from "../protocol/types.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";

const { Optional } = T;
const text = T.String({ maxLength: 4096 });
const count = T.Integer({ minimum: 1 });
const { side } = REQUESTS.openPane.params.properties;
const terminal = shape({ name: text, id: text });

/** The page can ask for nothing else. */
export const ASKS = {
  /** Starts termcue, if it was stopped. */
  start: shape({}),
  arrange: REQUESTS.arrange.params.properties.change,
  openPane: shape({ cwd: Optional(text), workspace: Optional(text), beside: Optional(text), side }),
  answer: REQUESTS.answer.params,
  changeGrant: REQUESTS.changeGrant.params,
  /** The page numbers its views. A view gets one picture at first, and one more for each `next`. */
  watch: shape({ view: count, terminal }),
  next: shape({ view: count }),
  unwatch: shape({ view: count }),
  /** `binary`: each character is one byte, as in the oldest mouse reports. */
  type: shape({ terminal, data: T.String({ maxLength: LIMITS.inputBytes }), binary: T.Boolean() }),
  fit: shape({ terminal, cols: count, rows: count }),
  unfit: shape({ terminal }),
  takeControl: shape({ terminal }),
  handBack: shape({ terminal }),
  interrupt: shape({ terminal }),
  tail: shape({ terminal, chars: count }),
  search: shape({ terminal, text }),
  lines: shape({ terminal, from: count, to: count }),
  hosts: shape({ project: Optional(text) }),
  preview: shape({ host: text, project: Optional(text), remove: T.Boolean() }),
  apply: shape({ plan: count }),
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
export const FROM_PAGE = shape({ id: Optional(count), ask: T.Enum(Object.keys(ASKS) as Ask[]), params: T.Unknown() });

export interface Picture extends Size {
  /** Output that brings the view from its last picture to this one. termcue wrote all of its sequences. */
  paint: string;
  fullScreen: boolean;
  /** The row to keep in view, in a pane too low for them all. */
  anchor: number;
}

export type ToPage =
  | { kind: "answer"; id: number; result?: unknown; error?: ErrorData }
  | { kind: "snapshot"; snapshot: WorkspaceSnapshot; home: string; cwd: string }
  /** Without an error, termcue was only stopped. */
  | { kind: "stopped"; error?: ErrorData }
  | { kind: "picture"; view: number; picture: Picture };
