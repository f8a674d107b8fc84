// exec_command and write_stdin, as Pi's tools.
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { AgentToolResult, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { TermcueError } from "../protocol/errors.js";
import { EXEC_RESULT, execDefinitions, withoutAliases } from "../tools/exec/schemas.js";
import type { ExecCall, ExecOutcome } from "../tools/exec/tools.js";
import { agentFolder } from "./agent-folder.js";
import type { ExecDetails } from "./details.js";
import type { PiSession, PiSessions } from "./pi-session.js";
import { commandRenderers, writeRenderers } from "./rows/renderers.js";
import type { Settings } from "./settings.js";

/** Their descriptions state the defaults, so call it again when a setting changes. */
export function registerTools(pi: ExtensionAPI, piSessions: PiSessions, settings: Settings): void {
  const { exec_command, write_stdin } = execDefinitions(settings.values);
  const common = {
    outputSchema: EXEC_RESULT,
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
    prepareArguments: (args: unknown) => withoutAliases(args) as never,
  };
  const prepared = (context: ExtensionContext): PiSession => {
    const piSession = piSessions.for(context);
    piSession.tools.settings = settings.values;
    return piSession;
  };

  pi.registerTool({
    ...common,
    ...commandRenderers(piSessions, settings),
    name: "exec_command",
    label: "exec_command",
    description: exec_command.description,
    promptSnippet: "Run a shell command that may be interactive or keep running",
    promptGuidelines: [
      "A command that exec_command left running needs no polling: you get a message when it ends or waits for input.",
    ],
    parameters: exec_command.schema,
    async execute(callId, args, signal, onUpdate, context) {
      const piSession = prepared(context);
      const run = piSession.begin(callId, (details) => {
        onUpdate?.({ content: [{ type: "text", text: partial }], details });
      });
      let partial = "";
      const onPartial: ExecCall["onPartial"] = (progress) => {
        partial = progress.output;
        run.progress(progress);
      };
      try {
        const outcome = await piSession.tools.exec_command(args, { ...hostOf(pi, context), signal, onPartial });
        run.onChange = () => {};
        await run.returned(outcome.reply, args.tty === true);
        return success(outcome, run.details);
      } catch (error) {
        run.onChange = () => {};
        run.stopped();
        return failure(error, signal?.aborted ? run.details : undefined);
      } finally {
        piSession.release(callId, run);
      }
    },
  });

  pi.registerTool({
    ...common,
    ...writeRenderers(),
    name: "write_stdin",
    label: "write_stdin",
    description: write_stdin.description,
    promptSnippet: "Type into, or poll, a command that exec_command left running",
    parameters: write_stdin.schema,
    async execute(_callId, args, signal, _onUpdate, context) {
      const { tools, processes, notices } = prepared(context);
      try {
        const outcome = await tools.write_stdin(args, { ...hostOf(pi, context), signal });
        await processes.refresh();
        notices.answered(args.session_id);
        return success(outcome, undefined);
      } catch (error) {
        return failure(error, undefined);
      }
    },
  });
}

type Result = AgentToolResult<ExecDetails | undefined>;

const success = ({ text, data }: ExecOutcome, details: ExecDetails | undefined): Result => ({
  content: [{ type: "text", text }],
  structuredContent: data,
  details,
});

function failure(error: unknown, details: ExecDetails | undefined): Result {
  const { code, message } = TermcueError.from(error);
  const text = code === "cancelled" ? "The call was aborted, and its command was ended." : message;
  return { content: [{ type: "text", text: `${text} [${code}]` }], details, isError: true };
}

/** A command gets what one of Pi's own bash tool would: its shell, prefix, programs and variables. */
function hostOf(pi: ExtensionAPI, { mode, sessionManager, model, thinkingLevel }: ExtensionContext): ExecCall {
  const { shellPath, shellCommandPrefix } = pi.getSettings();
  const variables = {
    PATH: [join(agentFolder(), "bin"), process.env.PATH].filter(Boolean).join(delimiter),
    PI_SESSION_ID: sessionManager.getSessionId(),
    PI_SESSION_FILE: sessionManager.getSessionFile() ?? "",
    PI_PROVIDER: model?.provider ?? "",
    PI_MODEL: model?.id ?? "",
    PI_REASONING_LEVEL: thinkingLevel ?? "",
  };
  return {
    shell: shellPath?.replace(/^~(?=\/|$)/, homedir),
    prefix: shellCommandPrefix,
    env: variables,
    handOver: mode === "tui" ? "tell them to open it from /ps, then poll" : undefined,
  };
}
