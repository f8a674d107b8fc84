import { isAbsolute } from "node:path";
import type { Client } from "../client/client.js";
import { quote, TermcueError } from "../protocol/errors.js";
import type { Scope } from "../protocol/requests.js";

/**
 * Decides which space a call means. The server's own directory says little, since hosts leave it behind when the agent
 * moves to a worktree; so a name without `cwd` is taken only when it cannot mean two terminals.
 */
export class Directories {
  private readonly given = new Set<string>();

  constructor(private readonly client: Client) {}

  async scopeFor(cwd: string | undefined, name: string | undefined): Promise<Scope> {
    // Another machine has a default directory, and the agent's own means nothing there.
    if (cwd !== undefined && !isAbsolute(cwd) && !this.client.via) {
      throw new TermcueError(
        "invalidRequest",
        `cwd ${quote(cwd)} is relative. Give the absolute path that you work in.`,
      );
    }
    if (cwd !== undefined) {
      this.given.delete(cwd);
      this.given.add(cwd);
    }
    const latest = [...this.given].at(-1) ?? this.client.scope.cwd;
    if (cwd !== undefined || name === undefined || this.given.size === 1) return { cwd: latest };

    const { space: current, spaces } = await this.client.call("locate", { name }, { scope: { cwd: latest } });
    // A terminal is where the agent has been, unless it has said nothing yet: then only the first directory is known.
    const visited = await Promise.all(
      [...this.given].map((each) => this.client.call("locate", { name }, { scope: { cwd: each } })),
    );
    const candidates =
      visited.length > 0 ? spaces.filter((space) => visited.some((place) => place.space === space)) : spaces;
    const [only, ...others] = candidates;
    if (only === undefined) return { cwd: latest };
    if (others.length === 0 && (visited.length > 0 || only === current)) return { cwd: latest, space: only };
    const places = candidates.map(quote).join(" and ");
    throw new TermcueError(
      "invalidRequest",
      `A terminal named ${quote(name)} is in ${places}. Pass cwd to say which you mean.`,
    );
  }
}
