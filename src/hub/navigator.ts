import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import type { ApprovalRequest, WorkspaceSnapshot } from "../protocol/workspace.js";
import { ANSWERS } from "../viewer/labels.js";
import type { ShellTarget } from "../viewer/viewer.js";
import { bar, muted } from "./bars.js";
import { HubContext } from "./context.js";
import { Dialog } from "./dialog.js";
import type { HubOptions } from "./host.js";
import { keyName } from "./keys.js";
import { ListView } from "./list-view.js";
import type { Mouse } from "./mouse.js";
import { OriginsView } from "./origins-view.js";
import { PipeView } from "./pipe-view.js";
import { TabView } from "./tab-view.js";
import type { Navigation, Picture, Prompt, View } from "./view.js";

/** Longer than the gaps in a run of typing, and than it takes to notice that the screen has changed. */
const PAUSE_MS = 700;
/** Someone who pressed a key this lately is at work, and an agent does not change what they look at. */
const RECENT_KEY_MS = 3000;

/** Decides which view shows and who gets the keys. An agent can do neither while the person types in a terminal. */
export class Navigator implements Navigation {
  readonly context: HubContext;
  readonly listView: ListView;
  private view: View;
  private dialog: Dialog | undefined;
  /** The approval requests that were answered or put off. */
  private readonly seen = new Set<string>();
  /** What is typed while a new shell starts is meant for it: an `x` there must end nothing. */
  private typeAhead: string[] | undefined;
  private pause: NodeJS.Timeout | undefined;
  private keyAt = Number.NEGATIVE_INFINITY;
  private closed = false;

  /** `refresh` gets the newest snapshot. */
  constructor(
    host: HubOptions,
    private readonly refresh: () => Promise<void>,
  ) {
    this.context = new HubContext(host, this);
    this.listView = new ListView(this.context);
    this.view = this.listView;
  }

  private get typing(): boolean {
    return this.view.typing === true || this.typeAhead !== undefined;
  }

  draw(size: Size): Picture {
    const picture = this.view.draw(size);
    const dialog = this.dialog?.draw(size, !this.pause);
    if (!dialog && !this.pause) return picture;
    const { theme } = this.context.host;
    const rows = dialog ? [...picture.rows.slice(0, -dialog.length), ...dialog] : picture.rows;
    const paused = bar(theme, [muted(theme, "Keys count after a short pause")], [], size.cols);
    return { rows: this.pause ? [...rows.slice(0, -1), paused] : rows };
  }

  input(data: string): void {
    this.keyAt = performance.now();
    this.context.mayResize = true;
    if (this.typeAhead) this.typeAhead.push(data);
    else if (this.pause) this.pause.refresh();
    else if (this.dialog) this.dialog.input(keyName(data));
    else if (!this.typing && keyName(data) === "a") this.seen.clear();
    else this.view.input(data);
    this.review();
  }

  mouse(mouse: Mouse): void {
    if (!this.dialog) this.view.mouse?.(mouse);
  }

  /** Call it when the context has a new snapshot. */
  update(before: WorkspaceSnapshot | undefined): void {
    const { focus } = this.context.snapshot ?? {};
    this.view.update?.();
    if (before && focus?.byAgent && focus.count !== before.focus?.count) this.bringForward(focus.pane);
    this.review();
  }

  list(terminal?: Summary): void {
    if (terminal) this.listView.select(terminal);
    this.show(this.listView);
  }

  open(terminal: Summary): void {
    const pane = this.context.paneIndex.ofTerminal(terminal);
    this.listView.list.select(terminal);
    this.context.notice = undefined;
    if (terminal.pipe && typeof pane?.tab.layout !== "object") this.output(terminal);
    else this.show(new TabView(this.context, pane?.id ?? terminal.terminalId, !terminal.pipe, terminal));
  }

  output(terminal: Summary): void {
    this.show(new PipeView(this.context, terminal));
  }

  tab(paneId: string): void {
    if (this.context.paneIndex.get(paneId)) this.show(new TabView(this.context, paneId, false));
  }

  origins(): void {
    this.show(new OriginsView(this.context));
  }

  async shell(where: ShellTarget): Promise<void> {
    const { context } = this;
    const typed: string[] = [];
    this.typeAhead = typed;
    try {
      const { pane: paneId } = await context.host.viewer.openPane(where);
      await this.refresh();
      const terminal = context.paneIndex.get(paneId)?.terminal;
      if (!terminal) return context.tell("The shell ended at once. Check $SHELL and its start-up files.", true);
      this.open(terminal);
      for (const data of typed) this.view.input(data);
    } catch (error) {
      context.fail(error);
    } finally {
      this.typeAhead = undefined;
      if (!this.typing) this.settle();
      this.review();
    }
  }

  ask(prompt: Prompt, approvalId?: string): void {
    const done = (): void => {
      if (approvalId) this.seen.add(approvalId);
      this.dialog = undefined;
    };
    this.dialog = new Dialog(this.context.host.theme, prompt, done, approvalId);
  }

  settle(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.context.host.requestRender();
    }, PAUSE_MS).unref();
  }

  show(view: View): void {
    this.view.hide?.();
    this.view = view;
    if (this.closed) view.hide?.();
    this.dialog = undefined;
    this.context.host.requestRender();
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.pause);
    this.view.hide?.();
  }

  /** Shows the oldest new approval request once the person is free, and takes away one that was withdrawn. */
  private review(): void {
    const approvals = this.context.snapshot?.approvals ?? [];
    const showing = this.dialog?.approvalId;
    if (showing && !approvals.some(({ id }) => id === showing)) {
      this.dialog = undefined;
      this.settle();
    }
    const next = approvals.find(({ id }) => !this.seen.has(id));
    if (!next || this.dialog || this.typing) return;
    this.ask(this.promptOf(next), next.id);
    this.settle();
  }

  private promptOf({ id, kind, title, details }: ApprovalRequest): Prompt {
    const { context } = this;
    const [no, yes] = ANSWERS[kind];
    const answer = (allow: boolean) => (): void => context.act(context.host.viewer.answer(id, allow));
    return {
      title,
      details,
      dismiss: "Not now",
      choices: [
        [no, answer(false)],
        [yes, answer(true)],
      ],
    };
  }

  private bringForward(paneId: string): void {
    const reading = this.view instanceof PipeView || this.view instanceof OriginsView;
    if (this.typing || this.dialog || reading || performance.now() - this.keyAt < RECENT_KEY_MS) {
      const pane = this.context.paneIndex.get(paneId);
      if (pane) this.context.tell(`An agent wants you to see tab ${pane.number} of ${pane.workspace.name}.`);
    } else {
      this.context.mayResize = false;
      this.tab(paneId);
      this.settle();
    }
  }
}
