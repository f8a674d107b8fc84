// Works out what installing or removing would do, and changes nothing.
import { homedir } from "node:os";
import { TermcueError } from "../protocol/errors.js";
import { spaceOf } from "../store/space.js";
import { type Host, hostNamed, presentHosts } from "./hosts.js";
import { hostItems, type Item, sharedItems } from "./items.js";
import { judgeUnwanted, judgeWanted, type Verdict } from "./judge.js";
import type { Destination } from "./kinds/kind.js";
import { realPath } from "./locations.js";
import { distinct, type InstallRecord, identityOf, type OwnedItem, readRecord, type Setup, without } from "./record.js";

export interface Request {
  /** With none: the hosts that are present or, to remove, all that were set up. */
  hosts: string[];
  /** A directory of the project. Without it, the request is for the user. */
  project?: string;
  remove: boolean;
}

export interface Step extends Verdict {
  what: string;
  destination: Destination;
  shared?: true;
  /** The setups of this request that it is for. */
  setups: Setup[];
  /** Who needs it afterwards. With nobody, it leaves the record. */
  requiredBy: Setup[];
  item?: Item;
  owned?: OwnedItem;
}

export interface Plan {
  request: Request;
  /** In the order to take them: nothing ever points at what is not there. */
  steps: Step[];
  record: InstallRecord;
  /** The setups in the record that this request is not about. */
  others: Setup[];
}

export function plan(request: Request): Plan {
  const root = request.project && projectRoot(request.project);
  const record = readRecord();
  const recorded = distinct(record.items.flatMap(({ setups }) => setups));
  const scope = root ? "project" : "user";
  const setupOf = (host: Host): Setup => ({ host: host.id, scope, folder: root || host.folder() });
  const named = [...new Set(request.hosts.map(hostNamed))];
  if (request.remove) {
    const all = recorded.filter((setup) => setup.scope === scope && (!root || realPath(setup.folder) === root));
    const setups = named.length > 0 ? named.map(setupOf) : all;
    return { request, record, steps: removal(setups, record), others: without(recorded, setups) };
  }
  const hosts = named.length > 0 ? named : presentHosts();
  const wanted = hosts.map((host) => ({ setup: setupOf(host), items: hostItems(host, root) }));
  return {
    request,
    record,
    steps: installation(wanted, record, recorded),
    others: without(recorded, hosts.map(setupOf)),
  };
}

function projectRoot(directory: string): string {
  const root = spaceOf({ cwd: directory });
  if (root !== realPath(homedir())) return root;
  throw new TermcueError("invalidRequest", "Your home folder is not a project. Run this in one, or without --project.");
}

function installation(wanted: { setup: Setup; items: Item[] }[], record: InstallRecord, recorded: Setup[]): Step[] {
  const setups = wanted.map(({ setup }) => setup);
  const steps = new Map<string, Step>();
  const want = (item: Item, by: Setup[], shared?: true): void => {
    const id = identityOf(item.destination);
    const owned = record.items.find(({ destination }) => identityOf(destination) === id);
    const { what, destination } = item;
    const requiredBy = shared ? recorded : (owned?.setups ?? []);
    const step = steps.get(id) ?? {
      what,
      destination,
      shared,
      item,
      owned,
      setups: [],
      requiredBy,
      ...judgeWanted(item, owned),
    };
    steps.set(id, { ...step, setups: [...step.setups, ...by] });
  };
  for (const item of sharedItems()) want(item, setups, true);
  for (const { setup, items } of wanted) for (const item of items) want(item, [setup]);

  // A host with a conflict is not set up by halves: it gets nothing new, while what it has is still updated.
  const blocked = [...steps.values()].flatMap((step) => (step.action === "conflict" ? step.setups : []));
  const current = [...steps.values()].map((step): Step => {
    const free = without(step.setups, blocked);
    const held = step.action === "create" && free.length === 0 && !(step.shared && step.requiredBy.length > 0);
    const requiredBy = distinct([...step.requiredBy, ...free]);
    return held
      ? { ...step, action: "skip", reason: "It waits for the conflict to be settled." }
      : { ...step, requiredBy };
  });
  const going = without(setups, blocked);
  const obsolete = record.items.filter(({ destination }) => !steps.has(identityOf(destination)));
  return [
    ...current,
    ...obsolete.flatMap((owned) => release(owned, owned.shared && going.length > 0 ? owned.setups : going)),
  ];
}

function removal(setups: Setup[], { items }: InstallRecord): Step[] {
  const own = items.filter(({ shared }) => !shared).flatMap((owned) => release(owned, setups));
  // An entry that has to stay goes on working.
  const staying = own.flatMap((step) =>
    step.action === "conflict" && step.destination.kind === "entry" ? step.setups : [],
  );
  const shared = items.filter((owned) => owned.shared).toReversed();
  return [...own, ...shared.flatMap((owned) => release(owned, without(setups, staying)))];
}

/** The step, if any, by which these setups stop needing something. */
function release(owned: OwnedItem, leaving: Setup[]): Step[] {
  const requiredBy = without(owned.setups, leaving);
  if (requiredBy.length === owned.setups.length) return [];
  const step = { what: owned.what, destination: owned.destination, shared: owned.shared, owned, requiredBy };
  const setups = without(owned.setups, requiredBy);
  if (requiredBy.length > 0) return [{ ...step, setups, action: "keep", reason: "Another setup uses it." }];
  const verdict = judgeUnwanted(owned);
  return [{ ...step, setups, ...verdict, requiredBy: verdict.action === "conflict" ? owned.setups : [] }];
}
