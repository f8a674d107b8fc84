import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";

/** Runs an action while a busy loop runs for each core. They are threads, so none can outlive this process. */
export async function underLoad(action) {
  const loops = Array.from({ length: availableParallelism() }, () => new Worker("for (;;);", { eval: true }));
  try {
    await Promise.all(loops.map((loop) => once(loop, "online")));
    return await action();
  } finally {
    await Promise.all(loops.map((loop) => loop.terminate()));
  }
}
