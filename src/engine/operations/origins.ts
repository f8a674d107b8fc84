// Registering agents, and the person's say over them.
import { ORIGIN_VARIABLE } from "../../protocol/tasks.js";
import { isPerson, requireOutside } from "../access.js";
import { planLaunch, randomWord } from "../launch/plan.js";
import { admitCaller, admitSession, startInPane } from "../origins/admission.js";
import type { Operation } from "../services.js";
import { gone } from "../workspace/arrangement.js";

export const agent: Operation<"agent"> = async ({ launch, allow, atTerminal }, context) => {
  const { call, origins, panes, standing, registry, folder } = context;
  const { caller } = call;
  const started = registry.startedBy(call);
  if (started && isPerson(caller)) return { terminal: started.info };
  // An earlier try has made this very process an origin.
  const earlier = origins.all().find(({ createdBy, pid }) => createdBy === call.key && pid === caller.pid);
  if (allow && !earlier) requireOutside(caller, "grant itself access with --allow");

  const id = earlier?.id ?? randomWord();
  const credential = origins.credentialOf(id);
  const plan = planLaunch({ ...launch, personal: true, env: { [ORIGIN_VARIABLE]: credential } }, false, call, folder);
  if (earlier) return { credential, file: plan.launch.file };
  // Unlike a person's own command this is masked, since its arguments may hold a key.
  const { command: name, cwd } = planLaunch(launch, false, call, folder).about;
  const applicant = { id, createdBy: call.key, name, cwd, unattended: allow };
  const home = atTerminal ? standing.homeOf(caller) : undefined;
  // A person who starts it in a pane of their own is there already.
  const ownPane = home?.about.personal ? panes.paneOf(home) : undefined;
  if (atTerminal && !ownPane && isPerson(caller))
    return { terminal: (await startInPane(applicant, plan, context)).info };
  admitCaller(applicant, ownPane, context);
  return { credential, file: plan.launch.file };
};

export const register: Operation<"register"> = ({ name, session }, context) => {
  const id = admitSession(name, session, context);
  return id ? { credential: context.origins.credentialOf(id) } : {};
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
  if (action === "revoke") origins.refuse(origin, "revoked");
  else if (action === "forget") origins.dismiss(origin);
  else origins.rotate(origin);
  return null;
};
