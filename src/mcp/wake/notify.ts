// A tool call with `notify`: it returns early, says whether the agent will be woken, and arranges that.
import { TermcueError } from "../../protocol/errors.js";
import type { NoCue } from "../../protocol/news.js";
import type { Reply } from "../../protocol/types.js";
import { asksForSomething, type WAITING, waitingParams } from "../../tools/arguments.js";
import type { Context, Result, Values } from "../../tools/verb.js";
import type { Caller } from "../caller.js";
import { codexWaker } from "./codex.js";
import { hookWaker } from "./hook-waker.js";
import type { Refusal, Waker } from "./waker.js";
import { isFinal, type Wake, type Wakes } from "./wakes.js";

/** Long enough for a mistyped command to fail in the same reply. */
const FIRST_WAIT_MS = 1000;

type Arguments = Values<typeof WAITING> & { all?: boolean };

export async function runAndNotify(
  run: (values: Arguments) => Promise<Result>,
  values: Arguments,
  context: Context,
  { caller, wakes }: { caller: Caller; wakes: Wakes },
): Promise<Result> {
  if (values.all)
    throw new TermcueError(
      "invalidRequest",
      "A wake comes at the first cue, so notify cannot go with all. Leave one out.",
    );
  const waker = await wakerFor(caller);
  const first = { ...values, timeout: values.timeout ?? FIRST_WAIT_MS };
  if (typeof waker === "string")
    return withRemark(
      await run(first),
      `this host cannot be woken${waker && ` (${waker})`}, so wait before you end your turn`,
    );
  try {
    const result = await run(first);
    const wake = { ...(await stillAwaited(result, values, context)), waker };
    if (wake.terminals.length === 0) {
      waker.release();
      return withRemark(result, "no wake will follow");
    }
    wakes.add(wake);
    return withRemark(result, "the next cue will wake you, so you may end your turn instead");
  } catch (error) {
    waker.release();
    throw error;
  }
}

function wakerFor({ host, meta, hookId }: Caller): Promise<Waker | Refusal> | Waker | Refusal {
  if (host === "codex") return codexWaker(meta);
  return host ? hookWaker(hookId) : "";
}

async function stillAwaited({ data }: Result, values: Arguments, context: Context): Promise<Omit<Wake, "waker">> {
  const { client, options } = context;
  const asked = waitingParams(values, context).condition;
  const condition = asksForSomething(asked) ? asked : undefined;
  // `open` without a wait gives only a name, and a wait on several that timed out gives all of theirs.
  const reply = data as Partial<Reply> & Partial<Pick<NoCue, "names">>;
  const names = reply.names ?? (reply.name === undefined || isFinal(reply, condition) ? [] : [reply.name]);
  const find = (name: string) => client.call("info", { terminal: { name } }, { scope: options.scope });
  // The reply has used up output, and must not be lost because a terminal has just been killed.
  const found = await Promise.allSettled(names.map(find));
  return { terminals: found.flatMap((each) => (each.status === "fulfilled" ? each.value : [])), condition };
}

/** These verbs' text always ends in termcue's own line, which is in brackets. */
const withRemark = (result: Result, remark: string): Result => ({
  ...result,
  text: `${result.text.slice(0, -1)}; ${remark}]`,
});
