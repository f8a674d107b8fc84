// The grammar of `termcue terminal`.
import { isAbsolute } from "node:path";
import { parseArgs } from "node:util";
import { quote } from "../protocol/errors.js";
import type { TaskRequest } from "../protocol/requests.js";
import { POLICIES, TASK_KEYS, TASK_LIMITS } from "../protocol/tasks.js";
import { SIDES } from "../protocol/workspace.js";

export class GrammarError extends Error {}

/** How the usage shows a value, and what a word means: nothing, if it does not fit. */
type Value = [shown: string, read: (word: string) => unknown];

const UUID: Value = ["UUID", (word) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.exec(word.toLowerCase())?.[0]];
const oneOf = (choices: readonly string[]): Value => [
  choices.join("|"),
  (word) => choices.find((each) => each === word),
];
const within = (form: RegExp, { minimum, maximum }: { minimum: number; maximum: number }): Value => [
  `${minimum}...${maximum}`,
  (word) => (form.test(word) && Number(word) >= minimum && Number(word) <= maximum ? Number(word) : undefined),
];

const VALUES: Record<string, Value> = {
  "request-id": UUID,
  task: UUID,
  "anchor-pane": UUID,
  cwd: ["ABS", (word) => (isAbsolute(word) ? word : undefined)],
  policy: oneOf(POLICIES),
  direction: oneOf(SIDES),
  ratio: within(/^\d*\.?\d+$/, TASK_LIMITS.ratio),
  revision: ["UINT64", (word) => (/^\d+$/.test(word) && BigInt(word) < 2n ** 64n ? String(BigInt(word)) : undefined)],
  "timeout-ms": within(/^\d+$/, TASK_LIMITS.waitMs),
  text: ["TEXT", (word) => word],
  key: oneOf(Object.keys(TASK_KEYS)),
};

const OPTIONAL = ["anchor-pane", "focus"];
const LAUNCH = ["cwd", "policy", "focus"];
const CHANGE = ["request-id", "task"];

const FLAGS: Record<TaskRequest["op"], string[]> = {
  list: [],
  "create-tab": ["request-id", ...LAUNCH],
  split: ["request-id", "anchor-pane", "direction", "ratio", ...LAUNCH],
  read: ["task"],
  wait: ["task", "revision", "timeout-ms"],
  "send-text": [...CHANGE, "revision", "text"],
  "send-key": [...CHANGE, "revision", "key"],
  "request-user-input": CHANGE,
  focus: CHANGE,
  resize: [...CHANGE, "ratio"],
  interrupt: [...CHANGE, "revision"],
  close: CHANGE,
};

export function taskUsage(only?: string): string {
  const all = Object.entries(FLAGS);
  const chosen = all.filter(([op]) => op === only);
  return (chosen.length > 0 ? chosen : all)
    .map(([op, flags]) => {
      const words = flags.map((flag) => {
        const word = [`--${flag}`, VALUES[flag]?.[0]].filter(Boolean).join(" ");
        return OPTIONAL.includes(flag) ? `[${word}]` : word;
      });
      return ["termcue terminal", op, ...words, ...(flags.includes("cwd") ? ["-- ABS_EXEC [args...]"] : [])].join(" ");
    })
    .join("\n");
}

/** No message repeats a stray word, which could be a part of a text that was not quoted. */
export function parseTaskRequest([op = "", ...words]: string[]): TaskRequest {
  if (!Object.hasOwn(FLAGS, op))
    throw new GrammarError(op ? `${quote(op)} is not an operation` : "The operation is missing");
  const flags = FLAGS[op as TaskRequest["op"]];
  const options = Object.fromEntries(
    flags.map((flag) => [flag, { type: VALUES[flag] ? "string" : "boolean" } as const]),
  );
  // Strict parsing would refuse a text that starts with a dash.
  const { tokens } = parseArgs({ args: words, options, strict: false, tokens: true });
  const given = new Map<string, unknown>();
  let argv: string[] | undefined;
  for (const token of tokens) {
    if (token.kind === "option-terminator" && flags.includes("cwd")) {
      argv = words.slice(token.index + 1);
      break;
    }
    if (token.kind !== "option" || !flags.includes(token.name))
      throw new GrammarError(`Word ${token.index + 1} after ${op} is not one of its flags`);
    if (given.has(token.name)) throw new GrammarError(`--${token.name} is given twice`);
    given.set(token.name, meaningOf(token.name, token.value));
  }
  const missing = flags.find((flag) => !given.has(flag) && !OPTIONAL.includes(flag));
  if (missing) throw new GrammarError(`--${missing} is missing`);
  if (flags.includes("cwd") && !isAbsolute(argv?.[0] ?? ""))
    throw new GrammarError("-- and a program's absolute path must follow the flags");
  const fields = [...given].map(([flag, value]) => [
    flag.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()),
    value,
  ]);
  return { op, ...Object.fromEntries(fields), ...(argv && { argv }) };
}

function meaningOf(flag: string, word: string | undefined): unknown {
  const [shown = "no value", read] = VALUES[flag] ?? [];
  const value = read ? word !== undefined && read(word) : word === undefined;
  if (value === undefined || value === false) throw new GrammarError(`--${flag} takes ${shown}`);
  return value;
}
