// Joins the rows to Pi's way of drawing tool calls and messages.
import type { AgentToolResult, MessageRenderer, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { logRows, safe } from "../../hub/text.js";
import { withoutAliases } from "../../tools/exec/schemas.js";
import type { ExecDetails } from "../details.js";
import type { Notice } from "../notices.js";
import type { PiSessions } from "../pi-session.js";
import type { Settings } from "../settings.js";
import { CommandRow } from "./command-row.js";
import { hanging } from "./heading.js";
import { fixed } from "./layout.js";

type Renderers = Pick<
  // biome-ignore lint/suspicious/noExplicitAny: a renderer sees the arguments before they are checked
  ToolDefinition<any, ExecDetails | undefined, { row?: CommandRow }>,
  "renderShell" | "renderCall" | "renderResult"
>;

const nothing = (): ReturnType<typeof fixed> => fixed(() => []);

const textOf = ({ content }: AgentToolResult<unknown>): string =>
  content.map((part) => (part.type === "text" ? part.text : "")).join("\n");

/** One component draws the call and its result, since the result changes the first row. */
export function commandRenderers(piSessions: PiSessions, settings: Settings): Renderers {
  return {
    renderShell: "self",
    renderCall(
      args,
      theme,
      { state, toolCallId, expanded, keyText, outputPad, argsComplete, executionStarted, isPartial },
    ) {
      const { cmd, workdir, shell } = withoutAliases(args);
      const input = {
        theme,
        expanded,
        expandKey: keyText("app.tools.expand"),
        pad: outputPad,
        command: typeof cmd === "string" ? cmd : "",
        workdir: typeof workdir === "string" ? workdir : undefined,
        summarize: (argsComplete || executionStarted || !isPartial) && POSIX_SHELL.test(String(shell ?? "sh")),
      };
      state.row?.update(input);
      state.row ??= new CommandRow(input, {
        live: () => piSessions.current?.detailsOf(toolCallId),
        inScrollback: (line) => piSessions.current?.display?.inScrollback(line) ?? false,
        drew: (heading) => piSessions.current?.drew(toolCallId, heading),
        style: () => settings.values.activityIndicator,
      });
      return state.row;
    },
    renderResult(result, { isPartial }, _theme, { state }) {
      // A call that was blocked, or that another package's exec_command made, has details of another kind.
      const stored = typeof result.details?.startedAt === "number" ? result.details : undefined;
      state.row?.update({ stored, partial: isPartial, error: stored ? undefined : textOf(result) });
      return nothing();
    },
  };
}

/** Any other program could give the command another meaning. */
const POSIX_SHELL = /^((\/usr(\/local)?)?\/bin\/)?(ba|z|da)?sh$/;

/** The command's own row shows what a write did, so only a failure has one. */
export function writeRenderers(): Renderers {
  return {
    renderShell: "self",
    renderCall: nothing,
    renderResult(result, _options, theme, { isError, args, outputPad }) {
      if (!isError) return nothing();
      const title = theme.bold(theme.fg("toolTitle", "write_stdin"));
      const session = safe(String(withoutAliases(args).session_id ?? "?"));
      return fixed((width) =>
        [
          `${theme.fg("error", "✗")} ${title} ${theme.fg("muted", `to session ${session}`)}`,
          ...logRows(textOf(result), width - 4 - 2 * outputPad).map(
            (row) => `  ${theme.fg("borderMuted", "│")} ${theme.fg("error", row)}`,
          ),
        ].map((row) => " ".repeat(outputPad) + row),
      );
    },
  };
}

export const noticeRow: MessageRenderer<Notice["details"]> = ({ details }, { outputPad }, theme) =>
  fixed((width) =>
    (details?.facts ?? []).flatMap((sentence) =>
      hanging(
        `${" ".repeat(outputPad)}${theme.fg("accent", "»")} `,
        [theme.fg("muted", safe(sentence))],
        width - outputPad,
      ),
    ),
  );
