import type { ExtensionAPI, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { TermcueError } from "../protocol/errors.js";
import { DEFINITIONS, KEYS, type Settings } from "./settings.js";

/** `/termcue [KEY [VALUE]]`, which asks for what was left out. */
export function registerSettingsCommand(pi: ExtensionAPI, settings: Settings): void {
  pi.registerCommand("termcue", {
    description: "Change a setting of exec_command or the Process Hub",
    async handler(args, { ui }) {
      const [named, given] = args.split(/\s+/).filter(Boolean);
      const key = named ?? (await chooseKey(ui, settings));
      const definition = KEYS.filter((each) => each === key).map((each) => DEFINITIONS[each])[0];
      const value =
        given ?? (definition ? await ui.select(definition.description, definition.choices.map(String)) : "");
      if (key === undefined || value === undefined) return;
      try {
        settings.save(key, value);
        ui.notify(`${key} is now ${value}.`);
      } catch (error) {
        ui.notify(TermcueError.from(error).message, "error");
      }
    },
  });
}

async function chooseKey(ui: ExtensionUIContext, { values }: Settings): Promise<string | undefined> {
  const width = Math.max(...KEYS.map((key) => key.length));
  const rows = KEYS.map((key) => `${key.padEnd(width)}  ${values[key]}`);
  return (await ui.select("termcue settings", rows))?.split(" ")[0];
}
