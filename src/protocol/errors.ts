export type ErrorCode =
  | "invalidRequest"
  | "invalidName"
  | "invalidSize"
  | "invalidPattern"
  | "unknownKey"
  | "directoryNotFound"
  | "commandNotFound"
  | "commandNotRecorded"
  | "terminalNotFound"
  | "sessionNotFound"
  | "nameInUse"
  | "busy"
  | "promptGone"
  | "userControlsPane"
  | "accessDenied"
  | "notAShell"
  | "notATerminal"
  | "lineTooLong"
  | "mouseUnavailable"
  | "textNotFound"
  | "ambiguousText"
  | "fileUnwritable"
  | "processFinished"
  | "exitStatusUnknown"
  | "patternTooSlow"
  | "timeout"
  | "cancelled"
  | "resourceLimit"
  | "programsRunning"
  | "stateFolderUnusable"
  | "sandboxed"
  | "versionMismatch"
  | "unsupportedPlatform"
  | "engineUnavailable"
  | "connectionClosed"
  | "linkFailed"
  | "loginFailed"
  | "bridgeNotFound"
  | "hostNotFound"
  | "installConflict"
  | "malformedConfig"
  | "confirmationRequired"
  | "installFailed"
  | "internalFailure"
  | "invalidSession"
  | "staleSession"
  | "permissionRequired"
  | "permissionUnavailable"
  | "permissionDenied"
  | "permissionRevoked"
  | "targetNotFound"
  | "targetNotOwned"
  | "invalidLaunchRequest"
  | "surfaceCreationFailed"
  | "staleTerminalRevision"
  | "requestIDConflict"
  | "closeConfirmationDenied";

export interface ErrorData {
  code: ErrorCode;
  message: string;
  screen?: string;
}

/** Every failure that termcue reports. The message names the cause and the next step. */
export class TermcueError extends Error {
  override readonly name: string = "TermcueError";
  readonly code: ErrorCode;
  /** What the terminal showed when a wait failed. */
  readonly screen?: string;

  constructor(code: ErrorCode, message: string, screen?: string) {
    super(message);
    this.code = code;
    this.screen = screen;
  }

  static from(error: unknown): TermcueError {
    if (error instanceof TermcueError) return error;
    // Each front end's bundle has its own copy of this class.
    if (error instanceof Error && error.name === "TermcueError")
      return TermcueError.parse(error as unknown as ErrorData);
    const cause = error instanceof Error ? error.message : String(error);
    return new TermcueError("internalFailure", `termcue failed: ${cause}. Run \`termcue doctor\` for details.`);
  }

  static parse({ code, message, screen }: ErrorData): TermcueError {
    return new TermcueError(code, message, screen);
  }

  toJSON(): ErrorData {
    return { code: this.code, message: this.message, screen: this.screen };
  }
}

/** The `ENOENT`-style code of a failed system call. */
export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Quotes untrusted text for a message: short, on one line and without control characters. */
export function quote(text: string): string {
  const short = text.length > 200 ? `${text.slice(0, 200)}…` : text;
  return JSON.stringify(short).replace(/[\x7f-\x9f]/g, "?");
}

export function onAPipe(): TermcueError {
  return new TermcueError("notATerminal", "This program runs on a pipe, which takes no input. Run it in a terminal.");
}

export function promptGone(): TermcueError {
  const message =
    "The password prompt has gone, so nothing was sent: it would have shown. Wait, to see what the program does now.";
  return new TermcueError("promptGone", message);
}

export function gone(what: string): never {
  throw new TermcueError("targetNotFound", `That ${what} is gone, or never was. Look again at what is there now.`);
}
