export type FormatName = "json" | "jsonWithComments" | "jsonc" | "toml";

export type Entry = Record<string, string | number | string[] | Record<string, string>>;

/** Reads and edits one kind of config file. An edit keeps the comments, the layout and all other entries. */
export interface Format {
  /** Throws `Malformed`. */
  read(text: string): Record<string, unknown>;
  set(text: string, section: string, name: string, entry: Entry): string;
  /** With `tidy`, a section that is left empty goes too. */
  remove(text: string, section: string, name: string, tidy: boolean): string;
}

export class Malformed extends Error {
  constructor(
    readonly line: number,
    cause: string,
  ) {
    super(cause);
  }
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}
