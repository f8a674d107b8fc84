// The ways in which an agent becomes an origin, and gets a pane.

import { randomUUID } from "node:crypto";
import { platform } from "../../platform/index.js";
import { spaceOf } from "../../store/space.js";
import type { Call } from "../core/call.js";
import { type Plan, randomWord } from "../core/launch/plan.js";
import type { Registry } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Origin } from "../supervision/origins.js";
import { isDistrusted, type Origins } from "../supervision/origins.js";
import type { Principals } from "../supervision/principals.js";
import type { Panes } from "./panes.js";
import { startPersonal } from "./personal-panes.js";

type OriginDetails = Pick<Origin, "id" | "createdBy" | "name" | "cwd" | "unattended" | "host" | "parent">;

interface AgentServices {
  registry: Registry;
  origins: Origins;
  principals: Principals;
  panes: Panes;
}

/** Runs the agent in a new pane of the person's. */
export async function startInPane(
  details: OriginDetails,
  { spec, launch }: Plan,
  call: Call,
  services: AgentServices,
): Promise<Terminal> {
  const { origins, panes, registry } = services;
  const origin = origins.prepare({ ...details, pid: 0, pane: randomUUID(), terminal: spec.id });
  addTab(origin, call, panes);
  const plan = { spec: { ...spec, command: origin.name }, launch };
  const starting = startPersonal(plan, { type: "agentHost", origin: origin.id }, registry);
  // An origin whose terminal is not in the registry counts as ended.
  origins.save(origin);
  const terminal = await starting;
  if (panes.arrangement.locationOf(origin.pane)) panes.bringForward(origin.pane, false);
  return terminal;
}

/** Makes the calling process an origin, with all that it starts from now on. Without a pane, it gets a placeholder. */
export function registerCaller(
  details: OriginDetails,
  pane: string | undefined,
  call: Call,
  services: AgentServices,
): void {
  const { origins, panes, principals } = services;
  const { pid, principal } = call.caller;
  const location = pane ? { pane, terminal: panes.byId.get(pane)?.terminal } : { pane: randomUUID() };
  const lineage = principal && lineageOf(principal.origin, origins);
  const origin = origins.prepare({ ...lineage, ...details, ...location, pid });
  // Whoever could type in the terminal that it runs in could direct it.
  const home = principals.homeOf(call.caller);
  home?.makeExclusive();
  if (!pane) addTab(origin, call, panes);
  principals.originTag.put(pid, origin.id);
  origins.save(origin);
}

/** An agent that is no longer registered may have been forgotten, so it cannot vouch for one that it starts. */
function lineageOf(id: string, origins: Origins): Pick<Origin, "parent" | "startedInside" | "distrusted"> {
  const parent = origins.get(id);
  return {
    parent: parent?.name,
    startedInside: [...(parent?.startedInside ?? []), id],
    distrusted: !parent || isDistrusted(parent),
  };
}

/** The id of the origin that a host's conversation is, unless the host runs in no pane. */
export function registerConversation(
  name: string,
  conversation: string,
  call: Call,
  services: AgentServices,
): string | undefined {
  const { origins, panes, principals } = services;
  const { pid, principal } = call.caller;
  const host = { pid, conversation };
  const home = principals.homeOf(call.caller);
  const around = principal && !principal.task ? origins.get(principal.origin) : undefined;
  const previous = around?.host?.pid === pid ? around : undefined;
  if (previous?.host?.conversation === conversation) return previous.id;
  // A subagent that the host started as its child is one of the host's tools.
  if (around?.host && principals.ancestors(call.caller).slice(1).includes(around.host.pid)) return around.id;
  if (around && awaitsHost(around, home)) {
    origins.save({ ...around, host });
    return around.id;
  }

  const pane = previous?.pane ?? (home && panes.paneOf(home));
  if (!pane) return undefined;
  const details = { id: randomWord(), createdBy: call.key, name, cwd: call.scope.cwd, unattended: false, host };
  registerCaller({ ...details, ...(previous && { parent: previous.parent }) }, pane, call, services);
  if (previous) origins.end(previous);
  return details.id;
}

/** `termcue agent -- pi` and its first conversation are one origin. A Pi in a terminal that the origin opened is another. */
function awaitsHost({ id, host, terminal }: Origin, home: Terminal | undefined): boolean {
  const opened = home?.principal?.origin === id && home.id !== terminal;
  return !opened && (!host || platform.processes.isGone(host.pid));
}

function addTab({ pane, terminal, cwd }: Origin, call: Call, panes: Panes): void {
  panes.add({ id: pane, terminal, cwd, revives: true }, { space: spaceOf(call.scope) });
}
