// Listing terminals, and the state of termcue itself.

import { VERSION } from "../../../protocol/version.js";
import { spaceOf } from "../../../store/space.js";
import { firstUnread } from "../../core/terminal/cursor.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { detectPrompt } from "../../core/waits/cue-watch.js";
import { changingOf } from "../../workspace/summary.js";
import { type ListServices, listed } from "../listing.js";
import type { Operation } from "../operation.js";

export const list: Operation<"list", ListServices> = ({ all }, call, services) =>
  listed(all, call, services).map(({ info }) => info);

/** Nothing watches a terminal that nobody waits on, so this is the moment to learn which ones want input. */
export const listStates: Operation<"listStates", ListServices> = async ({ all }, call, services) => {
  await Promise.all(listed(all, call, services).map((terminal) => detectPrompt(terminal, call, 0)));
  return listed(all, call, services).map((terminal) => ({
    ...terminal.info,
    state: changingOf(terminal).state,
    endedAt: terminal.progress.endedAt,
    lastExitCode: terminal.commands.all.findLast(({ end }) => end)?.end?.exitCode ?? undefined,
    unreadLines: unreadLines(terminal, call.caller.owner),
  }));
};

function unreadLines({ cursors, end }: Terminal, owner: string): number {
  const { read } = cursors.state;
  return Math.max(0, end.line - Math.max(firstUnread(cursors.of(owner)).line, read ? firstUnread(read).line : 0));
}

export const locate: Operation<"locate", ListServices> = ({ name }, call, { registry, access }) => ({
  space: spaceOf(call.scope),
  spaces: registry.spacesWith(name, (terminal) => access.mayReach(call.caller, terminal)),
});

export const info: Operation<"info"> = ({ terminal }) => terminal.info;

export const status: Operation<"status", ListServices | "keeperStatus" | "folder"> = (_params, call, services) => {
  const { pid, version, tier, tierReason } = services.keeperStatus;
  const all = listed(true, call, services);
  const ended = all.filter((terminal) => terminal.ended).length;
  return {
    version: VERSION,
    keeperVersion: version,
    keeperPid: pid,
    enginePid: process.pid,
    stateDir: services.folder.path,
    tier,
    tierReason,
    running: all.length - ended,
    ended,
  };
};
