// Decides what to do at one destination, from what is there, what the record says and what is wanted.
import { type ErrorCode, errnoOf, TermcueError } from "../protocol/errors.js";
import { isTable } from "./formats/format.js";
import type { Item } from "./items.js";
import { findCopy } from "./kinds/copy.js";
import { conflict, requireWritable } from "./kinds/disk.js";
import { digestOf, findEntry } from "./kinds/entry.js";
import { findFile } from "./kinds/file.js";
import type { Destination, Existing } from "./kinds/kind.js";
import type { OwnedItem } from "./record.js";

export interface Verdict {
  /** `keep` is for what is as it should be, and `skip` for what is left out. Neither changes it, nor does `conflict`. */
  action: "create" | "update" | "remove" | "keep" | "skip" | "conflict";
  reason?: string;
  /** Of a conflict. */
  code?: ErrorCode;
}

export const changes = ({ action }: Verdict): boolean => ["create", "update", "remove"].includes(action);

export function judgeWanted(item: Item, owned?: OwnedItem): Verdict {
  const verdict = orConflict(() => {
    const found = find(item.destination);
    if (found?.digest === item.digest) return { action: "keep" };
    if (found && owned && hasOnlyAdditions(found, item)) return { action: "keep", reason: "It has your additions." };
    if (found && !owned) throw conflict("termcue did not write it. Move it away to get termcue's.");
    if (found && !owned?.digests.includes(found.digest))
      throw conflict("It was changed after termcue wrote it. Delete it to get termcue's again.");
    requireWritable(item.destination.path);
    item.check?.();
    return { action: found ? "update" : "create" };
  });
  return item.optional && verdict.code
    ? { action: "skip", reason: "That path is not free, or cannot be written." }
    : verdict;
}

export function judgeUnwanted({ destination, digests }: OwnedItem): Verdict {
  return orConflict(() => {
    const found = find(destination);
    if (!found) return { action: "skip", reason: "It is gone already." };
    if (!digests.includes(found.digest)) throw conflict("It was changed after termcue wrote it. Delete it yourself.");
    requireWritable(destination.path);
    return { action: "remove" };
  });
}

function find(destination: Destination): Existing | undefined {
  if (destination.kind === "entry") return findEntry(destination);
  return destination.kind === "copy" ? findCopy(destination) : findFile(destination);
}

/** Hosts save a person's choices, such as "always allow", in the server's entry. */
function hasOnlyAdditions({ entry: found }: Existing, { entry = {} }: Item): boolean {
  return isTable(found) && digestOf({ ...found, ...entry }) === digestOf(found);
}

function orConflict(decide: () => Verdict): Verdict {
  try {
    return decide();
  } catch (error) {
    if (error instanceof TermcueError) return { action: "conflict", code: error.code, reason: error.message };
    if (!errnoOf(error)) throw error;
    const remedy = "Check its folder and permissions, and run this outside any sandbox.";
    return { action: "conflict", code: "installConflict", reason: `It cannot be used (${errnoOf(error)}). ${remedy}` };
  }
}
