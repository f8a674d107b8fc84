// Starting, listing and ending terminals.
import { VERSION } from "../../protocol/version.js";
import { spaceOf } from "../../store/space.js";
import { obtain } from "../launch/obtain.js";
import { commandOf } from "../launch/plan.js";
import { secretsOfLaunch } from "../launch/secrets.js";
import { isAbandoned } from "../owners.js";
import { changingOf } from "../people/summary.js";
import { isSpent } from "../registry.js";
import type { Context, Operation } from "../services.js";
import type { Terminal } from "../terminal/terminal.js";
import { checkCondition } from "../waits/outcome.js";
import { learnCue } from "./looking.js";
import { replyAtCue } from "./turns.js";

export const open: Operation<"open"> = async ({ launch }, context) => (await obtain(launch, "lasting", context)).info;

export const start: Operation<"start"> = async ({ launch, oneShot, ...options }, context) => {
  const condition = checkCondition(options.condition);
  const terminal = await obtain(launch, oneShot ? "oneShot" : "lasting", context);
  const { about, cursors } = terminal;
  const reopened = about.createdBy !== context.call.key;
  // Whoever opens a server that is up already should hear so.
  if (reopened) cursors.state.ports = [];
  const reply = await replyAtCue(terminal, { ...options, condition, from: 0, known: undefined }, context);
  if (!reopened) return { reply };
  const asked = commandOf(launch, []);
  const secrets = secretsOfLaunch(launch, { ...launch.callerEnv, ...launch.env });
  const same =
    asked === undefined ? about.shell !== undefined : [asked, commandOf(launch, secrets)].includes(about.command);
  return { reply, existing: { command: about.command, differs: !same } };
};

function visible(all: boolean | undefined, { registry, call, access }: Context): Terminal[] {
  const space = spaceOf(call.scope);
  const inSpace = ({ about }: Terminal): boolean => about.space === space && !about.exec;
  return registry
    .all()
    .filter((terminal) => (all || inSpace(terminal)) && access.mayReach(call.caller, terminal) && !isSpent(terminal));
}

export const list: Operation<"list"> = ({ all }, context) => visible(all, context).map(({ info }) => info);

/** Nothing watches a terminal that nobody waits on, so this is the moment to learn which ones want input. */
export const listStates: Operation<"listStates"> = async ({ all }, context) => {
  await Promise.all(visible(all, context).map((terminal) => learnCue(terminal, 0, context)));
  return visible(all, context).map((terminal) => ({ ...terminal.info, state: changingOf(terminal).state }));
};

export const locate: Operation<"locate"> = ({ name }, { registry, call, access }) => ({
  space: spaceOf(call.scope),
  spaces: registry.spacesWith(name, (terminal) => access.mayReach(call.caller, terminal)),
});

export const info: Operation<"info"> = ({ terminal }) => terminal.info;

export const kill: Operation<"kill"> = ({ terminal }, { registry }) => registry.kill(terminal);

export const killAll: Operation<"killAll"> = ({ own }, context) => {
  const { owner } = context.call.caller;
  const chosen = visible(false, context).filter(
    (terminal) => !own || terminal.about.owner === owner || isAbandoned(terminal),
  );
  return Promise.all(chosen.map((terminal) => context.registry.kill(terminal)));
};

export const status: Operation<"status"> = (_params, context) => {
  const { pid, version, tier, tierReason } = context.keeperStatus;
  const all = visible(true, context);
  const ended = all.filter((terminal) => terminal.ended).length;
  return {
    version: VERSION,
    keeperVersion: version,
    keeperPid: pid,
    enginePid: process.pid,
    stateDir: context.folder.path,
    tier,
    tierReason,
    running: all.length - ended,
    ended,
  };
};
