// The ways in which an agent becomes an origin.
import { randomUUID } from "node:crypto";
import { spaceOf } from "../../store/space.js";
import { type Plan, randomWord } from "../launch/plan.js";
import { isGone } from "../owners.js";
import type { Context } from "../services.js";
import type { Terminal } from "../terminal/terminal.js";
import { startOwn } from "../workspace/own-pane.js";
import { isDistrusted, type Origin } from "./origins.js";

type Applicant = Pick<Origin, "id" | "createdBy" | "name" | "cwd" | "unattended" | "host" | "parent">;

/** Runs the agent in a new pane of the person's. */
export async function startInPane(applicant: Applicant, { about, launch }: Plan, context: Context): Promise<Terminal> {
  const { origins, panes } = context;
  const origin = origins.prepare({ ...applicant, pid: 0, pane: randomUUID(), terminal: about.id });
  addTab(origin, context);
  const inside = { ...about, command: origin.name, within: { origin: origin.id } };
  const starting = startOwn({ about: inside, launch }, "agent", context);
  // An origin whose terminal is not in the registry counts as ended.
  origins.save(origin);
  const terminal = await starting;
  if (panes.arrangement.placeOf(origin.pane)) panes.bringForward(origin.pane, false);
  return terminal;
}

/** From here on, the calling process and all that it starts are inside it. With no pane, an empty one stands for it. */
export function admitCaller(applicant: Applicant, pane: string | undefined, context: Context): void {
  const { call, origins, panes, standing } = context;
  const { pid, within } = call.caller;
  const place = pane ? { pane, terminal: panes.byId.get(pane)?.terminal } : { pane: randomUUID() };
  const lineage = within && lineageOf(within.origin, context);
  const origin = origins.prepare({ ...lineage, ...applicant, ...place, pid });
  // Whoever could type in the terminal that it runs in could direct it.
  const home = standing.homeOf(call.caller);
  if (home) origins.makeExclusive(home);
  if (!pane) addTab(origin, context);
  standing.brand.put(pid, origin.id);
  origins.save(origin);
}

/** An agent that is no longer registered may have been forgotten, so it cannot vouch for one that it starts. */
function lineageOf(id: string, { origins }: Context): Pick<Origin, "parent" | "startedInside" | "distrusted"> {
  const parent = origins.get(id);
  return {
    parent: parent?.name,
    startedInside: [...(parent?.startedInside ?? []), id],
    distrusted: !parent || isDistrusted(parent),
  };
}

/** The id of the origin that a host's session is, unless the host runs in no pane. */
export function admitSession(name: string, session: string, context: Context): string | undefined {
  const { call, origins, panes, standing } = context;
  const { pid, within, ancestors = [] } = call.caller;
  const host = { pid, session };
  const home = standing.homeOf(call.caller);
  const around = within && !within.task ? origins.get(within.origin) : undefined;
  const previous = around?.host?.pid === pid ? around : undefined;
  if (previous?.host?.session === session) return previous.id;
  // A subagent that the host started as its child is one of the host's tools.
  if (around?.host && ancestors.slice(1).includes(around.host.pid)) return around.id;
  if (around && awaitsHost(around, home)) {
    origins.save({ ...around, host });
    return around.id;
  }

  const pane = previous?.pane ?? (home && panes.paneOf(home));
  if (!pane) return undefined;
  const applicant = { id: randomWord(), createdBy: call.key, name, cwd: call.scope.cwd, unattended: false, host };
  admitCaller({ ...applicant, ...(previous && { parent: previous.parent }) }, pane, context);
  if (previous) origins.end(previous);
  return applicant.id;
}

/** `termcue agent -- pi` and its first session are one origin. A Pi in a terminal that the origin opened is another. */
function awaitsHost({ id, host, terminal }: Origin, home: Terminal | undefined): boolean {
  const opened = home?.about.within?.origin === id && home.id !== terminal;
  return !opened && (!host || isGone(host.pid));
}

function addTab({ pane, terminal, cwd }: Origin, { panes, call }: Context): void {
  panes.add({ id: pane, terminal, cwd, revives: true }, { space: spaceOf(call.scope) });
}
