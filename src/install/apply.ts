// Carries out a plan, and keeps the record true at every point on the way.
import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { lock } from "proper-lockfile";
import { errnoOf, TermcueError } from "../protocol/errors.js";
import { changes } from "./judge.js";
import { removeEntry } from "./kinds/entry.js";
import { dataFolder, shown } from "./locations.js";
import { type Plan, plan, type Step } from "./plan.js";
import { type InstallRecord, identityOf, type OwnedItem, recordPath, writeRecord } from "./record.js";

/** Outlasts the ten seconds after which the lock of an installer that was killed counts as stale. */
const LOCK_RETRIES = { retries: 300, factor: 1, minTimeout: 100 };

/** Does no more than the plan that the person saw, and resolves with what was done. */
export async function apply(approved: Plan): Promise<Plan> {
  if (!approved.steps.some((step) => changes(step) || step.owned)) return approved;
  let path = recordPath();
  try {
    const created = makeFolder(dataFolder());
    const unlock = await lock(path, { realpath: false, retries: LOCK_RETRIES });
    let current: Plan;
    try {
      // The question may have stood for a long time.
      current = plan(approved.request);
      requireApproved(current, approved);
      current.record.folders.push(...created);
      for (const step of current.steps) {
        path = step.destination.path;
        applyStep(step, current.record);
      }
      const { items, folders } = current.record;
      prune(folders);
      writeRecord({ items, folders: items.length > 0 ? [...new Set(folders)].filter((each) => existsSync(each)) : [] });
    } finally {
      await unlock();
    }
    // The record's own folder can be empty only now.
    prune(current.record.folders);
    return current;
  } catch (error) {
    if (error instanceof TermcueError || !errnoOf(error)) throw error;
    throw new TermcueError(
      "installFailed",
      `Cannot write ${shown(path)} (${errnoOf(error)}), which is as it was. Check the disk's space and the folder's ` +
        "permissions. Then run the same command to finish, or add --remove to undo it.",
    );
  }
}

function requireApproved(current: Plan, approved: Plan): void {
  const describe = ({ action, destination, item }: Step): string =>
    `${action} ${identityOf(destination)} ${item?.digest}`;
  const seen = approved.steps.map(describe);
  const surprise = current.steps.find((step) => changes(step) && !seen.includes(describe(step)));
  if (!surprise) return;
  const cause = `${shown(surprise.destination.path)} is no longer as the preview found it`;
  throw new TermcueError("installConflict", `Nothing was changed, since ${cause}. Run the command again.`);
}

function applyStep({ action, what, destination, shared, requiredBy, item, owned }: Step, record: InstallRecord): void {
  const note = (now?: OwnedItem): void => {
    const others = record.items.filter((each) => identityOf(each.destination) !== identityOf(destination));
    record.items = now && requiredBy.length > 0 ? [...others, now] : others;
    writeRecord(record);
  };
  if (item && (action === "create" || action === "update")) {
    const claim = { what, destination, shared, setups: requiredBy, created: owned?.created };
    record.folders.push(...makeFolder(dirname(destination.path)));
    note({ ...claim, digests: [...(owned?.digests ?? []), item.digest] });
    note({ ...claim, created: item.write() ?? owned?.created, digests: [item.digest] });
  } else if (owned) {
    if (action === "remove" && destination.kind === "entry") removeEntry(destination, owned.created);
    else if (action === "remove") rmSync(destination.path, { recursive: destination.kind === "copy" });
    // What is kept may have been brought up to date by other means, such as a pull of the project.
    const digests = item && action === "keep" ? [item.digest] : owned.digests;
    // A launcher that someone else has replaced is theirs from now on.
    note(item?.optional && action === "skip" ? undefined : { ...owned, digests, setups: requiredBy });
  }
}

/** Returns the folders that were missing. */
function makeFolder(folder: string): string[] {
  const missing = (path: string): string[] => (existsSync(path) ? [] : [path, ...missing(dirname(path))]);
  const created = missing(folder);
  mkdirSync(folder, { recursive: true });
  return created;
}

/** Removes the empty ones, deepest first. An empty ~/.codex would pass for a host that is present. */
function prune(folders: string[]): void {
  for (const folder of folders.toSorted().toReversed())
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && readdirSync(folder).length === 0)
      rmdirSync(folder);
}
