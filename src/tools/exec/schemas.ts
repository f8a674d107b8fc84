// The exec tools as a model sees them. The names and the meaning of the arguments are those that models are trained on.
import type { Static } from "typebox";
import * as T from "typebox/type";

export interface ExecSettings {
  defaultOutputTokens: number;
  defaultExecYieldMs: number;
  defaultLoginShell: boolean;
}

export const EXEC_DEFAULTS: ExecSettings = {
  defaultOutputTokens: 10_000,
  defaultExecYieldMs: 10_000,
  defaultLoginShell: true,
};

const text = (description: string): T.TOptional<T.TString> => T.Optional(T.String({ description }));
const number = (description: string): T.TOptional<T.TNumber> => T.Optional(T.Number({ description }));
const flag = (description: string): T.TOptional<T.TBoolean> => T.Optional(T.Boolean({ description }));

/** The descriptions state the defaults, so they follow the settings. */
export function execDefinitions({ defaultOutputTokens, defaultExecYieldMs, defaultLoginShell }: ExecSettings) {
  const max_output_tokens = number(`Keep the newest output within this many tokens. Default ${defaultOutputTokens}.`);
  return {
    exec_command: {
      description:
        "Run a shell command. Returns as soon as it exits, waits for input or starts serving; if it is still running, with a session ID for write_stdin.",
      schema: T.Object({
        cmd: T.String({ description: "The command, in POSIX shell grammar." }),
        workdir: text("Its directory, for this call only."),
        shell: text("The shell to run it with."),
        tty: flag("Give it a terminal, so that it can take input. Default false."),
        yield_time_ms: number(`The longest wait, 250 to 30000. Default ${defaultExecYieldMs}.`),
        max_output_tokens,
        login: flag(`Use a login shell. Default ${defaultLoginShell}.`),
      }),
    },
    write_stdin: {
      description:
        "Type into a running session, or poll it. Returns as soon as it exits, waits for input or starts serving.",
      schema: T.Object({
        session_id: T.Integer({ description: "From exec_command." }),
        chars: text('What to type: "\\n" is Enter and "\\u0003" interrupts. Leave it out to poll.'),
        yield_time_ms: number("The longest wait."),
        max_output_tokens,
      }),
    },
  };
}

export const EXEC_RESULT = T.Object({
  /** The text's lines about the cue and a cut. Some hosts show the model nothing but these fields. */
  notice: T.Optional(T.String()),
  output: T.String(),
  exit_code: T.Optional(T.Integer()),
  session_id: T.Optional(T.Integer()),
  wall_time_seconds: T.Number(),
  chunk_id: T.String(),
  original_token_count: T.Integer(),
  output_truncated: T.Boolean(),
  cue: T.String(),
});

export type ExecResult = Static<typeof EXEC_RESULT>;

/** Puts `command` and `cwd` under their proper names, and drops the nulls that some models give for "not set". */
export function withoutAliases(args: unknown): Record<string, unknown> {
  const { command, cwd, ...rest } = Object.fromEntries(
    Object.entries(args ?? {}).filter(([, value]) => value !== null),
  );
  return { ...(command !== undefined && { cmd: command }), ...(cwd !== undefined && { workdir: cwd }), ...rest };
}
