import type { TerminalCue, TerminalEvent } from "../protocol/news.js";
import type { Results } from "../protocol/requests.js";
import type { CallOptions, Client } from "./client.js";
import { longPoll, POLL_MS } from "./long-poll.js";

/**
 * Each end and each question in the client's space, starting with those that no reply has given yet. The engine says only
 * where each terminal stands and this works out the changes, so a new engine or link repeats nothing and misses no end.
 */
export async function* eventsOf(
  client: Client,
  { signal = new AbortController().signal, scope }: CallOptions,
): AsyncGenerator<TerminalEvent> {
  const next = (after?: string): Promise<Results["cues"]> =>
    client.call("cues", { after }, { signal, scope, timeoutMs: POLL_MS });
  let known: Map<string, TerminalCue> | undefined;
  for await (const { terminals } of longPoll(signal, next)) {
    const before = known;
    // Output that follows a question, as from a background job, leaves it the same question.
    known = new Map(terminals.map((each) => [each.id, { ...each, at: each.at ?? before?.get(each.id)?.at }]));
    for (const [id, { name, at }] of before ?? [])
      if (!known.has(id) && at?.event.cue !== "exit") yield { name, cue: "exit" };
    for (const { id, at } of terminals)
      if (at && (before ? at.key !== before.get(id)?.at?.key : !at.reported)) yield at.event;
  }
}
