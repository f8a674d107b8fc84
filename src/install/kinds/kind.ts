import type { Entry, FormatName } from "../formats/format.js";

/** Where an item is installed. These are stored in the record. */
export type FileDestination = { kind: "file"; path: string };
export type EntryDestination = { kind: "entry"; path: string; format: FormatName; section: string; name: string };
export type CopyDestination = { kind: "copy"; path: string };
export type Destination = FileDestination | EntryDestination | CopyDestination;

/** What had to be created to hold an entry. It is removed with the entry, if it is then empty. */
export type CreatedContainer = "file" | "section";

/** What is at a destination now. */
export interface Existing {
  digest: string;
  /** The value, where it is an entry. */
  entry?: unknown;
}

/** Something that the installer wants at a destination. */
export interface Content {
  destination: Destination;
  digest: string;
  entry?: Entry;
  /** Throws if `write` could not do its job, and changes nothing. */
  check?(): void;
  write(): CreatedContainer | undefined;
}
