// The socket to `termcue web`. The library reopens it; reconnecting to the engine is the server's subscription's job.
import ReconnectingWebSocket from "partysocket/ws";
import type { ErrorData } from "../protocol/errors.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import type { Answer, Ask, AskParams, Picture, ToPage } from "../web/messages.js";
import { page, update } from "./state.js";

const TOKEN = "termcue-token";
const LOST = "termcue web cannot be reached, so that may not have been done.";

const socket = new ReconnectingWebSocket(`ws://${location.host}/`, () => localStorage.getItem(TOKEN), {
  startClosed: true,
  minReconnectionDelay: 200,
  maxReconnectionDelay: 2000,
  // Keys typed while it is down must not arrive later, at whatever prompt stands there then.
  maxEnqueuedMessages: 0,
});
const waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
const views = new Map<number, (picture: Picture) => void>();
let count = 0;
let starting = false;

export function connect(onSnapshot: (snapshot: WorkspaceSnapshot) => void): void {
  const token = new URLSearchParams(location.search).get("token");
  if (token) localStorage.setItem(TOKEN, token);
  history.replaceState(null, "", "/");

  // Loading the page starts termcue. A page that only stays open never does.
  socket.addEventListener("open", start, { once: true });
  socket.addEventListener("close", () => {
    update({ connection: "lost" });
    for (const { reject } of waiting.values()) reject(new Error(LOST));
    waiting.clear();
  });
  socket.addEventListener("message", ({ data }) => {
    const message: ToPage = JSON.parse(data);
    if (message.kind === "picture") views.get(message.view)?.(message.picture);
    else if (message.kind === "answer") settle(message);
    else if (message.kind === "snapshot") {
      // What failed while there was no connection is no news once it is back.
      if (page().connection === "lost" || page().connection === "stopped") update({ notice: undefined });
      update({ connection: "live", startFailure: undefined, home: message.home, cwd: message.cwd });
      onSnapshot(message.snapshot);
    } else if (!starting) update({ connection: "stopped", failure: message.error?.message });
  });
  socket.reconnect();
}

export async function start(): Promise<void> {
  starting = true;
  await ask("start", {}).catch((error: Error) => update({ startFailure: error.message }));
  starting = false;
}

function settle({ id, result, error }: ToPage & { kind: "answer" }): void {
  if (error) waiting.get(id)?.reject(Object.assign(new Error(error.message), { code: error.code }));
  else waiting.get(id)?.resolve(result as never);
  waiting.delete(id);
}

export function ask<A extends Ask>(what: A, params: AskParams<A>): Promise<Answer<A>> {
  if (socket.readyState !== socket.OPEN) return Promise.reject(new Error(LOST));
  return new Promise((resolve, reject) => {
    waiting.set(++count, { resolve, reject });
    socket.send(JSON.stringify({ id: count, ask: what, params }));
  });
}

/** For what the person does: a failure is shown to them, and gives nothing. */
export function act<A extends Ask>(what: A, params: AskParams<A>): Promise<Answer<A> | undefined> {
  return ask(what, params).catch(({ code, message }: ErrorData) => {
    // The snapshot itself shows that a program has ended, or a terminal gone.
    if (code !== "processFinished" && code !== "terminalNotFound") update({ notice: { text: message } });
    return undefined;
  });
}

/** For what the page does by itself, and nobody misses if it fails. */
export function tell<A extends Ask>(what: A, params: AskParams<A>): void {
  socket.send(JSON.stringify({ ask: what, params }));
}

export type TerminalRef = AskParams<"watch">["terminal"];

/** Gives each picture once `draw` has finished with the last. Returns the way to stop. */
export function watch(terminal: TerminalRef, draw: (picture: Picture) => Promise<void>): () => void {
  const view = ++count;
  views.set(view, (picture) => draw(picture).then(() => tell("next", { view })));
  void act("watch", { view, terminal });
  return () => {
    views.delete(view);
    tell("unwatch", { view });
  };
}
