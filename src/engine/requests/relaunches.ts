import { quote, TermcueError } from "../../protocol/errors.js";
import { LIMITS } from "../../protocol/limits.js";
import type { LaunchRequest } from "../../protocol/requests.js";
import type { Registry } from "../core/registry.js";
import type { TerminalSpec } from "../core/terminal/state.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { FormerTerminals } from "../persistence/former-terminals.js";
import { KeeperMap, type KeeperStorage } from "../persistence/keeper-map.js";
import type { Origins } from "../supervision/origins.js";

type Settings = Pick<LaunchRequest, "command" | "argv" | "shell" | "env">;

/** Keeps what `restart` and `read` need of a terminal after it has ended or been killed. */
export class Relaunches {
  /** By terminal id: the requests that held a secret or set variables, and so may reach no file. */
  private readonly unstored: KeeperMap<Settings & { id: string }>;

  constructor(storage: KeeperStorage, registry: Registry, former: FormerTerminals, origins: Origins) {
    this.unstored = new KeeperMap(storage, "launch/");
    registry.events.on("lifecycle", (terminal) => {
      const { kind, principal, lifecycle, pid } = terminal;
      if (lifecycle !== "removed" || pid === 0) return;
      // Nobody looks for a command without a name once its end is known.
      if (kind.type !== "named" && (kind.type !== "unnamed" || terminal.isSpent))
        return this.unstored.delete(terminal.id);
      const holder = origins.inheritance.holderOf(terminal);
      former.add(terminal, holder === principal?.origin ? principal : { origin: holder as string });
    });
  }

  /** Call it before the terminal starts. */
  remember(
    { id, relaunch }: Pick<TerminalSpec, "id" | "relaunch">,
    { command, argv, shell, env }: LaunchRequest,
  ): void {
    if (relaunch) return;
    this.unstored.set(id, { id, command, argv, shell, env });
    for (const oldest of this.unstored.all().slice(0, -2 * LIMITS.terminals)) this.unstored.delete(oldest.id);
  }

  /** The request that starts it as it was started, but in this caller's environment. */
  requestFor({ spec }: Terminal, { callerEnv, umask }: LaunchRequest): LaunchRequest {
    const { id, name, cwd, size, pipe, unmasked, relaunch } = spec;
    const command = relaunch?.argv || relaunch?.interactive ? undefined : spec.command;
    const settings: Settings | undefined = relaunch ? { command, ...relaunch } : this.unstored.get(id);
    if (!settings) {
      const cause = `termcue has stopped since ${quote(name)} started, and keeps no secret or variable of a command on disk.`;
      throw new TermcueError("invalidRequest", `${cause} Open it again with the whole command.`);
    }
    const { argv, shell, env } = settings;
    return { name, command: settings.command, argv, shell, env, cwd, ...size, pipe, mask: !unmasked, callerEnv, umask };
  }
}
