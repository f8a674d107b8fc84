import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import type { Delivery } from "../client/client.js";

/** A host that has not cancelled a call this long after its answer was sent has taken it. */
const CROSSING_MS = 5000;
/** Each costs every later reply a little, and a host that has had this many answers since has taken it too. */
const MAX_HELD = 8;

/**
 * A host ignores an answer that crosses its cancel, and the SDK ignores that cancel. This transport sees it, and gives
 * the answer's output back for the next call.
 */
export class CancelAwareTransport extends StdioServerTransport {
  private readonly deliveries = new Set<{ request: unknown; delivery: Delivery }>();

  hold(request: unknown, delivery: Delivery): void {
    const held = { request, delivery };
    this.deliveries.add(held);
    setTimeout(() => this.deliveries.delete(held) && delivery.confirm(), CROSSING_MS).unref();
    for (const oldest of [...this.deliveries].slice(0, -MAX_HELD))
      if (this.deliveries.delete(oldest)) oldest.delivery.confirm();
  }

  override start(): Promise<void> {
    const { onmessage } = this;
    this.onmessage = (message) => {
      const cancelled =
        "method" in message && message.method === "notifications/cancelled" && message.params?.requestId;
      for (const held of this.deliveries)
        if (held.request === cancelled && this.deliveries.delete(held)) held.delivery.cancel();
      onmessage?.(message);
    };
    process.stdin.once("end", () => {
      for (const { delivery } of this.deliveries) delivery.confirm();
    });
    return super.start();
  }
}
