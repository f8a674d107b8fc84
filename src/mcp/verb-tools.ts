import type { Client } from "../client/client.js";
import { checked } from "../protocol/check.js";
import { CONDITIONS } from "../tools/arguments.js";
import { millisecondsOf } from "../tools/duration.js";
import { VERBS } from "../tools/table.js";
import { SeenScreens } from "../tools/text/changes.js";
import { runWithNews } from "../tools/text/news.js";
import { oneLine } from "../tools/text/plain.js";
import type { Argument, Phrasing, Result, ToolSpec, Verb } from "../tools/verb.js";
import { Directories } from "./directories.js";
import type { Tool } from "./tool.js";
import { waitLimit } from "./wait-limit.js";
import { backgroundOf } from "./wake/background.js";
import { runAndNotify } from "./wake/notify.js";
import type { Wakes } from "./wake/wakes.js";

const OWN_CWD = "Absolute path you work in";
const FAR_CWD = 'Directory on the other machine, where this runs; "." is its default';

/** What every tool that waits takes. Only `wait` describes them, which saves tokens. */
const WAITING_OFFERS = Object.fromEntries([...Object.keys(CONDITIONS), "timeout"].map((key) => [key, ""]));

const JSON_TYPES: Record<Argument["type"], object> = {
  string: { type: "string" },
  integer: { type: "integer" },
  duration: { type: ["integer", "string"] },
  boolean: { type: "boolean" },
  strings: { type: "array", items: { type: "string" } },
};

const phrase: Phrasing = (verb, name = "", rest = "") => {
  const given = typeof rest === "string" ? [] : Object.entries(rest).filter(([, value]) => value !== undefined);
  const options = given.map(([key, value]) => `${key}=${/^[\w:]+$/.test(`${value}`) ? value : JSON.stringify(value)}`);
  return [`${verb} ${verb === "run" ? "in=" : ""}${oneLine(name)}`.trim(), ...options].join(" ");
};

/** The verbs that offer themselves as tools, each with `cwd` to say whose terminals are meant. */
export function verbTools(client: Client, wakes: Wakes): Tool[] {
  const directories = new Directories(client);
  const seen = new SeenScreens();
  return VERBS.flatMap((verb): Tool[] => {
    if (!verb.tool) return [];
    const inputSchema = schemaOf(verb, verb.tool, client.via ? FAR_CWD : OWN_CWD);
    const call: Tool["call"] = async (args, options, caller) => {
      // Some models give null or an empty text for "not set".
      const isSet = ([key, value]: [string, unknown]): boolean =>
        value !== null && (value !== "" || !!verb.args[key]?.required);
      const given = Object.fromEntries(Object.entries(args ?? {}).filter(isSet));
      checked(inputSchema, given);
      const { cwd, notify, ...values } = given;
      const scope = await directories.scopeFor(cwd, values.name ?? values.names?.[0]);
      for (const [key, value] of Object.entries(values))
        if (verb.args[key]?.type === "duration") values[key] = millisecondsOf(String(value), key);
      const limit = waitLimit(caller);
      if (values.timeout > limit) values.timeout = limit;
      const context = { client, options: { ...options, scope }, phrase, seen, terse: true };
      const run = (all: object): Promise<Result> => runWithNews(verb, all as typeof values, context);
      const perform = (): Promise<Result> =>
        notify ? runAndNotify(run, values as never, context, { caller, wakes }) : run(values);
      return wakes.during(perform, backgroundOf(caller, verb.name, values));
    };
    return [{ name: verb.name, description: verb.tool.description, inputSchema, effect: verb.tool.effect, call }];
  });
}

function schemaOf(
  { args }: Verb,
  { offers: own, waits, notifies, starts, requires = [] }: ToolSpec,
  aboutCwd: string,
): object {
  const offers = waits ? { ...own, ...WAITING_OFFERS, ...own } : own;
  const property = ([key, description]: [string, string | undefined]): [string, object] => {
    const { type } = args[key] as Argument;
    return [
      key,
      {
        ...JSON_TYPES[type],
        ...(description && { description }),
      },
    ];
  };
  const cwd = { type: "string", ...(starts && { description: aboutCwd }) };
  const notify = { type: "boolean", ...(notifies && { description: notifies }) };
  const required = [
    ...Object.keys(offers).filter((key) => args[key]?.required),
    ...requires,
    ...(starts ? ["cwd"] : []),
  ];
  return {
    type: "object",
    properties: {
      ...Object.fromEntries(Object.entries(offers).map(property)),
      ...(notifies !== undefined && { notify }),
      cwd,
    },
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}
