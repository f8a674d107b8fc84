import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import { logRows, safe } from "../../hub/text.js";
import { count } from "../../tools/text/plain.js";
import { type ExecDetails, isOver } from "../details.js";
import { type Indicator, indicator } from "../indicator.js";
import { colouredCommand } from "../shell/colours.js";
import { exploringSteps } from "../shell/exploring.js";
import type { Step } from "../shell/programs.js";
import { commandStatusOf, hanging, stepRows } from "./heading.js";
import { spread } from "./layout.js";
import { outputRows } from "./output.js";

const COMMAND_ROWS = 4;

interface RowInput {
  theme: Theme;
  command: string;
  workdir?: string;
  /** Only a command that is complete can be summed up, and only one that runs as it is written. */
  summarize: boolean;
  expanded: boolean;
  expandKey: string;
  pad: number;
  /** From the call's result, which is partial while the call lasts. */
  stored?: ExecDetails;
  partial?: boolean;
  /** Why the command could not be run. */
  error?: string;
}

interface RowSource {
  live(): ExecDetails | undefined;
  inScrollback(line: string): boolean;
  drew(heading: string): void;
  style(): Indicator;
}

/** An exec_command in the transcript. It follows the command for as long as that runs. */
export class CommandRow {
  private steps: Step[] | undefined;
  private drawn: { width: number; details?: ExecDetails; lines: string[] } | undefined;
  private body: { width: number; details?: ExecDetails; rows: string[] } | undefined;
  private coloured: string[] | undefined;
  private recalled: ExecDetails | undefined;

  constructor(
    private input: RowInput,
    private readonly source: RowSource,
  ) {
    this.update(input);
  }

  update(changes: Partial<RowInput>): void {
    this.input = { ...this.input, ...changes };
    const { command, summarize, stored, partial } = this.input;
    this.steps = summarize ? exploringSteps(command) : undefined;
    // A result that says "running", with nothing live behind it, is from a Pi that has gone.
    const gone = stored && !partial && !isOver(stored);
    this.recalled = gone ? { ...stored, state: "stopped", ports: [], endedAt: stored.startedAt } : stored;
    this.invalidate();
  }

  invalidate(): void {
    this.drawn = this.body = this.coloured = undefined;
  }

  render(width: number): string[] {
    const details = this.source.live() ?? this.recalled;
    const { drawn } = this;
    if (drawn?.width === width) {
      const settled = drawn.details === details && details?.state !== "running";
      if (settled || (details && !isOver(details) && this.source.inScrollback(drawn.lines[0] ?? "")))
        return drawn.lines;
    }
    const pad = " ".repeat(this.input.pad);
    const rows = this.draw(details, Math.max(8, width - 2 * pad.length));
    this.drawn = { width, details, lines: rows.map((row) => truncateToWidth(pad + row, width, "…")) };
    this.source.drew(this.drawn.lines[0] ?? "");
    return this.drawn.lines;
  }

  private draw(details: ExecDetails | undefined, width: number): string[] {
    const { theme, expanded, error, workdir } = this.input;
    const steps = error ? undefined : this.steps;
    const status = details && commandStatusOf(details, steps?.at(-1)?.verb === "Search", theme);
    const idle = error ? theme.fg("error", "✗") : theme.fg("dim", "·");
    const mark = status ? (status.mark ?? theme.fg("accent", indicator(this.source.style()))) : idle;
    const directory = workdir && theme.fg("dim", truncateToWidth(`in ${safe(workdir)}`, Math.floor(width / 4), "…"));
    const summary = [directory, status?.summary].filter(Boolean).join(theme.fg("dim", " · "));

    const inner = width - 2;
    const verb = details && isOver(details) ? "Explored" : "Exploring";
    const [first = "", ...rest] = steps
      ? [theme.bold(theme.fg("toolTitle", verb)), ...stepRows(steps, inner, theme)]
      : this.commandRows(inner - Math.min(visibleWidth(summary) + 2, Math.floor((2 * width) / 3) + 2));
    if (steps && expanded) rest.push(...this.commandRows(inner));
    const quiet = steps && !expanded && !status?.failed;
    const below = quiet ? [] : this.bodyRows(details, inner - 2).map((row) => `${theme.fg("borderMuted", "│")} ${row}`);
    return [spread(`${mark} ${first}`, summary, width), ...[...rest, ...below].map((row) => `  ${row}`)];
  }

  private commandRows(width: number): string[] {
    const { theme, command, expanded } = this.input;
    this.coloured ??= colouredCommand(command.trim(), theme);
    const rows = hanging(theme.fg("muted", "$ "), this.coloured, width);
    if (expanded || rows.length <= COMMAND_ROWS) return rows;
    const more = count(rows.length - COMMAND_ROWS + 1, "more line");
    return [...rows.slice(0, COMMAND_ROWS - 1), theme.fg("muted", `  ▸ ${more}`)];
  }

  /** Kept apart, since the indicator moves far more often than the output does. */
  private bodyRows(details: ExecDetails | undefined, width: number): string[] {
    const { theme, expanded, expandKey, error } = this.input;
    if (error) return logRows(error, width).map((row) => theme.fg("error", row));
    if (this.body?.width !== width || this.body.details !== details) {
      const rows = details ? outputRows(details, expanded, expandKey, width, theme) : [];
      this.body = { width, details, rows };
    }
    return this.body.rows;
  }
}
