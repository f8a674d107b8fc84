import { type ErrorData, TermcueError } from "../../protocol/errors.js";
import { TASK_LIMITS, type TaskResponse } from "../../protocol/tasks.js";
import { fingerprint } from "../../store/folders.js";
import { KeeperMap, type KeeperStorage } from "../persistence/keeper-map.js";
import type { Origins } from "../supervision/origins.js";

interface Replay {
  key: string;
  grantee: string;
  /** Of the request, whose text may be private. */
  hash: string;
  result: TaskResponse;
}

/** Does what a request id stands for once, and gives every repeat the first result. */
export class Replays {
  private readonly done: KeeperMap<Replay>;
  /** Each grantee's keys, oldest first. */
  private readonly order = new Map<string, string[]>();
  private readonly pending = new Map<string, Omit<Replay, "result"> & { result: Promise<TaskResponse> }>();

  constructor(
    storage: KeeperStorage,
    private readonly origins: Origins,
  ) {
    this.done = new KeeperMap(storage, "replay/");
    for (const replay of this.done.all()) this.keysOf(replay.grantee).push(replay.key);
    origins.events.on("changed", () => this.dropUngranted());
    this.dropUngranted();
  }

  /** `work` is given a key of its own, with which it can tell what it did under an engine that died. */
  once(
    grantee: string,
    request: { requestId: string },
    work: (key: string) => Promise<TaskResponse>,
  ): TaskResponse | Promise<TaskResponse> {
    const key = `${grantee}/${request.requestId}`;
    const hash = fingerprint(JSON.stringify(Object.entries(request).sort()));
    const known = this.done.get(key) ?? this.pending.get(key);
    if (known?.hash === hash) return known.result;
    if (known) {
      const remedy = "Compare it with the request that you saved. Do not get round this with a new id.";
      throw new TermcueError("requestIDConflict", `This request id was used for a different request. ${remedy}`);
    }
    if ([...this.pending.values()].filter((each) => each.grantee === grantee).length >= TASK_LIMITS.pending) {
      const message = `${TASK_LIMITS.pending} changes are under way, which is the limit. Let them finish, and send this again.`;
      throw new TermcueError("resourceLimit", message);
    }
    const result = work(key)
      .catch((thrown): TaskResponse => {
        if (!(thrown instanceof TermcueError)) console.error(thrown);
        const { code, message }: ErrorData = TermcueError.from(thrown);
        return { response: "error", error: { code, message } };
      })
      .then((outcome) => {
        this.pending.delete(key);
        this.record({ key, grantee, hash, result: outcome });
        return outcome;
      });
    this.pending.set(key, { key, grantee, hash, result });
    return result;
  }

  private record(replay: Replay): void {
    const keys = this.keysOf(replay.grantee);
    this.done.set(replay.key, replay);
    if (keys.push(replay.key) > TASK_LIMITS.replays) this.done.delete(keys.shift() as string);
  }

  private keysOf(grantee: string): string[] {
    const keys = this.order.get(grantee) ?? [];
    this.order.set(grantee, keys);
    return keys;
  }

  private dropUngranted(): void {
    for (const [grantee, keys] of this.order) {
      if (this.origins.isGranted(grantee)) continue;
      for (const key of keys) this.done.delete(key);
      this.order.delete(grantee);
    }
  }
}
