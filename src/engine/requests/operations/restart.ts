import { quote, TermcueError } from "../../../protocol/errors.js";
import type { LaunchRequest } from "../../../protocol/requests.js";
import type { Call } from "../../core/call.js";
import { requireControl } from "../../core/input/control.js";
import { planLaunch } from "../../core/launch/plan.js";
import { replyAtCue } from "../../core/replies/reply-at-cue.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { checkCondition } from "../../core/waits/conditions.js";
import { obtain, type StartServices } from "../obtain.js";
import type { Operation } from "../operation.js";
import type { Services } from "../services.js";

export const restart: Operation<"restart", StartServices> = async (
  { terminal, launch, ...options },
  call,
  services,
) => {
  const condition = checkCondition(options.condition);
  const fresh = call.earlier.started ?? (await startAgain(terminal, launch, call, services));
  services.access.requireReach(call.caller, fresh);
  await fresh.started;
  return replyAtCue(fresh, call, { ...options, condition, from: 0, known: undefined });
};

async function startAgain(
  terminal: Terminal,
  launch: LaunchRequest,
  call: Call,
  services: Pick<Services, StartServices>,
): Promise<Terminal> {
  const { kind, spec } = terminal;
  if (kind.type !== "named" && kind.type !== "unnamed")
    throw new TermcueError(
      "invalidRequest",
      `${quote(spec.name)} was not started by run or open. Start it again as it was started.`,
    );
  if (!terminal.ended) requireControl(terminal, call);
  const request = services.relaunches.requestFor(terminal, launch);
  // A directory or a program that is gone must not cost the run that is still there.
  planLaunch(request, false, call, services.folder);
  if (terminal.lifecycle !== "removed") await (terminal.killing ?? terminal.kill());
  return obtain(request, "lasting", call, services);
}
