// Makes a Pi session that runs in a termcue pane an origin, so that its commands can use `termcue terminal`.
import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import type { ExtensionContext, SessionShutdownEvent } from "@earendil-works/pi-coding-agent";
import { Client } from "../client/client.js";
import { endSession, registerSession } from "../client/origin.js";
import { ORIGIN_VARIABLE } from "../protocol/tasks.js";

/** The session that speaks for this process. `key` is new each time, so that resuming the same session replaces it too. */
interface RegisteredSession {
  id: string;
  key: string;
}

/**
 * Pi loads the extension afresh for each session, so this is global. It keeps a subagent's session in the same process
 * from taking the place of the one that the person allowed.
 */
const REGISTERED = Symbol.for("termcue/registered-session");
const registered = (): RegisteredSession | undefined => Reflect.get(globalThis, REGISTERED);

/** Pi waits for its extensions, and a termcue that hangs must not hold it up for long. */
const PATIENCE_MS = 3000;

export const inOrigin = (): boolean => Boolean(process.env[ORIGIN_VARIABLE]);

export async function register({ cwd, sessionManager }: ExtensionContext): Promise<void> {
  const own = sessionManager.getSessionId();
  const { id, key } = registered() ?? { id: own, key: randomUUID() };
  if (id !== own) return;
  Reflect.set(globalThis, REGISTERED, { id, key });
  // The start of an id is its time, which sessions share. The end tells them apart.
  await attempt(cwd, (client) => registerSession(client, { name: `Pi ${id.slice(-8)}`, session: key }));
}

/** After a /reload the session goes on, and so does its grant. Any other next session ends it by registering. */
export async function unregister({ reason }: SessionShutdownEvent, context: ExtensionContext): Promise<void> {
  if (reason === "reload" || registered()?.id !== context.sessionManager.getSessionId()) return;
  Reflect.deleteProperty(globalThis, REGISTERED);
  if (reason === "quit" && inOrigin()) await attempt(context.cwd, endSession);
}

/** A failure needs no word here: Pi works without, and `termcue terminal` says that the session is not registered. */
async function attempt(cwd: string, request: (client: Client) => Promise<unknown>): Promise<void> {
  const client = new Client({ owner: `pi:${process.pid}`, durable: true, passive: true, cwd });
  const done = request(client)
    .catch(() => {})
    .finally(() => client.close());
  await Promise.race([done, delay(PATIENCE_MS, undefined, { ref: false })]);
}
