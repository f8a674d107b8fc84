// Why a link did not come about, in words that name the next step.
import { type ErrorCode, quote, TermcueError } from "../../protocol/errors.js";
import type { Greeting } from "../../protocol/greeting.js";
import { oneLine } from "../../protocol/one-line.js";
import { ENGINE_PROTOCOL, isNewer, VERSION } from "../../protocol/version.js";
import type { TransportExit } from "./transport.js";

/** ssh and kubectl each add a line after the one that says why. What comes before is likely a banner. */
const LAST_LINES = 3;
const UPGRADE = "Install the same version on both machines.";

/** As shells, env, ssh, sudo, kubectl and docker put it. */
const CAUSES: [sign: RegExp, code: ErrorCode, cause: string, remedy: string][] = [
  [/"bridge" is not a termcue command/, "versionMismatch", "reached a termcue that is too old to serve it", UPGRADE],
  [
    /termcue['"’]?: .*(not found|no such file)|(not found|unknown command): termcue/i,
    "bridgeNotFound",
    "found no termcue on the other machine",
    "Install it there, on the PATH that a command without a login shell gets.",
  ],
  [
    /permission denied( \(|, please)|key verification failed|authentication failures|\((unauthorized|forbidden)\)|must be logged in|password is required/i,
    "loginFailed",
    "could not log in",
    "termcue answers no prompts, so make that command work without one: by a key, an agent or a shared connection.",
  ],
];

/** `greeted`: the bridge started, and ended before it answered anything. */
export function failureOf(via: string, { status, output }: TransportExit, greeted: boolean): TermcueError {
  const last = output
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .slice(-LAST_LINES)
    .map((line) => oneLine(line, 300))
    .join(" / ");
  const ended =
    status === undefined ? "gave no answer" : `ended (${typeof status === "number" ? "status " : ""}${status})`;
  const remedy = greeted
    ? "It must pass its standard input on, as docker exec and kubectl exec do with -i."
    : "Check that it works with `termcue --version` after it.";
  const [, code = "linkFailed", cause = ended, next = remedy] = CAUSES.find(([sign]) => sign.test(last)) ?? [];
  return new TermcueError(code, `${quote(via)} ${cause}.${last && ` It said: ${last.replace(/[.:]?$/, ".")}`} ${next}`);
}

/** An engine serves older callers, but does not know what a later release may ask. */
export function versionErrorOf(via: string, { protocol, version }: Greeting): TermcueError | undefined {
  const release = (full: string): string => `${String(full).split(".", 2).join(".")}.0`;
  if (protocol === ENGINE_PROTOCOL && !isNewer(release(VERSION), release(version))) return undefined;
  const cause = `${quote(via)} reached termcue ${oneLine(String(version), 40)}, which cannot serve this one (${VERSION})`;
  return new TermcueError("versionMismatch", `${cause}. ${UPGRADE}`);
}

/** A path, a variable or a termcue command in an error from the far side means that machine's. */
export function withHostName(via: string, error: TermcueError): TermcueError {
  if (!/`termcue |TERMCUE_|PATH|[" ]\/\w/.test(error.message)) return error;
  return new TermcueError(error.code, `On the other machine (${oneLine(via, 80)}): ${error.message}`, error.screen);
}
