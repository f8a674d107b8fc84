import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { clientPlatform } from "../platform/client.js";
import { SANDBOX_REMEDY } from "../platform/types/client.js";
import { errnoOf, quote, TermcueError } from "../protocol/errors.js";

const OWN_ENTRIES = ["run", "records", "logs", "sandboxes"];

export function defaultStateDir(): string {
  const { TERMCUE_HOME, XDG_STATE_HOME } = process.env;
  if (TERMCUE_HOME) return resolve(TERMCUE_HOME);
  return join(
    XDG_STATE_HOME && isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(homedir(), ".local/state"),
    "termcue",
  );
}

/** Where things are in a state folder. */
export class StateFolder {
  readonly run: string;
  readonly records: string;
  readonly logs: string;
  readonly sandboxes: string;
  /** One file for each origin. */
  readonly credentials: string;
  /** What the keeper and the engine write to standard error. */
  readonly serviceLog: string;

  constructor(readonly path: string) {
    this.run = join(path, "run");
    this.records = join(path, "records");
    this.logs = join(path, "logs");
    this.sandboxes = join(path, "sandboxes");
    this.credentials = join(this.run, "origins");
    this.serviceLog = join(this.run, "service.log");
  }

  logFile(id: string, kind: "plain" | "raw" | "timing"): string {
    return join(this.logs, id, `${kind}.log`);
  }

  /** Refuses a folder that someone else owns: its sockets could be theirs, and callers send their environment there. */
  checkOwner(): void {
    for (const folder of [this.path, this.run]) {
      const uid = this.attempt(() => statSync(folder, { throwIfNoEntry: false }))?.uid;
      if (uid !== undefined) requireOwn(folder, uid);
    }
  }

  create(): void {
    this.attempt(() => {
      for (const folder of [this.run, this.records, this.logs]) {
        makeFolder(folder);
        requireOwn(folder, statSync(folder).uid);
        chmodSync(folder, 0o700);
      }
      // A folder that holds other things, such as a home, keeps its mode; all that termcue puts there is private anyway.
      if (readdirSync(this.path).every((entry) => OWN_ENTRIES.includes(entry))) chmodSync(this.path, 0o700);
    });
  }

  /** Returns a path that is short enough for a socket. A long one goes through a link in the temporary folder. */
  socket(server: "keeper" | "engine"): string {
    const direct = join(this.run, `${server}.sock`);
    if (Buffer.byteLength(direct) <= clientPlatform.maxSocketPathBytes) return direct;
    const link = this.inTemporaryFolder();
    this.attempt(() => {
      try {
        symlinkSync(this.run, link);
      } catch (error) {
        if (errnoOf(error) !== "EEXIST" || readlinkSync(link) !== this.run) throw error;
      }
    });
    return join(link, `${server}.sock`);
  }

  /** Nothing that termcue made in it has been deleted, apart from single terminals' files. */
  isWhole(): boolean {
    return existsSync(this.records) && existsSync(this.logs) && existsSync(join(this.run, "engine.sock"));
  }

  /** Returns a path that is reserved for this state folder, in a temporary folder that only this user can use. */
  inTemporaryFolder(): string {
    const folder = clientPlatform.user.temporaryFolder();
    this.attempt(() => {
      makeFolder(folder);
      requireOwn(folder, lstatSync(folder).uid);
    });
    return join(folder, fingerprint(this.run));
  }

  /** Runs file operations on the folder, and explains their failure. */
  attempt<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw this.explain(error);
    }
  }

  explain(error: unknown): TermcueError {
    if (error instanceof TermcueError) return error;
    const code = errnoOf(error);
    const where = `the state folder ${quote(this.path)}`;
    const { syscall } = error as NodeJS.ErrnoException;
    if (code === "EPERM" && (syscall === "connect" || syscall === "listen")) {
      return new TermcueError(
        "sandboxed",
        `This process may not use Unix sockets (EPERM), which termcue needs. ${SANDBOX_REMEDY}`,
      );
    }
    if (code === "ENOSPC" || code === "EDQUOT") {
      const remedy = "Free some space, or set TERMCUE_HOME to a folder on another disk.";
      return new TermcueError("stateFolderUnusable", `The disk that holds ${where} is full. ${remedy}`);
    }
    const readOnly = code === "EROFS" || code === "EACCES" || code === "EPERM";
    const cause = readOnly ? `it is read-only for this process (${code})` : (error as Error).message;
    const remedy = `Set TERMCUE_HOME to a folder that you can write. ${readOnly ? SANDBOX_REMEDY : ""}`;
    return new TermcueError("stateFolderUnusable", `Cannot use ${where}: ${cause}. ${remedy}`.trim());
  }
}

/** Makes one level at a time, since Node's recursive form reports ENOENT whatever the cause was. */
function makeFolder(path: string): void {
  if (existsSync(path)) return;
  makeFolder(dirname(path));
  try {
    mkdirSync(path, 0o700);
  } catch (error) {
    if (errnoOf(error) !== "EEXIST") throw error;
  }
}

function requireOwn(folder: string, uid: number): void {
  if (clientPlatform.user.owns(uid)) return;
  const remedy = "Remove it, or set TERMCUE_HOME to a folder of your own.";
  throw new TermcueError("stateFolderUnusable", `${quote(folder)} belongs to another user (uid ${uid}). ${remedy}`);
}

/** A short name for a long text. */
export function fingerprint(text: string): string {
  // Loaded on demand: few calls need it, and it would add milliseconds to all of them.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex").slice(0, 16);
}
