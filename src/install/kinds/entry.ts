// One entry that termcue owns in a config file that it does not.
import { isUtf8 } from "node:buffer";
import { lstatSync, rmSync } from "node:fs";
import { TermcueError } from "../../protocol/errors.js";
import { fingerprint } from "../../store/folders.js";
import { type Entry, type Format, type FormatName, isTable, lineAt, Malformed } from "../formats/format.js";
import { json } from "../formats/json.js";
import { toml } from "../formats/toml.js";
import { conflict, readIfPresent, writeAtomically } from "./disk.js";
import type { Content, CreatedContainer, EntryDestination, Existing } from "./kind.js";

const FORMATS: Record<FormatName, Format> = {
  json: json({ disallowComments: true }),
  jsonWithComments: json({}),
  jsonc: json({ allowTrailingComma: true }),
  toml,
};

interface Config {
  exists: boolean;
  /** The byte-order mark, if the file has one. */
  mark: string;
  text: string;
  data: Record<string, unknown>;
  entries?: Record<string, unknown>;
}

/** `mode` is for a config file that does not exist yet. */
export function entry(destination: EntryDestination, value: Entry, mode?: number): Content {
  const edited = (config: Config): string =>
    verified(
      destination,
      config,
      FORMATS[destination.format].set(config.text, destination.section, destination.name, value),
      value,
    );
  return {
    destination,
    digest: digestOf(value),
    entry: value,
    check: () => void edited(load(destination)),
    write() {
      const config = load(destination);
      writeAtomically(destination.path, config.mark + edited(config), mode);
      return config.exists ? (config.entries ? undefined : "section") : "file";
    },
  };
}

export function findEntry(destination: EntryDestination): Existing | undefined {
  const value = load(destination).entries?.[destination.name];
  return value === undefined ? undefined : { digest: digestOf(value), entry: value };
}

export function removeEntry(destination: EntryDestination, created?: CreatedContainer): void {
  const config = load(destination);
  const text = FORMATS[destination.format].remove(
    config.text,
    destination.section,
    destination.name,
    created !== undefined,
  );
  verified(destination, config, text, undefined);
  if (created === "file" && /^[\s{}]*$/.test(text) && lstatSync(destination.path).isFile()) rmSync(destination.path);
  else writeAtomically(destination.path, config.mark + text);
}

/** The same for equal values, whatever the order of their keys: hosts rewrite their files. */
export function digestOf(value: unknown): string {
  const ordered = (_key: string, part: unknown): unknown => {
    if (typeof part === "bigint") return String(part);
    return isTable(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  };
  return fingerprint(JSON.stringify(value, ordered) ?? "");
}

function load({ path, format, section }: EntryDestination): Config {
  const bytes = readIfPresent(path);
  const whole = String(bytes ?? "");
  const mark = whole.startsWith("\ufeff") ? "\ufeff" : "";
  const text = whole.slice(mark.length);
  try {
    if (bytes && (!isUtf8(bytes) || bytes.includes(0)))
      throw new Malformed(lineAt(text, text.search(/[\0\ufffd]/)), "this is not UTF-8 text");
    const data = FORMATS[format].read(text);
    const entries = data[section] ?? undefined;
    if (entries === undefined || isTable(entries)) return { exists: bytes !== undefined, mark, text, data, entries };
    throw new Malformed(lineAt(text, text.indexOf(section)), `${section} must hold servers by name`);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    throw new TermcueError("malformedConfig", `It is malformed at line ${error.line}: ${error.message}. Correct it.`);
  }
}

/** Reads an edit back before it is written: the entry must be as meant, and all else as it was. */
function verified({ format, section, name }: EntryDestination, { data }: Config, text: string, value?: Entry): string {
  const withEntry = (all: Record<string, unknown>, own: unknown): string =>
    digestOf({ ...all, [section]: { ...(all[section] as object), [name]: own } });
  const after = FORMATS[format].read(text);
  if (withEntry(after, (after[section] as Config["entries"])?.[name]) === withEntry(data, value)) return text;
  throw conflict(`It cannot be edited safely. If it has the key ${section} or ${name} twice, merge the two.`);
}
