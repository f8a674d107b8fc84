/** How long one request for a change stays open. */
export const POLL_MS = 3600_000;

/**
 * The value now, and after each change, until the signal aborts. A viewer asks for each snapshot and frame when it is
 * ready for it, so a slow viewer needs no buffer, and a new engine needs to know nothing about who was watching.
 */
export async function* longPoll<T extends { stamp: string }>(
  signal: AbortSignal,
  next: (after?: string) => Promise<T>,
): AsyncGenerator<T> {
  try {
    for (let after: string | undefined; !signal.aborted; ) {
      const value = await next(after);
      if (value.stamp !== after) yield value;
      after = value.stamp;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
