import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { StateFolder } from "../../store/folders.js";
import { replaceFile } from "../../store/replace-file.js";
import type { Registry } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";

/** A change that an older file would not satisfy needs a migration. */
const VERSION = 1;

interface Stored {
  version: number;
  left: string[];
  /** Terminal ids, each with the origin that took it over. */
  heirs: [string, string][];
}

/**
 * Which origins have left their terminals to later agents, and who has taken each over. It records what may pass on,
 * so an origin that is merely unknown, as after Forget, `termcue stop` or the loss of this file, passes on nothing.
 */
export class Inheritance {
  private readonly path: string;
  private readonly left: Set<string>;
  private readonly heirs: Map<string, string>;

  constructor(
    folder: StateFolder,
    private readonly registry: Registry,
  ) {
    this.path = join(folder.records, "origins.inheritance.json");
    ({ left: this.left, heirs: this.heirs } = load(this.path));
  }

  /** The origin that opened it, or the last that took it over. */
  holderOf({ id, principal }: Terminal): string | undefined {
    return this.heirs.get(id) ?? principal?.origin;
  }

  hasLeft(origin: string): boolean {
    return this.left.has(origin);
  }

  leave(origin: string): void {
    if (!this.registry.all().some((terminal) => this.holderOf(terminal) === origin)) return;
    this.left.add(origin);
    this.store();
  }

  takeOver({ id }: Terminal, origin: string): void {
    this.heirs.set(id, origin);
    this.store();
  }

  restore(): void {
    if (this.left.size + this.heirs.size > 0) this.store();
  }

  private store(): void {
    const all = this.registry.all();
    const mentioned = new Set(all.flatMap((terminal) => [terminal.principal?.origin, this.holderOf(terminal)]));
    for (const origin of this.left) if (!mentioned.has(origin)) this.left.delete(origin);
    for (const id of this.heirs.keys()) if (!this.registry.get(id)) this.heirs.delete(id);
    try {
      replaceFile(
        this.path,
        JSON.stringify({ version: VERSION, left: [...this.left], heirs: [...this.heirs] } satisfies Stored),
      );
    } catch {
      // On a full disk the previous file stands, and this engine still knows the rest.
    }
  }
}

function load(path: string): { left: Set<string>; heirs: Map<string, string> } {
  try {
    if (existsSync(path)) {
      const { version, left, heirs }: Stored = JSON.parse(readFileSync(path, "utf8"));
      if (version !== VERSION) throw new Error(`it has format ${version}`);
      return { left: new Set(left), heirs: new Map(heirs) };
    }
  } catch (error) {
    console.error(`Cannot load ${path}:`, error);
  }
  return { left: new Set(), heirs: new Map() };
}
