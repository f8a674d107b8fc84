import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import type { ApprovalRequest, WorkspaceSnapshot } from "../protocol/workspace.js";
import type { ShellPlace } from "../viewer/viewer.js";
import { ANSWERS } from "../viewer/wording.js";
import { bar, muted } from "./bars.js";
import type { HubOptions } from "./host.js";
import { keyName } from "./keys.js";
import { ListView } from "./list-view.js";
import type { Mouse } from "./mouse.js";
import { OriginsView } from "./origins-view.js";
import { PipeView } from "./pipe-view.js";
import { type Prompt, Sheet } from "./sheet.js";
import { Stage } from "./stage.js";
import { TabView } from "./tab-view.js";
import type { Moves, Picture, View } from "./view.js";

/** Longer than the gaps in a run of typing, and than it takes to notice that the screen has changed. */
const PAUSE_MS = 700;
/** Someone who pressed a key this lately is at work, and an agent does not change what they look at. */
const AT_WORK_MS = 3000;

/** Decides which view shows and who gets the keys. An agent can do neither while the person types in a terminal. */
export class Navigator implements Moves {
  readonly stage: Stage;
  readonly listView: ListView;
  private view: View;
  private sheet: Sheet | undefined;
  /** Questions that were answered or put off. */
  private readonly seen = new Set<string>();
  /** What is typed while a new shell starts is meant for it: an `x` there must end nothing. */
  private forShell: string[] | undefined;
  private pause: NodeJS.Timeout | undefined;
  private keyAt = Number.NEGATIVE_INFINITY;
  private closed = false;

  /** `refresh` gets the newest desk. */
  constructor(
    host: HubOptions,
    private readonly refresh: () => Promise<void>,
  ) {
    this.stage = new Stage(host, this);
    this.listView = new ListView(this.stage);
    this.view = this.listView;
  }

  private get typing(): boolean {
    return this.view.typing === true || this.forShell !== undefined;
  }

  draw(size: Size): Picture {
    const picture = this.view.draw(size);
    const sheet = this.sheet?.draw(size, !this.pause);
    if (!sheet && !this.pause) return picture;
    const { theme } = this.stage.host;
    const rows = sheet ? [...picture.rows.slice(0, -sheet.length), ...sheet] : picture.rows;
    const paused = bar(theme, [muted(theme, "Keys count after a short pause")], [], size.cols);
    return { rows: this.pause ? [...rows.slice(0, -1), paused] : rows };
  }

  input(data: string): void {
    this.keyAt = performance.now();
    this.stage.attended = true;
    if (this.forShell) this.forShell.push(data);
    else if (this.pause) this.pause.refresh();
    else if (this.sheet) this.sheet.input(keyName(data));
    else if (!this.typing && keyName(data) === "a") this.seen.clear();
    else this.view.input(data);
    this.review();
  }

  mouse(mouse: Mouse): void {
    if (!this.sheet) this.view.mouse?.(mouse);
  }

  /** Call it when the stage has a new desk or overview. */
  update(before: WorkspaceSnapshot | undefined): void {
    const { focus } = this.stage.desk ?? {};
    this.view.update?.();
    if (before && focus?.byAgent && focus.count !== before.focus?.count) this.bringForward(focus.pane);
    this.review();
  }

  list(terminal?: Summary): void {
    if (terminal) this.listView.select(terminal);
    this.show(this.listView);
  }

  open(terminal: Summary): void {
    const place = this.stage.places.of(terminal);
    this.listView.roster.select(terminal);
    this.stage.notice = undefined;
    if (terminal.pipe && typeof place?.tab.layout !== "object") this.output(terminal);
    else this.show(new TabView(this.stage, place?.id ?? terminal.terminalId, !terminal.pipe, terminal));
  }

  output(terminal: Summary): void {
    this.show(new PipeView(this.stage, terminal));
  }

  tab(pane: string): void {
    if (this.stage.places.ofPane(pane)) this.show(new TabView(this.stage, pane, false));
  }

  origins(): void {
    this.show(new OriginsView(this.stage));
  }

  async shell(where: ShellPlace): Promise<void> {
    const { stage } = this;
    const typed: string[] = [];
    this.forShell = typed;
    try {
      const { pane } = await stage.host.viewer.openPane(where);
      await this.refresh();
      const terminal = stage.places.ofPane(pane)?.terminal;
      if (!terminal) return stage.tell("The shell ended at once. Check $SHELL and its start-up files.", true);
      this.open(terminal);
      for (const data of typed) this.view.input(data);
    } catch (error) {
      stage.fail(error);
    } finally {
      this.forShell = undefined;
      if (!this.typing) this.settle();
      this.review();
    }
  }

  ask(prompt: Prompt, question?: string): void {
    const done = (): void => {
      if (question) this.seen.add(question);
      this.sheet = undefined;
    };
    this.sheet = new Sheet(this.stage.host.theme, prompt, done, question);
  }

  settle(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.stage.host.requestRender();
    }, PAUSE_MS).unref();
  }

  show(view: View): void {
    this.view.hide?.();
    this.view = view;
    if (this.closed) view.hide?.();
    this.sheet = undefined;
    this.stage.host.requestRender();
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.pause);
    this.view.hide?.();
  }

  /** Shows the oldest new question once the person is free, and takes away one that no longer stands. */
  private review(): void {
    const questions = this.stage.desk?.questions ?? [];
    const showing = this.sheet?.question;
    if (showing && !questions.some(({ id }) => id === showing)) {
      this.sheet = undefined;
      this.settle();
    }
    const next = questions.find(({ id }) => !this.seen.has(id));
    if (!next || this.sheet || this.typing) return;
    this.ask(this.promptOf(next), next.id);
    this.settle();
  }

  private promptOf({ id, kind, title, details }: ApprovalRequest): Prompt {
    const { stage } = this;
    const [no, yes] = ANSWERS[kind];
    const answer = (allow: boolean) => (): void => stage.act(stage.host.viewer.answer(id, allow));
    return {
      ...{ title, details, dismiss: "Not now" },
      choices: [
        [no, answer(false)],
        [yes, answer(true)],
      ],
    };
  }

  private bringForward(pane: string): void {
    const reading = this.view instanceof PipeView || this.view instanceof OriginsView;
    if (this.typing || this.sheet || reading || performance.now() - this.keyAt < AT_WORK_MS) {
      const place = this.stage.places.ofPane(pane);
      if (place) this.stage.tell(`An agent wants you to see tab ${place.number} of ${place.workspace.name}.`);
    } else {
      this.stage.attended = false;
      this.tab(pane);
      this.settle();
    }
  }
}
