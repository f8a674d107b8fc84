// The server's end of a wake that goes through a hook. `tools/wake-hook.ts` is the other.
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { hookSocket } from "../../store/hook-socket.js";
import type { Refusal, Waker } from "./waker.js";

/** The host starts the hook just before the call, so it may not be listening yet. */
const HOOK_START_MS = 3000;
const RETRY_MS = 20;

const NO_HOOK = "that takes an interactive session, and the plugin from `termcue install`";

/** Only a hook that answers shows that the plugin is installed, that it is allowed to run, and that a wake can come. */
export async function hookWaker(callId: unknown): Promise<Waker | Refusal> {
  if (typeof callId !== "string") return NO_HOOK;
  const path = hookSocket(callId);
  for (const deadline = performance.now() + HOOK_START_MS; performance.now() < deadline; await delay(RETRY_MS)) {
    const socket = connect(path).on("error", () => {});
    if (await once(socket, "connect").catch(() => undefined))
      return { wake: async (message) => void socket.end(message), release: () => void socket.end() };
  }
  return NO_HOOK;
}
