import type { Entry, FormatName } from "../formats/format.js";

/** Where an owned thing is. These are stored in the record. */
export type FilePlace = { kind: "file"; path: string };
export type EntryPlace = { kind: "entry"; path: string; format: FormatName; section: string; name: string };
export type CopyPlace = { kind: "copy"; path: string };
export type Place = FilePlace | EntryPlace | CopyPlace;

/** What had to be made to hold an entry, and goes with it if nothing else has moved in. */
export type Made = "file" | "section";

/** What is at a place now. */
export interface Found {
  digest: string;
  /** The value, where it is an entry. */
  entry?: unknown;
}

/** Something that the installer wants at a place. */
export interface Content {
  place: Place;
  digest: string;
  entry?: Entry;
  /** Throws if `write` could not do its job, and changes nothing. */
  check?(): void;
  write(): Made | undefined;
}
