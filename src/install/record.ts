// The record of what the installer owns. It is a stored format: a change that older code would misread raises VERSION.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TermcueError } from "../protocol/errors.js";
import { writeAtomically } from "./kinds/disk.js";
import type { CreatedContainer, Destination } from "./kinds/kind.js";
import { dataFolder, realPath, shown } from "./locations.js";

const VERSION = 1;

/** One host, set up for the user or for one project. */
export interface Setup {
  host: string;
  scope: "user" | "project";
  /** The host's folder of settings, or the project's root. */
  folder: string;
}

export interface OwnedItem {
  what: string;
  destination: Destination;
  /** Of what termcue wrote. While it is being replaced there are two, so that a crash disowns nothing. */
  digests: string[];
  /** Who needs it. It is removed with the last of them. */
  setups: Setup[];
  /** Needed by every setup. */
  shared?: true;
  created?: CreatedContainer;
}

/** The file has other names for two of the fields. */
type StoredItem = Omit<OwnedItem, "destination" | "created"> & { place: Destination; made?: CreatedContainer };

export interface InstallRecord {
  items: OwnedItem[];
  /** The folders that the installer made. */
  folders: string[];
}

const sameSetup = (a: Setup, b: Setup): boolean =>
  a.host === b.host && a.scope === b.scope && realPath(a.folder) === realPath(b.folder);

export const without = (setups: Setup[], others: Setup[]): Setup[] =>
  setups.filter((setup) => !others.some((other) => sameSetup(setup, other)));

export const distinct = (setups: Setup[]): Setup[] =>
  setups.filter((setup, index) => setups.findIndex((other) => sameSetup(setup, other)) === index);

/** Equal for two paths to one destination: people link one host's skills folder to another's. */
export function identityOf(destination: Destination): string {
  const path = join(realPath(dirname(destination.path)), basename(destination.path));
  return destination.kind === "entry" ? `${path}\0${destination.section}\0${destination.name}` : path;
}

export const recordPath = (): string => join(dataFolder(), "installed.json");

export function readRecord(): InstallRecord {
  if (!existsSync(recordPath())) return { items: [], folders: [] };
  const name = `The installer's record ${shown(recordPath())}`;
  try {
    const { version, items, folders } = JSON.parse(readFileSync(recordPath(), "utf8"));
    if (version > VERSION)
      throw new TermcueError("versionMismatch", `${name} is from a newer termcue (format ${version}). Use that one.`);
    if (version === VERSION && items.every(isStoredItem) && folders.every(isText))
      return { items: items.map(fromStored), folders };
    throw new Error("its fields are not a record's");
  } catch (error) {
    if (error instanceof TermcueError) throw error;
    const remedy = "Restore it, or delete it: what was installed then counts as yours.";
    throw new TermcueError("malformedConfig", `${name} cannot be read: ${(error as Error).message}. ${remedy}`);
  }
}

export function writeRecord({ items, folders }: InstallRecord): void {
  const stored = { version: VERSION, items: items.map(toStored), folders };
  if (items.length + folders.length === 0) rmSync(recordPath(), { force: true });
  else writeAtomically(recordPath(), `${JSON.stringify(stored, null, 2)}\n`);
}

function toStored({ what, destination, created, ...rest }: OwnedItem): StoredItem {
  return { what, place: destination, ...rest, made: created };
}

function fromStored({ place, made, ...rest }: StoredItem): OwnedItem {
  return { ...rest, destination: place, created: made };
}

const isText = (value: unknown): boolean => typeof value === "string";

const isStoredItem = ({ place, digests, setups }: StoredItem): boolean =>
  isText(place.path) && digests.every(isText) && setups.every(({ host, folder }) => isText(host) && isText(folder));
