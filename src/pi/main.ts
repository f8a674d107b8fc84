// The Pi extension. Pi runs this again for each session and on /reload, and it starts nothing until a command runs.
import { join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { KeyId } from "@earendil-works/pi-tui";
import { refuseWindows } from "../platform/supported.js";
import { agentFolder, keysBoundTo } from "./agent-folder.js";
import { OPEN_ACTION, offerSettings } from "./companions.js";
import { NOTICE } from "./notices.js";
import { PiSession } from "./pi-session.js";
import { register, unregister } from "./registration.js";
import { noticeRow } from "./rows/renderers.js";
import { Settings } from "./settings.js";
import { registerSettingsCommand } from "./settings-command.js";
import { registerTools } from "./tools.js";

/** `pi install` and `termcue install` can both have set it up, and Pi refuses two tools of one name. */
function isSecondCopy({ events }: ExtensionAPI): boolean {
  const query = { answered: false };
  events.emit("termcue:loaded", query);
  events.on("termcue:loaded", (asked) => Object.assign(asked as object, { answered: true }));
  return query.answered;
}

export default function termcue(pi: ExtensionAPI): void {
  refuseWindows();
  if (isSecondCopy(pi)) return;
  const settings = new Settings(join(agentFolder(), "termcue.json"), () => {
    registerTools(pi, piSessions, settings);
    piSessions.current?.display?.redraw();
  });
  const piSessions = {
    current: undefined as PiSession | undefined,
    /** A program that embeds Pi may call a tool with no `session_start` before. */
    for(context: ExtensionContext): PiSession {
      this.current ??= new PiSession(pi, context, settings);
      return this.current;
    },
  };
  let undo: (() => void)[] = [];

  const openHub = async (context: ExtensionContext): Promise<void> => {
    const { display } = piSessions.for(context);
    if (display) display.hub.open();
    else context.ui.notify("The Process Hub needs Pi's interactive interface. Run `termcue hub` instead.", "warning");
  };

  settings.load();
  registerTools(pi, piSessions, settings);
  registerSettingsCommand(pi, settings);
  pi.registerMessageRenderer(NOTICE, noticeRow);
  pi.registerCommand("ps", { description: "Open the Process Hub", handler: (_args, context) => openHub(context) });
  for (const key of keysBoundTo(OPEN_ACTION)) {
    pi.registerShortcut(key as KeyId, { description: "Open the Process Hub", handler: openHub });
  }

  pi.on("session_start", async (_event, context) => {
    // First, so that the session never sees more than an origin may.
    await register(context);
    piSessions.for(context);
    undo.push(
      settings.watch((message) => context.ui.notify(message, "error")),
      offerSettings(settings),
    );
  });
  pi.on("turn_end", (event) => piSessions.current?.notices.atTurnEnd(event));
  pi.on("agent_settled", ({ aborted }) => piSessions.current?.notices.settled(aborted));
  pi.on("session_shutdown", async (event, context) => {
    for (const each of undo) each();
    undo = [];
    try {
      await piSessions.current?.close();
    } finally {
      piSessions.current = undefined;
      await unregister(event, context);
    }
  });
}
