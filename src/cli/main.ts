import { Client, type Delivery } from "../client/client.js";
import { refuseWindows } from "../platform/supported.js";
import { quote, TermcueError } from "../protocol/errors.js";
import { printable } from "../protocol/one-line.js";
import { shellQuote } from "../protocol/shell-quote.js";
import { VERSION } from "../protocol/version.js";
import { runWithNews } from "../tools/text/news.js";
import { EXIT } from "../tools/text/reply.js";
import type { Context, Options, Phrasing, Result, Verb } from "../tools/verb.js";
import { helpFor, overview } from "./help.js";
import { machinesFor } from "./machines.js";
import { optionName, parse } from "./parse.js";

/** `option` is what leads to the same machine, space and reply cursor again. */
const phrasing =
  (option: string): Phrasing =>
  (verb, name, rest = "") => {
    const last = typeof rest === "string" ? [rest] : Object.entries(rest).map(optionText);
    return ["termcue", verb + option, verb === "run" && "--in", name && shellQuote(name), ...last]
      .filter(Boolean)
      .join(" ");
  };

function optionText([key, value]: [string, Options[string]]): string {
  if (value === undefined || typeof value === "boolean") return value ? `--${optionName(key)}` : "";
  const text = shellQuote(String(value));
  return `--${optionName(key)}${String(value).startsWith("-") ? "=" : " "}${text}`;
}

export async function main(verbs: Verb[], words: string[]): Promise<void> {
  const end = words.indexOf("--");
  const json = words.slice(0, end < 0 ? undefined : end).includes("--json");
  const deliveries: Delivery[] = [];
  try {
    refuseWindows();
    const { data, text, complaint, status } = await perform(verbs, verbFirst(words), deliveries, json);
    if (complaint) print(process.stderr, complaint, 0);
    // If this process is killed before its output is out, the next call gets that output.
    print(process.stdout, json && data !== undefined ? JSON.stringify(data) : text, status ?? 0, () => {
      for (const delivery of deliveries) delivery.confirm();
    });
  } catch (thrown) {
    const error = TermcueError.from(thrown);
    if (json) print(process.stdout, JSON.stringify({ error }), EXIT.failure);
    else print(process.stderr, `termcue: ${printable(error.message)} [${error.code}]`, EXIT.failure);
  }
}

/** --json and --via may also come before the verb. */
function verbFirst(words: string[]): string[] {
  const vias: string[] = [];
  const rest = [...words];
  while (/^--(json|via|via=.*)$/s.test(rest[0] ?? "")) {
    const option = rest.splice(0, rest[0] === "--via" ? 2 : 1);
    if (option[0] !== "--json") vias.push(...option);
  }
  return /^(help$|-)/.test(rest[0] ?? "help") ? rest : rest.toSpliced(1, 0, ...vias);
}

async function perform(
  verbs: Verb[],
  [name = "help", ...words]: string[],
  deliveries: Delivery[],
  json: boolean,
): Promise<Result> {
  const plain = (text: string): Result => ({ data: undefined, text });
  if (name === "--version" || name === "-v") return plain(VERSION);
  if (["help", "--help", "-h"].includes(name))
    return plain(words[0] ? helpFor(verbNamed(verbs, words[0])) : overview(verbs));
  const verb = verbNamed(verbs, name);
  const values = parse(verb, words);
  if (values.help) return plain(helpFor(verb));
  const owner = (values.owner as string | undefined) || process.env.TERMCUE_OWNER || "cli";
  const { vias, option } = machinesFor(verb, values.via as string[] | undefined);
  const client = new Client({ owner, durable: true, space: values.space as string | undefined, via: vias?.[0] });
  const again = ["space", "owner"].map((key) => (values[key] ? ` --${key}=${shellQuote(String(values[key]))}` : ""));
  const options = { defer: (delivery: Delivery) => deliveries.push(delivery) };
  const stream: Context["stream"] = ({ data, text }) =>
    new Promise((resolve) => print(process.stdout, json ? JSON.stringify(data) : text, 0, (error) => resolve(!error)));
  return runWithNews(verb, values as never, {
    client,
    options,
    phrase: phrasing(option + again.join("")),
    vias,
    json,
    stream,
  });
}

function verbNamed(verbs: Verb[], name: string): Verb {
  const verb = verbs.find((each) => each.name === name);
  if (verb) return verb;
  throw new TermcueError("invalidRequest", `${quote(name)} is not a termcue command. See \`termcue --help\`.`);
}

function print(
  stream: NodeJS.WriteStream,
  text: string,
  status: number,
  onWritten?: (error?: Error | null) => void,
): void {
  process.exitCode = status;
  // A reader that has seen enough, as head has, is no failure.
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  if (text) stream.write(`${text}\n`, onWritten);
  else onWritten?.();
}
