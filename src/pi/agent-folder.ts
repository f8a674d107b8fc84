// Pi's own files. Nothing is imported from Pi at run time, so that Node can load the bundle as it is.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hostNamed } from "../install/hosts.js";

export const agentFolder = (): string => hostNamed("pi").folder();

/** Extensions cannot declare an action, so its keys are read from the file. Pi reports a file that is malformed. */
export function keysBoundTo(action: string): string[] {
  try {
    const bindings = JSON.parse(readFileSync(join(agentFolder(), "keybindings.json"), "utf8").trim());
    return [bindings[action]].flat().filter((key) => typeof key === "string");
  } catch {
    return [];
  }
}
