// Registers an agent's session as an origin, from the host's own process.
import { ORIGIN_VARIABLE } from "../protocol/tasks.js";
import type { Client } from "./client.js";
import { ownMarks } from "./requests.js";

/** Programs that this process starts afterwards get the credential. Outside a pane or an origin it does nothing. */
export async function registerSession(client: Client, session: { name: string; session: string }): Promise<boolean> {
  const { terminal, origin } = ownMarks();
  if (!terminal && !origin) return false;
  const { credential } = await client.call("register", { name: session.name, conversation: session.session });
  if (credential) process.env[ORIGIN_VARIABLE] = credential;
  return credential !== undefined;
}

export async function endSession(client: Client): Promise<void> {
  await client.call("leave", {});
}
