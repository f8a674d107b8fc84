// The engine's process. The keeper starts it with the state folder and its own boot id, and their link as descriptor 3.
import { Socket } from "node:net";
import { listen } from "../keeper/listen.js";
import { Channel } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import type { Held, StampedEvent } from "../protocol/keeper.js";
import { DEFAULTS, setting } from "../protocol/limits.js";
import { ENGINE_PROTOCOL } from "../protocol/version.js";
import { StateFolder } from "../store/folders.js";
import { Connection } from "./connection.js";
import { KeeperLink } from "./keeper-link.js";
import { Audience } from "./people/audience.js";
import { Monitor } from "./people/monitor.js";
import { Records } from "./records.js";
import { Registry } from "./registry.js";
import { Retention } from "./retention.js";
import { Saver } from "./saver.js";
import { Sessions } from "./sessions.js";
import { Ties } from "./ties.js";

async function main(): Promise<void> {
  const folder = new StateFolder(process.argv[2] as string);
  const link = new Socket({ fd: 3 });
  const keeper = new KeeperLink(new Channel(link, { handle: fromKeeper, onClose: finish }));
  const records = new Records(folder, process.argv[3] as string);
  const saver = new Saver(keeper, records);
  const registry = new Registry(folder, keeper, records, saver);
  const retention = new Retention(folder, registry, keeper, saver);
  let calls = 0;
  let recovered = false;

  const idle = setTimeout(
    () => {
      if (calls === 0 && registry.all().every(({ progress }) => progress.closed)) keeper.tell("idle", {});
    },
    setting("TERMCUE_IDLE_MS", DEFAULTS.idleMs),
  );

  function fromKeeper(method: string, params: unknown, body: Buffer): void {
    if (method === "held") {
      registry.onHeld(params as Held, body);
      return;
    }
    const event = params as StampedEvent;
    registry.onEvent(event, body);
    if (recovered) retention.onOutput(body.length, event.kind === "closed");
    if (event.kind === "closed") idle.refresh();
  }

  /** The keeper has stopped or died. Calls that its last events ended are answered first. */
  function finish(): void {
    if (recovered) saver.saveAll();
    setImmediate(() => process.exit(0));
  }

  const keeperStatus = await keeper.ask("attach", {});
  registry.finishRecovery();
  recovered = true;
  const services = {
    folder,
    keeper,
    keeperStatus,
    registry,
    saver,
    sessions: new Sessions(registry),
    ties: new Ties(registry),
    audience: new Audience(),
    monitor: new Monitor(registry, keeper),
  };
  const onCall = (change: number): void => {
    calls += change;
    idle.refresh();
  };
  await listen(folder.socket("engine"), ENGINE_PROTOCOL, (socket) => {
    new Connection(socket, services, onCall);
  });
  keeper.tell("ready", {});
  retention.start();
}

process.stderr.on("error", () => {});
main().catch((error) => {
  // A keeper that stops while its engine starts is no fault, and `finish` ends this process.
  if (TermcueError.from(error).code !== "connectionClosed") throw error;
});
