// The process that a host starts before a tool call, and whose end with a message wakes the agent. It only relays: the
// MCP server connects to it during the call, and later sends the message or hangs up.
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { hookSocket } from "../store/hook-socket.js";

/** The call comes only once the person has approved it, and never if they refuse. */
const APPROVAL_MS = 10 * 60_000;
const PARENT_CHECK_MS = 1000;

/** Resolves with the wake's message, or with an empty one if there is to be no wake. */
export function awaitWake(callId: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const [parent, deadline] = [process.ppid, performance.now() + APPROVAL_MS];
    const stopListening = (): void => {
      clearInterval(timer);
      server.close();
    };
    const giveUp = (): void => {
      stopListening();
      resolve("");
    };
    const server = createServer((socket) => {
      stopListening();
      process.off("SIGTERM", giveUp);
      resolve(text(socket).catch(() => ""));
    });
    const timer = setInterval(() => {
      if (process.ppid !== parent || performance.now() > deadline) giveUp();
    }, PARENT_CHECK_MS).unref();
    // Closing the server removes its socket, which the signal alone would leave behind.
    process.once("SIGTERM", giveUp);
    server.on("error", reject).listen(hookSocket(callId));
  });
}
