import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal } from "@xterm/xterm";
import type { Size } from "../../protocol/keeper.js";
import type { Picture } from "../../web/messages.js";
import { withoutBidi } from "../format.js";
import { chordOf, KEYS } from "../keys.js";

/** A pane that is not typed in gets at most 15 pictures a second, which leaves the page's time to the one that is. */
const BACKGROUND_MS = 66;

/** Draws a terminal's pictures, and turns keys, pastes and the mouse into what its program expects. */
export class Screen {
  readonly xterm: Terminal;
  private readonly fitting = new FitAddon();
  private anchor = 0;
  fullScreen = false;
  /** The program's, once a picture has come. */
  size: Size | undefined;

  /** `box` scrolls if the terminal is larger. */
  constructor(
    readonly box: HTMLElement,
    send: (data: string, binary: boolean) => void,
  ) {
    const xterm = new Terminal({
      fontFamily: getComputedStyle(box).fontFamily,
      fontSize: 13,
      scrollback: 0,
      allowProposedApi: true,
      macOptionClickForcesSelection: true,
      cursorInactiveStyle: "outline",
    });
    this.xterm = xterm;
    for (const addon of [this.fitting, new Unicode11Addon(), new WebLinksAddon(openLink)]) xterm.loadAddon(addon);
    xterm.unicode.activeVersion = "11";
    xterm.open(box);
    xterm.onData((data) => send(data, false));
    xterm.onBinary((data) => send(data, true));
    xterm.attachCustomKeyEventHandler((event) => this.isForProgram(event));
    xterm.element?.addEventListener("paste", (event) => this.paste(event), { capture: true });
  }

  /** The size that would fill the box. */
  get room(): Size | undefined {
    return this.box.clientHeight > 0 ? this.fitting.proposeDimensions() : undefined;
  }

  get hasKeyboard(): boolean {
    return document.activeElement === this.xterm.textarea;
  }

  get reportsMouse(): boolean {
    return this.xterm.modes.mouseTrackingMode !== "none";
  }

  /** Resolves once it shows. In a hidden tab it does not, and so no further picture is asked for. */
  async draw({ cols, rows, paint, anchor, fullScreen }: Picture): Promise<void> {
    this.xterm.resize(cols, rows);
    this.size = { cols, rows };
    this.fullScreen = fullScreen;
    await new Promise<void>((resolve) => this.xterm.write(withoutBidi(paint), resolve));
    await new Promise(requestAnimationFrame);
    if (anchor !== this.anchor) this.showAnchor(anchor);
    if (!this.hasKeyboard) await new Promise((resolve) => setTimeout(resolve, BACKGROUND_MS));
  }

  showAnchor(anchor = this.anchor): void {
    const { box, xterm } = this;
    this.anchor = anchor;
    box.scrollTop = (box.scrollHeight * (anchor + 2)) / xterm.rows - box.clientHeight;
  }

  private isForProgram(event: KeyboardEvent): boolean {
    const chord = chordOf(event);
    if (chord === KEYS.copy && event.type === "keydown") {
      event.preventDefault();
      if (this.xterm.hasSelection()) void navigator.clipboard.writeText(this.xterm.getSelection());
    }
    // The browser pastes by itself.
    return chord !== KEYS.copy && chord !== KEYS.paste;
  }

  /** An escape in the clipboard could end the paste early, and the rest would then run as if typed. */
  private paste(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    this.xterm.paste(event.clipboardData?.getData("text/plain").replace(/[^\P{Cc}\t\r\n]/gu, "") ?? "");
  }
}

/** The add-on finds only http and https addresses that are written out on the screen. */
function openLink({ ctrlKey, metaKey }: MouseEvent, address: string): void {
  if (ctrlKey || metaKey) window.open(address, "_blank", "noopener");
}
