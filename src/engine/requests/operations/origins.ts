// Registering agents, and the person's say over them.

import { gone } from "../../../protocol/errors.js";
import { ORIGIN_VARIABLE } from "../../../protocol/tasks.js";
import { planLaunch, randomWord } from "../../core/launch/plan.js";
import { isPerson, requireOutside } from "../../supervision/access.js";
import { registerCaller, registerConversation, startInPane } from "../../workspace/agent-panes.js";
import type { Operation } from "../operation.js";

type RegisterServices = "registry" | "origins" | "principals" | "panes";

export const agent: Operation<"agent", RegisterServices | "folder"> = async (
  { launch, allow, atTerminal },
  call,
  services,
) => {
  const { origins, panes, principals, folder } = services;
  const { caller } = call;
  const { started, origin: earlier } = call.earlier;
  if (started && isPerson(caller)) return { terminal: started.info };
  // An earlier try has put this very process inside.
  if (allow && !earlier) requireOutside(caller, "grant itself access with --allow");

  const id = earlier ?? randomWord();
  const credential = origins.credentialOf(id);
  const plan = planLaunch({ ...launch, personal: true, env: { [ORIGIN_VARIABLE]: credential } }, false, call, folder);
  if (earlier) return { credential, file: plan.launch.file };
  // Unlike a person's own command this is masked, since its arguments may hold a key.
  const { command: name, cwd } = planLaunch(launch, false, call, folder).spec;
  const details = { id, createdBy: call.key, name, cwd, unattended: allow };
  const home = atTerminal ? principals.homeOf(caller) : undefined;
  // A person who starts it in a pane of their own is there already.
  const ownPane = home?.isPersonal ? panes.paneOf(home) : undefined;
  if (atTerminal && !ownPane && isPerson(caller))
    return { terminal: (await startInPane(details, plan, call, services)).info };
  registerCaller(details, ownPane, call, services);
  return { credential, file: plan.launch.file };
};

export const register: Operation<"register", RegisterServices> = ({ name, conversation }, call, services) => {
  const id = registerConversation(name, conversation, call, services);
  return id ? { credential: services.origins.credentialOf(id) } : {};
};

export const leave: Operation<"leave", "origins"> = (_params, call, { origins }) => {
  for (const origin of origins.all()) if (origin.pid === call.caller.pid) origins.end(origin);
  return null;
};

export const answer: Operation<"answer", "approvals"> = ({ question, allow }, _call, { approvals }) => {
  approvals.answer(question, allow);
  return null;
};

export const changeGrant: Operation<"changeGrant", "origins"> = ({ origin: id, action }, _call, { origins }) => {
  const origin = origins.get(id) ?? gone("agent");
  if (action === "revoke") origins.refuse(origin, "revoked");
  else if (action === "forget") origins.dismiss(origin);
  else origins.rotate(origin);
  return null;
};
