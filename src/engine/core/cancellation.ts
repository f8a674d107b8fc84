import { TermcueError } from "../../protocol/errors.js";

/** Like an AbortSignal, which costs more to make than the rest of a quick call. */
export class Cancellation {
  aborted = false;
  onAbort: (() => void) | undefined;

  abort(): void {
    this.aborted = true;
    this.onAbort?.();
  }

  throwIfAborted(): void {
    if (this.aborted) throw new TermcueError("cancelled", "The wait was cancelled. The program keeps running.");
  }
}
