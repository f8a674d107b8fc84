import type { Status } from "../../protocol/types.js";

/** What any process may need of the system. Every command loads this part, so it must be cheap to import. */
export interface ClientPlatform {
  user: {
    /** Tells whether a file with this owner belongs to the current user. */
    owns(uid: number): boolean;
    /** Returns a short path that is the same for all of this user's processes, whatever their environment. */
    temporaryFolder(): string;
  };
  maxSocketPathBytes: number;
  sandbox: Sandbox;
  /** Shows a desktop notification, or does nothing where there is no desktop. */
  notify(title: string, body: string): void;
  /**
   * Arranges that the person's terminal gets its present modes back, and is sent `reset`, if this process is killed
   * outright. Returns the function that cancels this.
   */
  guardTerminal(reset: string): () => void;
  /** Runs a program on this process's own streams, passes signals on, and resolves with its status as a shell would. */
  runInForeground(file: string, argv: string[], env: NodeJS.ProcessEnv): Promise<number>;
  /** The tier is the running keeper's, which may have started in another environment than this process. */
  remediesFor(tier: Status["tier"]): Remedies;
}

/** A keeper's programs run in the keeper's sandbox, so a caller in another sandbox needs a keeper of its own. */
export interface Sandbox {
  /** Tells whether this system can tell sandboxes apart. If not, all callers share one keeper. */
  isDetectable(): boolean;
  /** Returns a text that is equal for processes that could share a keeper. */
  identity(): string;
}

/** What `termcue doctor` advises when one of its trials fails. */
export interface Remedies {
  /** For a program that was not seen to wait for input. It is absent where the tier can never see that. */
  readerNotSeen?: string;
  portNotFound: string;
}

export const SANDBOX_REMEDY =
  "If a sandbox is the cause, ask the host to approve this command, or use termcue's MCP server.";
