// Registering agents, and the person's say over them.
import { randomUUID } from "node:crypto";
import { ORIGIN_VARIABLE } from "../../protocol/tasks.js";
import { spaceOf } from "../../store/space.js";
import { isPerson, requireOutside } from "../access.js";
import { planLaunch, randomWord } from "../launch/plan.js";
import type { Origin } from "../origins/origins.js";
import type { Context, Operation } from "../services.js";
import { gone } from "../workspace/arrangement.js";
import { startOwn } from "../workspace/own-pane.js";

export const agent: Operation<"agent"> = async ({ launch: request, allow, atTerminal }, context) => {
  const { call, origins, panes, standing, registry, folder } = context;
  const { caller } = call;
  const earlier = origins.all().find(({ createdBy, pid }) => createdBy === call.key && pid === caller.pid);
  const started = registry.startedBy(call);
  if (started && isPerson(caller)) return { terminal: started.info };
  if (allow && !earlier) requireOutside(caller, "grant itself access with --allow");

  const id = earlier?.id ?? randomWord();
  const credential = origins.credentialOf(id);
  const plan = planLaunch({ ...request, personal: true, env: { [ORIGIN_VARIABLE]: credential } }, false, call, folder);
  const inherit = { credential, file: plan.launch.file };
  if (earlier) return inherit;
  // Its arguments are shown to the person, and may hold a key.
  const { command: name, cwd } = planLaunch(request, false, call, folder).about;
  const fields = { id, createdBy: call.key, name, cwd, unattended: allow };
  const home = standing.homeOf(caller);
  // A person who starts it in a pane of their own is there already.
  const ownPane = atTerminal && home?.about.personal ? panes.paneOf(home) : undefined;
  if (ownPane || !atTerminal || !isPerson(caller)) {
    const origin = origins.prepare({ ...fields, pid: caller.pid, pane: ownPane ?? randomUUID() });
    if (ownPane) origin.terminal = home?.id;
    else panes.add({ id: origin.pane, cwd, revives: true }, { space: spaceOf(call.scope) });
    admit(origin, context);
    return inherit;
  }

  const origin = origins.prepare({ ...fields, pid: 0, pane: randomUUID(), terminal: plan.about.id });
  panes.add({ id: origin.pane, terminal: origin.terminal, cwd, revives: true }, { space: spaceOf(call.scope) });
  const starting = startOwn(
    { ...plan, about: { ...plan.about, command: name, within: { origin: id } } },
    "agent",
    context,
  );
  origins.save(origin);
  const terminal = await starting;
  if (origins.get(id)) origins.save({ ...(origins.get(id) as Origin), pid: terminal.pid });
  if (panes.arrangement.placeOf(origin.pane)) panes.bringForward(origin.pane, false);
  return { terminal: terminal.info };
};

export const register: Operation<"register"> = ({ name, session }, context) => {
  const { call, origins, panes, standing } = context;
  const { pid, within } = call.caller;
  const host = { pid, session };
  const home = standing.homeOf(call.caller);
  const around = within && !within.task ? origins.get(within.origin) : undefined;
  // A subagent that the host started as its child is one of the host's tools.
  if (around?.host && call.caller.ancestors?.slice(1).includes(around.host.pid))
    return { credential: origins.credentialOf(around.id) };
  const previous = around?.host?.pid === pid ? around : undefined;
  // `termcue agent -- pi` and its first session are one origin. A Pi in one of that origin's terminals is another.
  const adopts =
    around &&
    !around.host &&
    (home?.about.within === undefined || home.id === around.terminal || home.about.within.origin !== around.id);
  if (around && (adopts || previous?.host?.session === session)) {
    origins.save({ ...around, host });
    return { credential: origins.credentialOf(around.id) };
  }

  const pane = previous?.pane ?? (home && panes.paneOf(home));
  if (!pane) return {};
  const origin = origins.prepare({
    ...{ id: randomWord(), createdBy: call.key, name, cwd: call.scope.cwd, unattended: false },
    ...{ pid, host, pane, terminal: panes.byId.get(pane)?.terminal },
  });
  admit(origin, context);
  if (previous) origins.end(previous);
  return { credential: origins.credentialOf(origin.id) };
};

export const leave: Operation<"leave"> = (_params, { call, origins }) => {
  for (const origin of origins.all()) if (origin.pid === call.caller.pid) origins.end(origin);
  return null;
};

export const answer: Operation<"answer"> = ({ question, allow }, { questions }) => {
  questions.answer(question, allow);
  return null;
};

export const changeGrant: Operation<"changeGrant"> = ({ origin: id, action }, { origins }) => {
  const origin = origins.get(id) ?? gone("agent");
  if (action === "revoke") origins.save({ ...origin, grant: "revoked" });
  else if (action === "forget") origins.end(origin);
  else origins.rotate(origin);
  return null;
};

/** From here on, the origin's process and all that it starts are inside it. */
function admit(origin: Origin, { origins, standing }: Context): void {
  standing.brand.put(origin.pid, origin.id);
  origins.save(origin);
}
