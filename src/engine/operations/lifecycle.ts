// Starting, listing and ending terminals.
import { quote, TermcueError } from "../../protocol/errors.js";
import type { LaunchRequest } from "../../protocol/requests.js";
import { VERSION } from "../../protocol/version.js";
import { checkName } from "../launch/checks.js";
import { commandOf, planLaunch } from "../launch/plan.js";
import { maskText, secretsIn } from "../launch/secrets.js";
import { isAbandoned } from "../owners.js";
import { isSpent } from "../registry.js";
import type { Context, Operation } from "../services.js";
import { spaceOf } from "../space.js";
import type { Terminal } from "../terminal/terminal.js";
import { checkCondition } from "../waits/outcome.js";
import { replyAtCue } from "./turns.js";

/** Starts a terminal, unless one of that name is running or an earlier try of this call started it. */
async function obtain(
  request: LaunchRequest,
  oneShot: boolean,
  { call, registry, folder }: Context,
): Promise<Terminal> {
  if (request.name !== undefined) checkName(request.name);
  const space = spaceOf(call.scope);
  const retried = call.retry ? registry.all().find(({ about }) => about.createdBy === call.key) : undefined;
  const named = request.name === undefined ? undefined : registry.named(space, request.name);
  const existing = retried ?? (named?.ended ? undefined : named);
  if (existing && !retried && oneShot) {
    const message = `A program is running in ${quote(existing.about.name)}. Choose another name, or kill that terminal.`;
    throw new TermcueError("nameInUse", message);
  }
  if (existing) return existing.started.then(() => existing);
  const { about, launch } = planLaunch(request, oneShot, call, folder);
  const name = request.name ?? registry.freshName(space);
  return registry.start({ ...about, name, space, unnamed: request.name === undefined }, launch);
}

export const open: Operation<"open"> = async ({ launch }, context) => (await obtain(launch, false, context)).info;

export const start: Operation<"start"> = async ({ launch, oneShot, ...options }, context) => {
  const condition = checkCondition(options.condition);
  const terminal = await obtain(launch, oneShot, context);
  const { about, cursors } = terminal;
  const reopened = about.createdBy !== context.call.key;
  // Whoever opens a server that is up already should hear so.
  if (reopened) cursors.state.ports = [];
  const reply = await replyAtCue(terminal, { ...options, condition, from: 0, known: undefined }, context);
  if (!reopened) return { reply };
  const asked = commandOf(launch);
  const secrets = secretsIn({ ...launch.callerEnv, ...launch.env });
  const same =
    asked === undefined ? about.shell !== undefined : [asked, maskText(asked, secrets)].includes(about.command);
  return { reply, existing: { command: about.command, differs: !same } };
};

function visible(all: boolean | undefined, { registry, call }: Context): Terminal[] {
  const space = spaceOf(call.scope);
  return registry.all().filter((terminal) => (all || terminal.about.space === space) && !isSpent(terminal));
}

export const list: Operation<"list"> = ({ all }, context) => visible(all, context).map(({ info }) => info);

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
    ...{ version: VERSION, keeperVersion: version, keeperPid: pid, enginePid: process.pid },
    ...{ stateDir: context.folder.path, tier, tierReason, running: all.length - ended, ended },
  };
};
