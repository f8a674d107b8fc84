import { homedir } from "node:os";
import type { WebSocket } from "ws";
import type { ClientOptions } from "../client/client.js";
import { checked } from "../protocol/check.js";
import { TermcueError } from "../protocol/errors.js";
import type { Update } from "../viewer/subscription.js";
import { Viewer } from "../viewer/viewer.js";
import { Integrations } from "./integrations.js";
import { type Answer, ASKS, type Ask, type AskParams, FROM_PAGE, type ToPage } from "./messages.js";
import { linesOf, searchLog, tailOf } from "./scrollback.js";
import { Views } from "./views.js";

/** A page that has not answered one ping by the next is gone, and must stop counting as someone who can be asked. */
const PING_MS = 5000;

type Target = Pick<ClientOptions, "stateDir" | "cwd" | "space">;
type Handlers = { [A in Ask]: (params: AskParams<A>) => Answer<A> | Promise<Answer<A>> };

/** One open page, with a connection to the engine that lasts exactly as long. */
export class BrowserConnection {
  private readonly handlers: Handlers;

  constructor(
    private readonly socket: WebSocket,
    target: Target,
  ) {
    const viewer = new Viewer({ ...target, passive: true });
    const views = new Views(viewer, (view, picture) => void this.send({ kind: "picture", view, picture }));
    this.handlers = handlersFor(viewer, views);
    const subscription = viewer.subscribe({ layout: true }, (update) => this.forward(update, viewer.client.scope.cwd));

    let alive = true;
    const pings = setInterval(() => {
      if (!alive) return socket.terminate();
      alive = false;
      socket.ping();
    }, PING_MS);
    socket.on("pong", () => {
      alive = true;
    });
    socket.on("message", (data) => void this.receive(data.toString())).on("error", () => socket.terminate());
    socket.on("close", () => {
      clearInterval(pings);
      subscription.close();
      views.close();
      viewer.close();
    });
  }

  private forward(update: Update, cwd: string): Promise<unknown> {
    if (update.state === "connected")
      return this.send({ kind: "snapshot", snapshot: update.snapshot, home: homedir(), cwd });
    return this.send({ kind: "stopped", error: update.state === "unreachable" ? update.error : undefined });
  }

  private async receive(text: string): Promise<void> {
    let message: { id?: number; ask: Ask; params: unknown };
    try {
      message = checked(FROM_PAGE, JSON.parse(text));
    } catch {
      return this.socket.close(1008, "That is no message of termcue's page.");
    }
    const { id, ask, params } = message;
    try {
      const result = await this.handlers[ask](checked(ASKS[ask], params) as never);
      if (id) await this.send({ kind: "answer", id, result });
    } catch (error) {
      if (id) await this.send({ kind: "answer", id, error: TermcueError.from(error) });
    }
  }

  /** Resolves once it is written, or the page has gone, so that nothing piles up for a page that does not read. */
  private send(message: ToPage): Promise<unknown> {
    return new Promise((resolve) => this.socket.send(JSON.stringify(message), resolve));
  }
}

function handlersFor(viewer: Viewer, views: Views): Handlers {
  const integrations = new Integrations();
  return {
    start: () => viewer.start(),
    arrange: (change) => viewer.arrange(change),
    openPane: (where) => viewer.openPane(where),
    answer: ({ question, allow }) => viewer.answer(question, allow),
    changeGrant: ({ origin, action }) => viewer.changeGrant(origin, action),
    watch: ({ view, terminal }) => views.watch(view, terminal),
    next: ({ view }) => views.next(view),
    unwatch: ({ view }) => views.unwatch(view),
    type: ({ terminal, data, binary }) => viewer.type(terminal, Buffer.from(data, binary ? "latin1" : "utf8")),
    fit: ({ terminal, ...size }) => viewer.fit(terminal, size),
    unfit: ({ terminal }) => viewer.unfit(terminal),
    takeControl: ({ terminal }) => viewer.takeControl(terminal),
    handBack: ({ terminal }) => viewer.handBack(terminal),
    interrupt: ({ terminal }) => viewer.interrupt(terminal),
    tail: (params) => tailOf(viewer.client, params),
    search: (params) => searchLog(viewer.client, params),
    lines: (params) => linesOf(viewer.client, params),
    hosts: ({ project }) => integrations.hosts(project),
    preview: (request) => integrations.propose(request),
    apply: ({ plan }) => integrations.apply(plan),
  };
}
