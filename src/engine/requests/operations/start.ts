// Starting terminals.

import { commandOf } from "../../core/launch/plan.js";
import { secretsOfLaunch } from "../../core/launch/secrets.js";
import { replyAtCue } from "../../core/replies/reply-at-cue.js";
import { checkCondition } from "../../core/waits/conditions.js";
import { obtain, type StartServices } from "../obtain.js";
import type { Operation } from "../operation.js";

export const open: Operation<"open", StartServices> = async ({ launch }, call, services) => {
  const { info, spec, cursors } = await obtain(launch, "lasting", call, services);
  // Its opener gets all of its output, even if another owner has a reply first.
  if (spec.createdBy === call.key) cursors.join(call.caller.owner, 0);
  return spec.createdBy === call.key ? info : { ...info, existing: true };
};

export const start: Operation<"start", StartServices> = async ({ launch, oneShot, ...options }, call, services) => {
  const condition = checkCondition(options.condition);
  const terminal = await obtain(launch, oneShot ? "oneShot" : "lasting", call, services);
  const { spec, cursors } = terminal;
  const reopened = spec.createdBy !== call.key;
  // Whoever opens a server that is up already should hear so.
  if (reopened) cursors.keepReportedPorts([], undefined);
  const reply = await replyAtCue(terminal, call, {
    ...options,
    condition,
    from: 0,
    known: undefined,
    finishing: oneShot,
  });
  if (!reopened) return { reply };
  const asked = commandOf(launch, []);
  const secrets = secretsOfLaunch(launch, { ...launch.callerEnv, ...launch.env });
  const same =
    asked === undefined ? spec.shell !== undefined : [asked, commandOf(launch, secrets)].includes(spec.command);
  return { reply, existing: { command: spec.command, differs: !same } };
};
