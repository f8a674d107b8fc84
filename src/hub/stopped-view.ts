import type { Size } from "../protocol/keeper.js";
import { bar, footer, type Hint, strong } from "./bars.js";
import type { HubContext } from "./context.js";
import { keyName } from "./keys.js";
import { centred, toHeight } from "./text.js";
import { CLOSE_KEYS, type Picture, type View } from "./view.js";

const HINTS: Hint[] = [
  ["s", "start termcue"],
  ["q", "close"],
];

/** What the hub shows while termcue is not running. */
export class StoppedView implements View {
  constructor(
    private readonly context: HubContext,
    private readonly start: () => void,
  ) {}

  draw({ cols, rows }: Size): Picture {
    const { context } = this;
    const { theme } = context.host;
    const said = centred(theme, "termcue has stopped", "The hub comes back when it runs.", cols, rows - 2);
    const keys = footer(context, undefined, HINTS, cols);
    return { rows: [bar(theme, [strong(theme, "Processes")], [], cols), ...toHeight(said, rows - 2), keys] };
  }

  input(data: string): void {
    const key = keyName(data) ?? "";
    if (key === "s") this.start();
    else if (CLOSE_KEYS.includes(key)) this.context.host.onClose();
  }
}
