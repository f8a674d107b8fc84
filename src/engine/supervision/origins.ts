import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { platform } from "../../platform/index.js";
import type { Grant } from "../../protocol/workspace.js";
import type { StateFolder } from "../../store/folders.js";
import { replaceFile } from "../../store/replace-file.js";
import type { Registry } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { KeeperMap, type KeeperStorage } from "../persistence/keeper-map.js";
import { Inheritance } from "./inheritance.js";

/** Nothing tells the engine of the end of a process that is not the keeper's child. */
const CHECK_MS = 1000;

/** A supervised agent. "Origin" is the word of the `termcue terminal` protocol. */
export interface Origin {
  id: string;
  /** The key of the call that registered it. */
  createdBy: string;
  name: string;
  /** The name of the origin that it was started inside, so that a refused agent cannot ask again as a stranger. */
  parent?: string;
  /** The ids of all the origins that it was started inside. */
  startedInside?: string[];
  /** The person has refused or ended it, or an agent that it runs inside. No later decision undoes that. */
  distrusted?: boolean;
  cwd: string;
  /** It ends with this process, and with its pane's terminal if that has one. */
  pid: number;
  terminal?: string;
  pane: string;
  /** The process that has registered one of its conversations, as Pi does. */
  host?: { pid: number; conversation: string };
  secret: string;
  /** Rises when the credential is rotated. */
  generation: number;
  grant: Grant;
  unattended: boolean;
}

/** Whose tasks and request ids they are: an origin with one credential. */
export const granteeOf = ({ id, generation }: Origin): string => `${id}.${generation}`;

export const isDistrusted = ({ distrusted, grant }: Origin): boolean =>
  distrusted === true || grant === "denied" || grant === "revoked";

/** The origins, from registration to their end, and the files that hold their credentials. */
export class Origins {
  /** `changed` comes after the code that made the change has run to its end. */
  readonly events = new EventEmitter<{ changed: [id: string] }>().setMaxListeners(0);
  readonly inheritance: Inheritance;
  private readonly byId: KeeperMap<Origin>;
  private count = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: StateFolder,
    storage: KeeperStorage,
    private readonly registry: Registry,
  ) {
    this.byId = new KeeperMap(storage, "origin/");
    this.inheritance = new Inheritance(folder, registry);
    const files = existsSync(folder.credentials) ? readdirSync(folder.credentials) : [];
    for (const id of files) if (!this.get(id)) rmSync(this.credentialOf(id), { force: true });
    registry.events.on("lifecycle", (terminal) => this.follow(terminal));
    for (const terminal of registry.all()) this.learnPid(terminal);
    this.endThoseGone();
  }

  /** Rises with each change. */
  get changes(): number {
    return this.count;
  }

  all(): Origin[] {
    return this.byId.all();
  }

  get(id: string): Origin | undefined {
    return this.byId.get(id);
  }

  /** Nothing, unless that origin still has that credential. */
  grantOf(grantee: string): Grant | undefined {
    return this.all().find((origin) => granteeOf(origin) === grantee)?.grant;
  }

  isGranted(grantee: string): boolean {
    return this.grantOf(grantee) === "granted";
  }

  credentialOf(id: string): string {
    return join(this.folder.credentials, id);
  }

  /** Writes the credential, which is all that can fail. The origin counts once it is saved. */
  prepare(fields: Omit<Origin, "secret" | "generation" | "grant">): Origin {
    const grant = fields.unattended ? "granted" : "unasked";
    return { ...fields, secret: this.issue(fields.id), generation: 1, grant };
  }

  /** Call it after any change to an origin. */
  save(origin: Origin): void {
    this.byId.set(origin.id, origin);
    this.changed(origin.id);
  }

  rotate(origin: Origin): void {
    const fresh = { secret: this.issue(origin.id), generation: origin.generation + 1 };
    this.save({ ...origin, ...fresh, grant: "unasked", unattended: false });
  }

  refuse(origin: Origin, grant: "denied" | "revoked"): void {
    this.save({ ...origin, grant });
    this.distrust(origin);
  }

  /** It covers the agents inside it, or a refused agent could have one of those act for it. */
  distrust({ id }: Origin): void {
    for (const origin of this.all())
      if (origin.id === id || origin.startedInside?.includes(id)) this.save({ ...origin, distrusted: true });
  }

  /** The person ends it. Its process may live on, so it leaves its terminals to nobody. */
  dismiss(origin: Origin): void {
    this.distrust(origin);
    this.remove(origin);
  }

  /** It has ended by itself. */
  end(origin: Origin): void {
    if (!isDistrusted(origin)) this.inheritance.leave(origin.id);
    this.remove(origin);
  }

  private remove({ id }: Origin): void {
    this.byId.delete(id);
    rmSync(this.credentialOf(id), { force: true });
    this.changed(id);
  }

  /** For a state folder that was deleted. */
  restoreFiles(): void {
    for (const { id, secret } of this.all()) this.issue(id, secret);
    this.inheritance.restore();
  }

  endThoseGone(): void {
    const isOver = ({ pid, terminal }: Origin): boolean =>
      platform.processes.isGone(pid) || (terminal !== undefined && this.registry.get(terminal)?.ended !== false);
    const wasKilled = ({ terminal }: Origin): boolean => this.registry.get(terminal ?? "")?.killing !== undefined;
    for (const origin of this.all().filter(wasKilled)) this.dismiss(origin);
    for (const origin of this.all().filter(isOver)) this.end(origin);
    clearTimeout(this.timer);
    if (this.all().length > 0) this.timer = setTimeout(() => this.endThoseGone(), CHECK_MS);
  }

  /** The end of a terminal may be the end of an agent that ran in it. */
  private follow(terminal: Terminal): void {
    if (terminal.lifecycle !== "running") this.endThoseGone();
    this.learnPid(terminal);
  }

  /** An origin that starts in a pane is saved before its process exists. */
  private learnPid({ kind, pid }: Terminal): void {
    const origin = kind.type === "agentHost" ? this.get(kind.origin) : undefined;
    if (origin?.pid === 0 && pid > 0) this.save({ ...origin, pid });
  }

  /** A file, and not the environment, so that a running agent can be given another. */
  private issue(id: string, secret = randomBytes(32).toString("hex")): string {
    const path = this.credentialOf(id);
    this.folder.attempt(() => {
      mkdirSync(this.folder.credentials, { recursive: true });
      replaceFile(path, secret);
    });
    return secret;
  }

  private changed(id: string): void {
    this.count++;
    queueMicrotask(() => {
      this.endThoseGone();
      this.events.emit("changed", id);
    });
  }
}
