import { existsSync } from "node:fs";
import { platform } from "../../platform/index.js";
import type { StateFolder } from "../../store/folders.js";
import type { KeeperLink } from "../core/keeper-link.js";
import type { Registry } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Saver } from "./saver.js";

/** Makes again what someone has deleted from the state folder, as soon as a caller needs it. */
export class FolderRepair {
  /** Each makes the files of one more part of the engine. */
  readonly steps: (() => unknown)[] = [];

  constructor(
    private readonly folder: StateFolder,
    private readonly keeper: KeeperLink,
    private readonly registry: Registry,
    private readonly saver: Saver,
  ) {}

  /** Cheap enough for every request. Returns nothing if all is there. */
  check(terminal: Terminal | undefined): Promise<void> | undefined {
    if (this.folder.isWhole() && (!terminal || existsSync(terminal.log.path))) return undefined;
    return this.keeper.ask("restoreFolder", {}).then(() => this.repair());
  }

  /** Call it once the keeper has made the folders. */
  async repair(): Promise<void> {
    platform.daemon.sendErrorsTo(this.folder.serviceLog);
    for (const terminal of this.registry.all()) this.saver.restore(terminal);
    for (const step of this.steps) await step();
  }
}
