// The Pi extension. Pi runs this again for each session and on /reload, and it starts nothing until a command runs.
import { join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { KeyId } from "@earendil-works/pi-tui";
import { refuseWindows } from "../protocol/platform.js";
import { agentFolder, keysBoundTo } from "./agent-folder.js";
import { OPEN_ACTION, offerSettings } from "./companions.js";
import { NOTICE } from "./notices.js";
import { register, unregister } from "./registration.js";
import { noticeRow } from "./rows/renderers.js";
import { Session } from "./session.js";
import { Settings } from "./settings.js";
import { registerSettingsCommand } from "./settings-command.js";
import { registerTools } from "./tools.js";

/** `pi install` and `termcue install` can both have set it up, and Pi refuses two tools of one name. */
function isSecondCopy({ events }: ExtensionAPI): boolean {
  const roll = { answered: false };
  events.emit("termcue:loaded", roll);
  events.on("termcue:loaded", (asked) => Object.assign(asked as object, { answered: true }));
  return roll.answered;
}

export default function termcue(pi: ExtensionAPI): void {
  refuseWindows();
  if (isSecondCopy(pi)) return;
  const settings = new Settings(join(agentFolder(), "termcue.json"), () => {
    registerTools(pi, sessions, settings);
    sessions.current?.display?.redraw();
  });
  const sessions = {
    current: undefined as Session | undefined,
    /** A program that embeds Pi may call a tool with no `session_start` before. */
    for(context: ExtensionContext): Session {
      this.current ??= new Session(pi, context, settings);
      return this.current;
    },
  };
  let undo: (() => void)[] = [];

  const openHub = async (context: ExtensionContext): Promise<void> => {
    const { display } = sessions.for(context);
    if (display) display.hub.open();
    else context.ui.notify("The Process Hub needs Pi's interactive interface. Run `termcue hub` instead.", "warning");
  };

  settings.load();
  registerTools(pi, sessions, settings);
  registerSettingsCommand(pi, settings);
  pi.registerMessageRenderer(NOTICE, noticeRow);
  pi.registerCommand("ps", { description: "Open the Process Hub", handler: (_args, context) => openHub(context) });
  for (const key of keysBoundTo(OPEN_ACTION)) {
    pi.registerShortcut(key as KeyId, { description: "Open the Process Hub", handler: openHub });
  }

  pi.on("session_start", async (_event, context) => {
    // First, so that the session never sees more than an origin may.
    await register(context);
    sessions.for(context);
    undo.push(
      settings.watch((fault) => context.ui.notify(fault, "error")),
      offerSettings(settings),
    );
  });
  pi.on("turn_end", (event) => sessions.current?.notices.atTurnEnd(event));
  pi.on("agent_settled", ({ aborted }) => sessions.current?.notices.settled(aborted));
  pi.on("session_shutdown", async (event, context) => {
    for (const each of undo) each();
    undo = [];
    try {
      await sessions.current?.close();
    } finally {
      sessions.current = undefined;
      await unregister(event, context);
    }
  });
}
