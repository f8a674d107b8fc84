import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { gone, TermcueError } from "../../protocol/errors.js";
import { oneLine } from "../../protocol/one-line.js";
import { TASK_LIMITS } from "../../protocol/tasks.js";
import type { ApprovalRequest } from "../../protocol/workspace.js";
import type { Call } from "../core/call.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { Waiting } from "../core/waits/wait.js";
import { granteeOf, type Origin, type Origins } from "./origins.js";

export function nobodyToAsk(what: string, next: string): TermcueError {
  const remedy = `Ask them to run \`termcue web\` or \`termcue hub\` in a terminal of their own, then ${next}.`;
  return new TermcueError("permissionUnavailable", `Nothing is open that could ask the person ${what}. ${remedy}`);
}

/** What people are being asked. A request for permission is a state of its origin, and so outlasts an engine. */
export class Approvals {
  readonly events = new EventEmitter<{ changed: [] }>().setMaxListeners(0);
  private readonly closes = new Map<string, { request: ApprovalRequest; allowed?: boolean }>();

  constructor(private readonly origins: Origins) {}

  all(): ApprovalRequest[] {
    const asking = this.origins.all().filter(({ grant }) => grant === "asking");
    const open = [...this.closes.values()].filter(({ allowed }) => allowed === undefined);
    return [...asking.map(permissionFor), ...open.map(({ request }) => request)];
  }

  answer(id: string, allow: boolean): void {
    const request = this.all().find((each) => each.id === id) ?? gone("question");
    if (request.kind === "close") this.closes.set(id, { request, allowed: allow });
    else {
      const origin = this.origins.get(request.origin) as Origin;
      if (allow) this.origins.save({ ...origin, grant: "granted" });
      else this.origins.refuse(origin, "denied");
    }
    this.events.emit("changed");
  }

  /** Resolves with nothing if nobody answers in time. `isMoot` withdraws the request, which counts as a yes. */
  async confirmClose(
    origin: Origin,
    { pane, terminal }: { pane: string; terminal: Terminal },
    isMoot: () => boolean,
    call: Call,
  ): Promise<boolean | undefined> {
    const { name, command } = terminal.spec;
    const request: ApprovalRequest = {
      id: randomUUID(),
      kind: "close",
      origin: origin.id,
      pane,
      title: `Let ${oneLine(origin.name, 80)} close ${name}?`,
      details: [`It still runs: ${oneLine(command)}`, "Closing it ends that program, and all that it started."],
    };
    this.closes.set(request.id, { request });
    this.events.emit("changed");
    const wait = new Waiting(call, performance.now() + TASK_LIMITS.confirmMs)
      .wakeOn(this.events, "changed")
      .wakeOn(this.origins.events, "changed")
      .wakeOn(terminal.events, "lifecycle");
    try {
      return await wait.until(() => this.closes.get(request.id)?.allowed ?? (isMoot() || undefined));
    } finally {
      this.closes.delete(request.id);
      this.events.emit("changed");
    }
  }
}

function permissionFor(origin: Origin): ApprovalRequest {
  return {
    id: granteeOf(origin),
    kind: "permission",
    origin: origin.id,
    pane: origin.pane,
    title: `Let ${oneLine(origin.name, 80)} run terminal tasks?`,
    details: [
      `It is process ${origin.pid}, in ${oneLine(origin.cwd)}.`,
      ...(origin.parent ? [`Another agent started it: ${oneLine(origin.parent, 80)}.`] : []),
      "It and its tools could start any program as you, in new panes, and read those panes and type into them.",
      "termcue keeps it out of your panes and other agents' tasks.",
      "This lasts until its session ends or you revoke it.",
    ],
  };
}
