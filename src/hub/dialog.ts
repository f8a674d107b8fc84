import { visibleWidth } from "@earendil-works/pi-tui";
import type { Size } from "../protocol/keeper.js";
import { type Hint, hintBar, rule } from "./bars.js";
import type { HubTheme } from "./host.js";
import { paragraph } from "./text.js";
import type { Prompt } from "./view.js";

/** Longer lines are hard to read. */
const MAX_WIDTH = 100;
const STEPS: Record<string, number> = { right: 1, tab: 1, left: -1, "shift+tab": -1 };
const SCROLLS: Record<string, number> = { j: 1, down: 1, k: -1, up: -1 };

/**
 * A question over the foot of a view. No one key answers it, and no text does: a choice takes an arrow or Tab and then
 * Enter, and any other key goes back to the choice that does nothing.
 */
export class Dialog {
  private chosen = 0;
  private top = 0;

  /** `approvalId` is set if the dialog shows one of the engine's approval requests. */
  constructor(
    private readonly theme: HubTheme,
    private readonly prompt: Prompt,
    private readonly onDone: () => void,
    readonly approvalId?: string,
  ) {}

  /** As many rows as it needs, up to `rows`. Until it is `ready`, no choice is marked. */
  draw({ cols, rows }: Size, ready: boolean): string[] {
    const { theme, prompt } = this;
    const wrapped = (text: string): string[] => paragraph(text, Math.min(cols - 4, MAX_WIDTH), Infinity);
    const text = [...wrapped(prompt.title).map((row) => theme.bold(row)), "", ...prompt.details.flatMap(wrapped)];
    const buttons = this.buttons(cols, ready);
    const room = Math.max(1, rows - buttons.length - 4);
    this.top = Math.max(0, Math.min(this.top, text.length - room));
    const more = text.length - this.top - room;
    const hints: Hint[] =
      prompt.choices.length > 0
        ? [
            ["←/→", "choose"],
            ["enter", "confirm"],
          ]
        : [];
    if (more > 0 || this.top > 0) hints.push(["↑/↓", "scroll"]);
    return [
      rule(theme, this.approvalId ? [["◆ An agent asks", (name) => theme.fg("warning", name)]] : [], [], cols, true),
      ...text.slice(this.top, this.top + room).map((row) => `  ${row}`),
      more > 0 ? theme.fg("warning", `  ↓ ${more} more`) : "",
      ...buttons,
      "",
      hintBar(theme, undefined, [...hints, ["esc", prompt.dismiss.toLowerCase()]], cols),
    ];
  }

  input(key: string | undefined): void {
    const { choices } = this.prompt;
    const [step, scroll] = [STEPS[key ?? ""], SCROLLS[key ?? ""]];
    const act = key === "enter" ? choices[this.chosen - 1]?.[1] : undefined;
    this.chosen = step ? Math.max(0, Math.min(choices.length, this.chosen + step)) : 0;
    this.top += scroll ?? 0;
    if (key === "enter" || key === "escape" || key === "ctrl+c") this.onDone();
    act?.();
  }

  private buttons(width: number, ready: boolean): string[] {
    const { theme, prompt } = this;
    const buttons = [prompt.dismiss, ...prompt.choices.map(([label]) => label)].map((label, index) => {
      if (!ready) return theme.fg("muted", `  ${label}  `);
      if (index !== this.chosen) return `  ${label}  `;
      return theme.bg("selectedBg", theme.bold(theme.fg("accent", `[ ${label} ]`)));
    });
    const row = `  ${buttons.join(" ")}`;
    return visibleWidth(row) <= width ? [row] : buttons;
  }
}
