import type { Size } from "../protocol/keeper.js";
import type { OriginSummary } from "../protocol/workspace.js";
import { GRANT_LABELS } from "../viewer/labels.js";
import { bar, footer, type Hint, muted, strong } from "./bars.js";
import type { HubContext } from "./context.js";
import { directoryOf } from "./format.js";
import { keyName } from "./keys.js";
import { ScrollKeys } from "./scroll-keys.js";
import { centred, cut, pad, safe, toHeight } from "./text.js";
import { BACK_KEYS, type Picture, type View } from "./view.js";

const GRANT_WIDTH = 13;
const ROWS_EACH = 2;

/** The registered agents, and what each was granted. */
export class OriginsView implements View {
  /** It stays when its origin ends, so that a key meant for that one cannot hit another. */
  private selectedId: string | undefined;
  private page = 1;
  private readonly scrollKeys = new ScrollKeys();

  constructor(private readonly context: HubContext) {
    this.update();
  }

  private get origins(): OriginSummary[] {
    return this.context.snapshot?.origins ?? [];
  }

  private get index(): number {
    return this.origins.findIndex(({ id }) => id === this.selectedId);
  }

  update(): void {
    this.selectedId ??= this.origins[0]?.id;
  }

  draw({ cols, rows }: Size): Picture {
    const { context, origins, index } = this;
    const { theme } = context.host;
    this.page = Math.max(1, Math.floor((rows - 2) / ROWS_EACH));
    const top = Math.max(0, index + 1 - this.page);
    const body = origins.slice(top, top + this.page).flatMap((origin) => this.rows(origin, cols));
    const none = centred(theme, "No agent is registered", "Start one with `termcue agent -- COMMAND`.", cols, rows - 2);
    const hints: Hint[] = origins.length > 0 ? [["j/k", "move"]] : [];
    if (index >= 0) hints.unshift(["r", "revoke"], ["f", "forget"], ["t", "retry"], ["enter", "its tab"]);
    return {
      rows: [
        bar(theme, [strong(theme, "Origins"), muted(theme, `  ${origins.length} registered`)], [], cols),
        ...toHeight(origins.length > 0 ? body : none, rows - 2),
        footer(context, undefined, [...hints, ["esc", "back"]], cols),
      ],
    };
  }

  input(data: string): void {
    const { context, origins, index } = this;
    const key = keyName(data);
    if (!key) return;
    const by = this.scrollKeys.rowsFor(key, this.page, Math.ceil(this.page / 2));
    const selected = origins[index];
    if (by) this.selectedId = origins[Math.max(0, Math.min(origins.length - 1, index + by))]?.id;
    else if (BACK_KEYS.includes(key)) context.navigate.list();
    else if (selected) this.command(key, selected);
  }

  private command(key: string, { id, name, pane }: OriginSummary): void {
    const { context } = this;
    const change = (to: "revoke" | "forget" | "retry", done: string): void =>
      context.act(context.host.viewer.changeGrant(id, to), done);
    if (key === "enter") context.navigate.tab(pane);
    else if (key === "r") change("revoke", "Revoked. Its live tasks are yours now.");
    else if (key === "t") change("retry", "Its next request will ask you again.");
    else if (key === "f") {
      context.navigate.ask({
        title: `Forget ${name}?`,
        details: ["It keeps running, but loses any grant and cannot ask again. Its live tasks become yours."],
        choices: [["Forget it", () => change("forget", "Forgotten.")]],
        dismiss: "Keep it",
      });
    }
  }

  private rows({ id, name, grant, unattended, liveTasks, pid, cwd }: OriginSummary, width: number): string[] {
    const { theme } = this.context.host;
    const { text, colour } = GRANT_LABELS[grant].hub;
    const details = [
      `${liveTasks} live ${liveTasks === 1 ? "task" : "tasks"}`,
      ...(unattended && grant === "granted" ? ["by --allow"] : []),
      `process ${pid}`,
      directoryOf(cwd),
    ];
    const room = width - GRANT_WIDTH - 3;
    const rows = [
      ` ${theme.fg(colour, pad(text, GRANT_WIDTH))}${theme.bold(cut(safe(name), room))}`,
      ` ${" ".repeat(GRANT_WIDTH)}${theme.fg("muted", cut(details.join(" · "), room))}`,
    ];
    const marked = (row: string): string => theme.bg("selectedBg", theme.fg("accent", "▌") + pad(row, width - 1));
    return rows.map((row) => (id === this.selectedId ? marked(row) : ` ${row}`));
  }
}
