import type { CallOptions, Client } from "../client/client.js";
import type { SeenScreens } from "./text/changes.js";

/** One argument of a verb. Its command-line option is its key in kebab case. */
export interface Argument {
  type: "string" | "integer" | "duration" | "boolean" | "strings";
  help: string;
  /** What stands for its value in the help. */
  value?: string;
  required?: boolean;
  /** The letter of its short option. */
  short?: string;
  /** On the command line, "-" stands for standard input. */
  fromInput?: boolean;
  /** It makes sense only for a model's tool. */
  toolOnly?: boolean;
}

type ValueOf<A extends Argument> = {
  string: string;
  integer: number;
  duration: number;
  boolean: boolean;
  strings: string[];
}[A["type"]];

export type Values<Args extends Record<string, Argument>> = {
  [K in keyof Args]: ValueOf<Args[K]> | (Args[K]["required"] extends true ? never : undefined);
};

/** How a front end's user writes a call, so that the text can name the next step in their terms. */
export type Phrasing = (verb: string, name?: string, rest?: string | Options) => string;

/** By the keys of a verb's arguments. */
export type Options = Record<string, string | number | boolean | undefined>;

export interface Context {
  client: Client;
  options: CallOptions;
  phrase: Phrasing;
  /** For a verb that takes several machines, if any was named. Nothing stands for this one. */
  vias?: (string | undefined)[];
  /** For a caller that stays connected, and so can be told only what has changed. */
  seen?: SeenScreens;
  /** The reader is a model whose tools say how to go on. No script reads its text, as one may a command line's. */
  terse?: boolean;
  /** Shows a part of the result at once, for a verb that streams. Resolves with false once nobody reads. */
  stream?: (part: Pick<Result, "data" | "text">) => Promise<boolean>;
  /** Only the data will be shown, and not the text. */
  json?: boolean;
}

export interface Result {
  /** What `--json` prints. */
  data: unknown;
  /** For a model and a person alike. */
  text: string;
  /** For standard error. */
  complaint?: string;
  /** The exit status, if not 0. */
  status?: number;
  /** A PNG, for a front end that can show one. */
  image?: Buffer;
}

/** A verb as a model's tool. Each word costs tokens in every request that the model makes. */
export interface ToolSpec<Key extends string = string> {
  description: string;
  /** looks: changes nothing. ends: destroys only termcue's own things. acts: a program may do anything. */
  effect: "looks" | "ends" | "acts";
  /** The arguments that it takes, with what their names leave unsaid. */
  offers: Partial<Record<Key, string>>;
  /** Those that it needs, though the verb does not. */
  requires?: Key[];
  /** It waits, and so takes every condition and a timeout. */
  waits?: boolean;
  /** It takes `notify`, with this description. */
  notifies?: string;
  /** It starts a program, and so must be told the directory. */
  starts?: boolean;
}

/** One thing that termcue does. The command line, its help, the MCP tools and the reference page all come from these. */
export interface Verb<Args extends Record<string, Argument> = Record<string, Argument>> {
  name: string;
  summary: string;
  details?: string;
  /** Its own grammar, for the help. It then gets its words unparsed, as its one argument `words`. */
  usage?: () => string;
  args: Args;
  /** The arguments that are given by position, in order. One of type `strings` takes all that remain. */
  positional: (keyof Args & string)[];
  examples: string[];
  /**
   * Without it, the verb works on the one machine that `--via` or TERMCUE_VIA names. several: it takes many.
   * own: it belongs to this machine, whatever the variable says. refuses: it could mean either, and cannot go there.
   */
  machines?: "several" | "own" | "refuses";
  tool?: ToolSpec<keyof Args & string>;
  run(values: Values<Args>, context: Context): Promise<Result>;
}

export function defineVerb<const Args extends Record<string, Argument>>(verb: Verb<Args>): Verb {
  return verb as unknown as Verb;
}
