/** A way to start one turn of one agent. */
export interface Waker {
  wake(message: string): Promise<void>;
  /** Frees whatever the host holds ready for the wake. It may be called again, and after `wake`. */
  release(): void;
}

/** Why an agent cannot be woken, in words for its reply. */
export type Refusal = string;
